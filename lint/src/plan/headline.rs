//! What happens to a group, or to many alike, in one line.

use fleet::plan::{Effect, MachineCounts};
use model::Change;

use crate::report::{ReportedCause, ReportedChange, counted};

const BUDGETS: &str = "spec.disruption.budgets";

/// A sum of machines over several groups, some of whose numbers may not be known.
#[derive(Clone, Copy, Default)]
pub(super) struct MachineSum {
    pub known: usize,
    pub may_be_more: bool,
}

impl MachineSum {
    /// `count` picks the machines that are added, replaced or deleted.
    pub(super) fn of<'c>(
        changes: impl IntoIterator<Item = &'c ReportedChange>,
        count: fn(&MachineCounts) -> Option<i32>,
    ) -> Self {
        let mut sum = Self::default();
        for change in changes {
            match count(&change.machines) {
                Some(count) => sum.known = sum.known.saturating_add(count.try_into().unwrap_or_default()),
                None => sum.may_be_more = true,
            }
        }
        sum
    }

    pub(super) fn is_unknown(self) -> bool {
        self.known == 0 && self.may_be_more
    }

    /// As in `3 machines` or `3 or more machines`, and only `machines` if nothing is known.
    fn counted(self, noun: &str) -> String {
        let plural = format!("{noun}s");
        if self.is_unknown() {
            plural
        } else if self.may_be_more {
            format!("{} or more {plural}", self.known)
        } else {
            counted(self.known, noun, &plural)
        }
    }
}

/// The character that starts a group's line. It stands for the gravest effect.
pub(super) fn mark(effects: &[Effect]) -> char {
    match effects.first() {
        Some(Effect::Delete | Effect::Shrink) => '-',
        Some(Effect::Create | Effect::Grow) => '+',
        Some(Effect::Replace) => '!',
        Some(Effect::Unknown) => '?',
        Some(Effect::Stalls) => '#',
        Some(Effect::Limits | Effect::InPlace) | None => '~',
    }
}

/// One line for changes that have the same effects and the same pace.
pub(super) fn headline(changes: &[&ReportedChange]) -> String {
    let phrases: Vec<_> = changes[0].effects.iter().map(|effect| phrase(*effect, changes)).collect();
    phrases.join("; ")
}

fn phrase(effect: Effect, changes: &[&ReportedChange]) -> String {
    let first = changes[0];
    let noun = if first.is_node_pool() { "Node" } else { "machine" };
    let sum = |count| MachineSum::of(changes.iter().copied(), count);
    let is_only_effect = first.effects.len() == 1;
    match effect {
        Effect::Delete => format!("deleted, with its {}", sum(|it| it.deleted).counted(noun)),
        Effect::Create => match sum(|it| it.added) {
            added if added.is_unknown() => "created".to_owned(),
            added => format!("created with {}", added.counted(noun)),
        },
        Effect::Replace => {
            let pace = first.pace.as_ref().map(|pace| format!(", {pace}")).unwrap_or_default();
            match sum(|it| it.replaced) {
                replaced if !replaced.is_unknown() => format!("{} replaced{pace}", replaced.counted(noun)),
                _ if first.replaces_only_some => format!("only Nodes that fail a requirement replaced, if any{pace}"),
                _ => format!("all {noun}s replaced{pace}"),
            }
        }
        Effect::Shrink => format!("shrinks{}: {} deleted", from_to(changes), sum(|it| it.deleted).counted(noun)),
        Effect::Grow => format!("grows{}: {} added", from_to(changes), sum(|it| it.added).counted(noun)),
        Effect::Unknown if is_only_effect => "unknown".to_owned(),
        Effect::Unknown => "not all is known".to_owned(),
        Effect::Stalls if first.effects[0] == Effect::Stalls => "stalls: nothing happens yet".to_owned(),
        Effect::Stalls => "the rest stalls".to_owned(),
        Effect::Limits => "new limits".to_owned(),
        Effect::InPlace if edits_in_place(first).all(is_budget) => "new budgets".to_owned(),
        Effect::InPlace if is_only_effect => format!("its {noun}s stay"),
        Effect::InPlace => "changed in place".to_owned(),
    }
}

/// Whether nothing changes but the group's limits, its disruption budgets, or both.
pub(super) fn is_only_limits_or_budgets(change: &ReportedChange) -> bool {
    change.effects.iter().all(|effect| matches!(effect, Effect::Limits | Effect::InPlace))
        && edits_in_place(change).all(is_budget)
}

fn edits_in_place(change: &ReportedChange) -> impl Iterator<Item = &ReportedCause> {
    change.causes.iter().filter(|cause| cause.effect == Effect::InPlace)
}

fn is_budget(cause: &ReportedCause) -> bool {
    cause.path.strip_prefix(BUDGETS).is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
}

/// As in ` from 3 to 1`. Empty for several groups, and where a count is not known.
fn from_to(changes: &[&ReportedChange]) -> String {
    let [change] = changes else { return String::new() };
    let counts = Change { before: change.before, after: change.after }.map(|side| side?.count);
    counts.both().map(|Change { before, after }| format!(" from {before} to {after}")).unwrap_or_default()
}
