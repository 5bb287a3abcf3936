//! Turns what a rule observes into findings: fixed, denied, or excused.

use std::cell::OnceCell;
use std::collections::HashSet;

use model::objects::edit::Edit;
use model::objects::identity::Identity;
use model::objects::kind::was_stored;
use model::objects::{Object, marker};

use super::attribution::Run;
use super::excuses::{OldFaults, fingerprint};
use super::policy::Policy;
use super::request::Request;
use super::scope::{Layers, Scope};
use super::task::Task;
use crate::decision::{Decision, Excuse, Finding, Outcome};
use crate::rules::{Action, Context, Observation, RULES, Report, Target};

/// The object itself, or one of its pool entries.
pub(super) struct Judged<'p, 'a> {
    pub target: Target,
    pub identity: Identity<'a>,
    pub layers: &'p Layers<'p>,
    /// Those of the stored object, if this update moves it to another cluster or pool.
    pub old_layers: Option<&'p Layers<'p>>,
    pub cx: Context<'p, 'a>,
    /// The stored object with all its lookups, which only a denial pays for. `None` where `cx.old` is enough.
    pub old_in_full: Option<&'p dyn Fn() -> Option<&'p Object<'a>>>,
}

/// What one rule has found in one part.
#[derive(Default)]
struct RuleFindings {
    old_faults: OldFaults,
    /// In an audit, the fingerprints of what it denies to every writer. `None` if no override depends on the writer.
    denied_to_all: OnceCell<Option<HashSet<u64>>>,
    /// Each with its fingerprint.
    kept: Vec<(u64, Finding, Option<Edit>)>,
}

pub(super) struct Verdicts<'v> {
    policy: &'v Policy,
    request: &'v Request<'v>,
    task: Task<'v>,
    is_readable: bool,
    /// The fingerprints of the findings that pool entries share.
    shared: HashSet<u64>,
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
            shared: HashSet::new(),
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
            applied_fixes: &scope.for_fixes.applied_fixes,
            keys: &self.policy.keys,
            is_readable: self.is_readable,
            has_failed_lookup: !self.decision.lookup_failures.is_empty(),
            writer: self.request.writer.name,
            claims_owner: self.request.claims_owner(),
            leaves_freeze: false,
            is_dry_run: self.request.is_dry_run,
            total: None,
            is_manifest: self.task.is_manifest,
            is_dump: self.task.is_manifest && was_stored(self.request.object),
        }
    }

    /// Most runs find nothing, so all else waits for the first observation.
    #[inline]
    pub(super) fn run(&mut self, rule_position: usize, part: &Judged<'_, '_>) {
        let Some(action) = part.layers.active_actions[rule_position] else { return };
        let (rule, mut found) = (&RULES[rule_position], None);
        if cfg!(debug_assertions) {
            part.cx.object.take_lookups_read();
        }
        (rule.run)(
            &part.cx,
            &mut Report(&mut |seen| self.record(rule_position, action, part, &seen, found.get_or_insert_default())),
        );
        debug_assert!(
            part.target == Target::PoolEntry || part.cx.object.take_lookups_read().iter().all(|it| rule.uses(*it)),
            "{} reads a lookup that its `needs` does not list",
            rule.id
        );
        if let Some(found) = found {
            self.keep(rule_position, part, found);
        }
    }

    fn record(
        &mut self,
        rule_position: usize,
        action: Action,
        part: &Judged<'_, '_>,
        seen: &Observation<'_>,
        found: &mut RuleFindings,
    ) {
        if seen.is_shared && !self.shared.insert(fingerprint(seen)) {
            return;
        }
        let (outcome, excuse) = match (action, seen.edit) {
            (Action::Fix, Some(_)) => (Outcome::Fixed, None),
            // Nobody should be asked to write the marker by hand.
            (_, Some(Edit::Annotation(marker::KEY, _))) => return,
            (Action::Deny, _) if !seen.is_only_a_warning => {
                let excuse = self.excuse(rule_position, part, seen, found);
                (if excuse.is_some() { Outcome::Warned } else { Outcome::Denied }, excuse)
            }
            _ => (Outcome::Warned, None),
        };
        if self.decision.count_in(outcome, self.task.most_findings) {
            let identity = if seen.is_shared { self.request.identity } else { part.identity };
            let finding = Finding::new(RULES[rule_position].id, outcome, excuse, identity, seen);
            found.kept.push((fingerprint(seen), finding, seen.edit.cloned()));
        }
    }

    fn excuse(
        &self,
        rule_position: usize,
        part: &Judged<'_, '_>,
        seen: &Observation<'_>,
        found: &RuleFindings,
    ) -> Option<Excuse> {
        let rule = &RULES[rule_position];
        // What its own overrides let through was no fault, so leaving them does not make it an old one.
        let was_held_to_rule = |old: &Layers<'_>| {
            old.active_actions[rule_position] == Some(Action::Deny)
                && old.profile.settings.enforce >= part.cx.settings.enforce
        };
        let judge_stored = |report: &mut Report<'_>| {
            if part.old_layers.is_none_or(was_held_to_rule)
                && let Some(object) = part.old_in_full.map_or(part.cx.old, |read| read())
            {
                let settings = part.old_layers.map_or(part.cx.settings, |old| &old.profile.settings);
                (rule.run)(&Context { object, old: None, settings, claims_owner: false, ..part.cx }, report);
            }
        };
        let writer = &self.request.writer;
        let is_allowed_to_someone = || {
            let run = Run { policy: self.policy, layers: part.layers, rule_position, cx: &part.cx };
            let denied = found.denied_to_all.get_or_init(|| run.denied_to_every_writer(&part.identity));
            denied.as_ref().is_some_and(|denied| !denied.contains(&fingerprint(seen)))
        };
        let is_spared = writer.is_controller() && !rule.binds_controllers_on.contains(&part.target);
        (is_spared || writer.is_exempt())
            .then_some(Excuse::ExemptAccount)
            .or_else(|| found.old_faults.excuse(seen, judge_stored))
            .or_else(|| (writer.is_unknown && is_allowed_to_someone()).then_some(Excuse::WriterUnknown))
            .or(seen.is_stored_elsewhere.then_some(Excuse::AlreadyStored))
            .or(seen.is_unconfirmed.then_some(Excuse::Unconfirmed))
            .or((!part.cx.settings.enforce).then_some(Excuse::NotEnforced))
    }

    fn keep(&mut self, rule_position: usize, part: &Judged<'_, '_>, RuleFindings { mut kept, .. }: RuleFindings) {
        let run = Run { policy: self.policy, layers: part.layers, rule_position, cx: &part.cx };
        run.name_overrides(kept.iter_mut().map(|(fingerprint, finding, _)| (*fingerprint, finding)).collect());
        let are_certain =
            run.are_certain(&kept.iter().map(|(fingerprint, it, _)| (*fingerprint, it)).collect::<Vec<_>>());
        let may_be_controller = self.request.is_copy && self.request.writer.is_service_account();
        for ((_, mut finding, edit), is_certain) in kept.into_iter().zip(are_certain) {
            if may_be_controller && finding.outcome == Outcome::Denied {
                finding.remedy += " If this account is a controller's, add it to exempt.extraControllers.";
            }
            if is_certain {
                self.decision.add(finding, edit);
            } else {
                self.decision.count_out(finding.outcome);
            }
        }
    }
}
