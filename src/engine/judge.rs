//! Runs each rule on an object and on its pool entries, and gives each finding its outcome.

use std::cell::OnceCell;

use super::excuses::{OldFaults, Writer};
use super::policy::Policy;
use super::related::{Related, Side, Sources};
use super::request::{Request, RequestError, RequestJson};
use crate::decision::{Decision, Finding, Outcome};
use crate::objects::edit::Edit;
use crate::objects::identity::Identity;
use crate::objects::reference::Relation;
use crate::objects::{Object, marker};
use crate::rules::{Action, Context, Observation, Report, Rule, Target};

#[derive(Clone, Copy)]
pub(crate) struct Task<'t> {
    pub sources: Sources<'t>,
    pub is_manifest: bool,
    /// How many denials, and how many warnings, to keep. The rest are counted.
    pub most_findings: usize,
}

struct Judge<'j> {
    policy: &'j Policy,
    request: &'j Request<'j>,
    related: &'j Related<'j>,
    task: Task<'j>,
    writer: Writer,
    decision: Decision,
}

/// The object itself, or one of its pool entries.
struct Part<'p, 'a> {
    identity: Identity<'a>,
    object: &'p Object<'a>,
    old: Option<&'p Object<'a>>,
    is_readable: bool,
    /// As `old`, with all its lookups, which only a denial pays for.
    old_in_full: &'p dyn Fn() -> Option<&'p Object<'a>>,
}

impl Policy {
    pub(crate) fn decide(&self, request: &RequestJson<'_>, task: Task<'_>) -> Result<Decision, RequestError> {
        let Some(request) = Request::read(request, &self.settings.api_group.0)? else {
            return Ok(Decision::default());
        };
        let mut judge = Judge {
            policy: self,
            request: &request,
            related: &Related::new(self, &request, task.sources),
            task,
            writer: Writer::of(&request, &self.settings.exempt),
            decision: Decision { is_judged: true, ..Decision::default() },
        };
        judge.run_rules();
        Ok(judge.decision)
    }
}

impl<'j> Judge<'j> {
    fn run_rules(&mut self) {
        let Self { policy, request, related, .. } = *self;
        let target = Target::of(request.kind);
        let mut object = Object::read(request.kind, request.object, &policy.keys);
        self.decision.lookup_failures = related.attach(&mut object, Side::New, |relation| policy.needs(relation));

        // It is judged even if it would be skipped, or orphaning a MachineSet would hang its owner's deletion.
        let read_old = |is_wanted: fn(Relation) -> bool| {
            let mut old = Object::read(request.kind, request.old_object?, &policy.keys);
            related.attach(&mut old, Side::Stored, |relation| is_wanted(relation) && policy.needs(relation));
            Some(old)
        };
        let old = read_old(|relation| relation == Relation::Class);
        let old_entries = old.as_ref().map(|old| object.stored_entries(old)).unwrap_or_default();
        let old_in_full = OnceCell::new();
        let is_readable = object.wrong_types.is_empty();

        for (rule, action) in policy
            .active_rules()
            .filter(|(rule, _)| self.task.is_manifest || !rule.is_for_manifests_only)
            .collect::<Vec<_>>()
        {
            // What cannot be read in full is never edited.
            if rule.is_fix() && !is_readable {
                continue;
            }
            let earlier_fixes = self.decision.fixes.len();
            if rule.judges.contains(&target) {
                let old_in_full = &|| old_in_full.get_or_init(|| read_old(|_| true)).as_ref();
                self.run(
                    rule,
                    action,
                    &Part { identity: request.identity, object: &object, old: old.as_ref(), is_readable, old_in_full },
                );
            }
            if rule.judges.contains(&Target::PoolEntry) {
                for (position, entry) in object.entries.iter().enumerate() {
                    let identity = request.identity.of_entry(entry.entry.map_or("", |it| it.name));
                    let old = old_entries.get(position).copied().flatten();
                    self.run(rule, action, &Part { identity, object: entry, old, is_readable, old_in_full: &|| old });
                }
            }
            for (_, edit) in &self.decision.fixes[earlier_fixes..] {
                edit.apply(&mut object);
            }
        }
    }

    fn run(&mut self, rule: &'static Rule, action: Action, part: &Part<'_, 'j>) {
        let Self { policy, task, writer, ref mut decision, .. } = *self;
        let (settings, keys) = (&policy.settings, &policy.keys);
        let cx = Context {
            object: part.object,
            old: part.old,
            settings,
            actions: &policy.actions,
            keys,
            is_manifest: task.is_manifest,
            is_readable: part.is_readable,
        };
        let judge_stored = |report: &mut Report<'_>| {
            if let Some(object) = (part.old_in_full)() {
                (rule.run)(&Context { object, old: None, ..cx }, report);
            }
        };
        let old_faults = OldFaults::default();
        let mut record = |seen: Observation<'_>| {
            let finding = |outcome, excuse| Finding::new(rule.id, outcome, excuse, part.identity, &seen);
            match (action, seen.edit) {
                (Action::Fix, Some(edit)) => decision.fixes.push((finding(Outcome::Fixed, None), edit.clone())),
                // Nobody should be asked to write the marker by hand.
                (_, Some(Edit::Annotation(marker::KEY, _))) => {}
                (Action::Deny, _) => match writer.excuse(rule).or_else(|| old_faults.excuse(&seen, judge_stored)) {
                    None => decision.denials.add(task.most_findings, || finding(Outcome::Denied, None)),
                    excuse => decision.warnings.add(task.most_findings, || finding(Outcome::Warned, excuse)),
                },
                _ => decision.warnings.add(task.most_findings, || finding(Outcome::Warned, None)),
            }
        };
        (rule.run)(&cx, &mut Report(&mut record));
    }
}
