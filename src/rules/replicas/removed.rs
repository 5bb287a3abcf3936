//! Writes that take a whole group away.

use model::objects::pool_entry::MadeBy;
use model::text::{Quoted, counted};

use crate::rules::{Context, Report, rule};

rule! {
    /// An update removes or renames a pool entry, which deletes its machines.
    ///
    /// Cluster API and Rancher know a pool entry by its name. When it is gone they delete its group, all at once, and
    /// a new name starts a new group. An entry with `replicas: 0` passes, so under `deny` a pool is removed in two
    /// steps: replace its limits with that count, then remove it. One that inherits its limits needs an override.
    ///
    /// Under a [freeze](plan.md#freezing-production) it also finds the deletion of a node group, a control plane, a Cluster or
    /// a NodePool.
    POOL_REMOVED = pool_removed { id: "pool-removed", default: Warn, judges: [RemovedEntry, Deletion] }
}

fn pool_removed(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(old) = cx.old else { return deleted(cx, report) };
    let Some(entry) = old.entry.filter(|entry| entry.made_by != MadeBy::Nobody && cx.is_readable) else { return };
    let or_empty_it = match old.limits() {
        _ if cx.settings.is_frozen || cx.settings.limits.required => "",
        Some(limits) if limits.paths().iter().any(|path| path.is_inherited()) => "",
        Some(limits) if limits.is_either_set() => ", or first replace its limits with a count of 0",
        _ => ", or first set its replicas to 0",
    };
    if let Some(lost) = machines(old.written_count()) {
        report.fault(
            &entry.path.parent(),
            &[entry.name],
            format_args!("pool {} is removed or renamed, which deletes {lost}.", Quoted(entry.name)),
            format_args!("Keep the entry{or_empty_it}."),
        );
    }
}

fn deleted(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some((root, json)) = cx.object.source.filter(|_| cx.settings.is_frozen) else { return };
    let kind = json.get("kind").as_str().unwrap_or_default();
    let has_machines =
        cx.object.scalable.is_some() || matches!(kind, "Cluster" | "NodePool") || kind.ends_with("ControlPlane");
    if let Some(lost) = machines(cx.object.written_count()).filter(|_| has_machines) {
        report.fault(
            &root.field("metadata").field("name"),
            &[],
            format_args!("deleting this object deletes {lost} during a freeze."),
            format_args!("Keep it until the freeze ends."),
        );
    }
}

/// `None` if there are none.
fn machines(count: Option<i32>) -> Option<String> {
    match count {
        Some(0) => None,
        Some(count) => Some(format!("its {}", counted(count, "machine"))),
        None => Some("all its machines".to_owned()),
    }
}
