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
use crate::rules::{Action, Context, Observation, RULES, Report, Rule, Target};

/// The object itself, or one of its pool entries.
pub(super) struct Part<'p, 'a> {
    pub target: Target,
    pub identity: Identity<'a>,
    pub layers: &'p Layers<'p>,
    pub cx: Context<'p, 'a>,
    /// The stored object with all its lookups, which only a denial pays for. `None` where `cx.old` is enough.
    pub old_in_full: Option<&'p dyn Fn() -> Option<&'p Object<'a>>>,
}

/// What one rule has found in one part.
#[derive(Default)]
struct Found {
    old_faults: OldFaults,
    /// Each with its fingerprint.
    kept: Vec<(u64, Finding, Option<Edit>)>,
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
        scope: &'c Scope<'_>,
        layers: &'c Layers<'_>,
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

    /// Most runs find nothing, so all else waits for the first observation.
    #[inline]
    pub(super) fn run(&mut self, rule_position: usize, part: &Part<'_, '_>) {
        let Some(action) = part.layers.active_actions[rule_position] else { return };
        let (rule, mut found) = (&RULES[rule_position], None);
        (rule.run)(
            &part.cx,
            &mut Report(&mut |seen| self.record(rule, action, part, &seen, found.get_or_insert_default())),
        );
        if let Some(found) = found {
            self.keep(rule_position, part, found);
        }
    }

    fn record(&mut self, rule: &Rule, action: Action, part: &Part<'_, '_>, seen: &Observation<'_>, found: &mut Found) {
        let (outcome, excuse) = match (action, seen.edit) {
            (Action::Fix, Some(_)) => (Outcome::Fixed, None),
            // Nobody should be asked to write the marker by hand.
            (_, Some(Edit::Annotation(marker::KEY, _))) => return,
            (Action::Deny, _) => {
                let excuse = self.excuse(rule, part, seen, &found.old_faults);
                (if excuse.is_some() { Outcome::Warned } else { Outcome::Denied }, excuse)
            }
            _ => (Outcome::Warned, None),
        };
        if self.decision.count_in(outcome, self.task.most_findings) {
            let finding = Finding::new(rule.id, outcome, excuse, part.identity, seen);
            let fingerprint = if part.layers.overrides.is_empty() { 0 } else { fingerprint(seen) };
            found.kept.push((fingerprint, finding, seen.edit.cloned()));
        }
    }

    fn excuse(
        &self,
        rule: &Rule,
        part: &Part<'_, '_>,
        seen: &Observation<'_>,
        old_faults: &OldFaults,
    ) -> Option<Excuse> {
        let judge_stored = |report: &mut Report<'_>| {
            if let Some(object) = part.old_in_full.map_or(part.cx.old, |read| read()) {
                (rule.run)(&Context { object, old: None, ..part.cx }, report);
            }
        };
        let is_spared = self.request.is_from_controller() && !rule.binds_controllers_on.contains(&part.target);
        (is_spared || self.request.is_from_exempt_user())
            .then_some(Excuse::ExemptAccount)
            .or_else(|| old_faults.excuse(seen, judge_stored))
            .or(seen.is_stored_elsewhere.then_some(Excuse::AlreadyStored))
            .or(seen.is_unconfirmed.then_some(Excuse::Unconfirmed))
            .or((!part.cx.settings.enforce).then_some(Excuse::NotEnforced))
    }

    fn keep(&mut self, rule_position: usize, part: &Part<'_, '_>, Found { mut kept, .. }: Found) {
        let findings = kept.iter_mut().map(|(fingerprint, finding, _)| (*fingerprint, finding)).collect();
        attribution::name_overrides(self.policy, part.layers, rule_position, &part.cx, findings);
        kept.into_iter().for_each(|(_, finding, edit)| self.decision.add(finding, edit));
    }
}
