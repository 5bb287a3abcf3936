//! Turns what a rule observes into findings: fixed, denied, or excused.

use super::attribution;
use super::excuses::{OldFaults, fingerprint};
use super::judge::Task;
use super::policy::Policy;
use super::request::Request;
use super::scope::{Layers, Scope};
use crate::decision::{Decision, Excuse, Finding, Outcome};
use crate::objects::edit::Edit;
use crate::objects::identity::Identity;
use crate::objects::kind::was_stored;
use crate::objects::{Object, marker};
use crate::rules::{Action, Context, Observation, RULES, Report, Target};

/// The object itself, or one of its pool entries.
pub(super) struct Part<'p, 'a> {
    pub target: Target,
    pub identity: Identity<'a>,
    pub scope: &'p Scope,
    pub object: &'p Object<'a>,
    pub old: Option<&'p Object<'a>>,
    /// As `old`, with all its lookups, which only a denial pays for.
    pub old_in_full: &'p dyn Fn() -> Option<&'p Object<'a>>,
}

pub(super) struct Verdicts<'v> {
    policy: &'v Policy,
    request: &'v Request<'v>,
    task: Task<'v>,
    is_readable: bool,
    pub decision: Decision,
}

impl<'v> Verdicts<'v> {
    pub(super) fn new(
        policy: &'v Policy,
        request: &'v Request<'v>,
        task: Task<'v>,
        is_readable: bool,
        lookup_failures: Vec<String>,
    ) -> Self {
        Self {
            policy,
            request,
            task,
            is_readable,
            decision: Decision { is_judged: true, lookup_failures, ..Decision::default() },
        }
    }

    pub(super) fn context<'c, 'a>(
        &self,
        scope: &'c Scope,
        layers: &'c Layers,
        object: &'c Object<'a>,
        old: Option<&'c Object<'a>>,
    ) -> Context<'c, 'a>
    where
        'v: 'c,
    {
        Context {
            object,
            old,
            settings: &layers.profile.settings,
            fix_settings: &scope.for_fixes.profile.settings,
            fix_actions: &scope.for_fixes.profile.actions,
            keys: &self.policy.keys,
            is_readable: self.is_readable,
            has_failed_lookup: !self.decision.lookup_failures.is_empty(),
            is_copy: self.request.is_copy,
            is_manifest: self.task.is_manifest,
            is_dump: self.task.is_manifest && was_stored(self.request.object),
        }
    }

    pub(super) fn run(&mut self, rule_position: usize, part: &Part<'_, '_>) {
        let rule = &RULES[rule_position];
        let layers = part.scope.layers_for(rule);
        let Some(action) = layers.profile.active_action(rule_position) else { return };
        let cx = self.context(part.scope, layers, part.object, part.old);
        let Self { policy, request, task, ref mut decision, .. } = *self;

        let judge_stored = |report: &mut Report<'_>| {
            if let Some(object) = (part.old_in_full)() {
                (rule.run)(&Context { object, old: None, ..cx }, report);
            }
        };
        let old_faults = OldFaults::default();
        let find_excuse = |seen: &Observation<'_>| {
            let is_spared = request.is_from_controller() && !rule.binds_controllers_on.contains(&part.target);
            let exemption = (is_spared || request.is_from_exempt_user()).then_some(Excuse::ExemptAccount);
            let unenforced = (!cx.settings.enforce).then_some(Excuse::NotEnforced);
            exemption
                .or_else(|| old_faults.excuse(seen, judge_stored))
                .or(seen.is_stored_elsewhere.then_some(Excuse::AlreadyStored))
                .or(seen.is_unconfirmed.then_some(Excuse::Unconfirmed))
                .or(unenforced)
        };

        let mut kept = Vec::new();
        let mut record = |seen: Observation<'_>| {
            let (outcome, excuse) = match (action, seen.edit) {
                (Action::Fix, Some(_)) => (Outcome::Fixed, None),
                // Nobody should be asked to write the marker by hand.
                (_, Some(Edit::Annotation(marker::KEY, _))) => return,
                (Action::Deny, _) => {
                    find_excuse(&seen).map_or((Outcome::Denied, None), |it| (Outcome::Warned, Some(it)))
                }
                _ => (Outcome::Warned, None),
            };
            if decision.count_in(outcome, task.most_findings) {
                let finding = Finding::new(rule.id, outcome, excuse, part.identity, &seen);
                let fingerprint = if layers.overrides.is_empty() { 0 } else { fingerprint(&seen) };
                kept.push((fingerprint, finding, seen.edit.cloned()));
            }
        };
        (rule.run)(&cx, &mut Report(&mut record));

        if !kept.is_empty() {
            let findings = kept.iter_mut().map(|(fingerprint, finding, _)| (*fingerprint, finding)).collect();
            attribution::name_overrides(policy, layers, rule_position, &cx, findings);
            kept.into_iter().for_each(|(_, finding, edit)| decision.add(finding, edit));
        }
    }
}
