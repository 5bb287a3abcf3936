//! The last line of a plan, which adds up all of its changes.

use std::collections::HashSet;

use fleet::plan::{Effect, MachineCounts};

use super::heading::Heading;
use super::headline::{MachineSum, is_only_limits_or_budgets};
use crate::report::{Plan, ReportedChange, counted};

/// It holds none of the users' text.
pub(super) fn summary(plan: &Plan) -> String {
    let unread = if plan.is_whole { "" } else { " Some input could not be read, so this may not be all." };
    let changes = &plan.changes[..];
    if changes.is_empty() {
        return match plan.planned {
            0 if plan.has_more_groups && plan.is_whole => {
                "Plan: no change, as the change reaches no node group.".to_owned()
            }
            0 => format!("Nothing was planned: neither side has a node group, a Cluster or a NodePool.{unread}"),
            _ if !plan.is_whole => "Plan: not known, as some input could not be read.".to_owned(),
            planned => format!("Plan: no change to the machines of {}.", counted(planned, "object", "objects")),
        };
    }
    let files = match plan.unread.len() {
        0 => String::new(),
        count => format!(" {} not read.", counted(count, "changed file was", "changed files were")),
    };
    // Those files are counted by themselves.
    let others = &changes[..changes.len() - plan.unread.len()];
    let unknown = remark(others, Effect::Unknown, "change is unknown", "changes are unknown");
    let stalled = remark(changes, Effect::Stalls, "change stalls", "changes stall");
    format!("Plan: {}{}.{unknown}{stalled}{files}{unread}", totals(changes), reach(changes))
}

/// As in `6 to add, 14 or more to replace, 0 to delete`.
fn totals(changes: &[ReportedChange]) -> String {
    // Three zeros would read as "nothing happens".
    if changes.iter().all(|change| change.effects[0] == Effect::Unknown) {
        return "not known".to_owned();
    }
    if changes.iter().all(is_only_limits_or_budgets) {
        let kinds = [(Effect::Limits, "limits"), (Effect::InPlace, "budgets")].into_iter();
        let changed = kinds.filter(|(effect, _)| changes.iter().any(|change| change.has(*effect)));
        return format!("only {} change", changed.map(|(_, name)| name).collect::<Vec<_>>().join(" and "));
    }
    let total = |effects: &[Effect], count: fn(&MachineCounts) -> Option<i32>| {
        let with_effect = changes.iter().filter(|change| effects.iter().any(|effect| change.has(*effect)));
        match MachineSum::of(with_effect, count) {
            sum if sum.is_unknown() => "some".to_owned(),
            MachineSum { known, may_be_more: true } => format!("{known} or more"),
            MachineSum { known, may_be_more: false } => known.to_string(),
        }
    };
    let added = total(&[Effect::Create, Effect::Grow], |it| it.added);
    let replaced = total(&[Effect::Replace], |it| it.replaced);
    let deleted = total(&[Effect::Delete, Effect::Shrink], |it| it.deleted);
    format!("{added} to add, {replaced} to replace, {deleted} to delete")
}

/// As in `, in 2 clusters and 1 NodePool`. Empty if there are neither.
fn reach(changes: &[ReportedChange]) -> String {
    let clusters: HashSet<_> = changes.iter().filter(|change| change.cluster.is_some()).map(Heading::of).collect();
    let pools = changes.iter().filter(|change| change.is_node_pool()).count();
    let mut places = Vec::new();
    if !clusters.is_empty() {
        places.push(counted(clusters.len(), "cluster", "clusters"));
    }
    if pools > 0 {
        places.push(counted(pools, "NodePool", "NodePools"));
    }
    if places.is_empty() { String::new() } else { format!(", in {}", places.join(" and ")) }
}

/// As in ` 2 changes stall.` Empty if no change has the effect.
fn remark(changes: &[ReportedChange], effect: Effect, of_one: &str, of_many: &str) -> String {
    match changes.iter().filter(|change| change.has(effect)).count() {
        0 => String::new(),
        count => format!(" {}.", counted(count, of_one, of_many)),
    }
}
