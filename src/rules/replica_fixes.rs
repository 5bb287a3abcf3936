//! The only two rules that change a replica count.

use super::{Context, Report, rule};
use crate::objects::edit::Edit;
use crate::objects::limits::{Limit, Limits, parse_count};
use crate::objects::node_group::NodeGroup;
use crate::objects::replicas::Author;
use crate::objects::scalable::Scalable;

rule! {
    /// Gives a group that omits `replicas` the count that you chose.
    ///
    /// Cluster API gives a node group without `replicas` one machine, or its min size. This rule gives it the
    /// [default](replicas.md#the-default) that you chose. A declared count, 0 included, is never changed.
    DEFAULT = default { id: "replicas-default", default: Fix, judges: [NodeGroup] }
}

fn default(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(group) = &cx.object.scalable else { return };
    let old_count = cx.old_count();
    // A group whose manifest already left replicas out keeps its live count.
    let has_unknown_count = cx.is_manifest && cx.old.is_some() && old_count.is_none();
    if !is_omitted(cx) || group.is_count_frozen() || has_unknown_count {
        return;
    }
    let Some((count, source)) = default_count(group, old_count) else { return };
    if group.replicas.value != Some(count) {
        let limits = &group.limits;
        report.fix(
            &Edit::Replicas(count),
            &[group.default_replicas().unwrap_or_default(), limits.min.as_str(), limits.max.as_str()],
            format_args!("no count is declared, and this group's default is {count}, {source}."),
            format_args!("Set it to {count}."),
        );
    }
}

/// Whether the author left the count out, even if Cluster API has filled one in since.
pub(super) fn is_omitted(cx: &Context<'_, '_>) -> bool {
    let Some((scalable, group)) = cx.object.as_group() else { return false };
    let Some(sent) = group.sent_replicas else { return !scalable.replicas.is_set };
    let old_count = cx.old_count();
    // A count set through `/scale` can be unowned too, so an unchanged one is never taken for a default.
    group.author == Author::Nobody
        && old_count != Some(sent)
        && (sent == 1 || cluster_api_default(&scalable.limits, old_count) == Some(sent))
}

/// What Cluster API's webhook fills in; `None` where it fails. It does not check that limits make sense.
pub(super) fn cluster_api_default(limits: &Limits<'_>, old_count: Option<i32>) -> Option<i32> {
    if !limits.are_both_set() {
        return Some(1);
    }
    let integer = |limit: &Limit<'_>| limit.as_str().parse::<i32>().ok();
    let (min, max) = (integer(&limits.min)?, integer(&limits.max)?);
    Some(old_count.filter(|old| *old >= min).map_or(min, |old| old.min(max)))
}

fn default_count(group: &Scalable<'_>, old_count: Option<i32>) -> Option<(i32, &'static str)> {
    let limits = &group.limits;
    let range = limits.usable();
    let annotated = group.default_replicas().and_then(parse_count);
    let annotated = annotated.filter(|count| range.is_none_or(|range| range.contains(*count)));
    match (range, old_count, annotated) {
        // A running count outranks the annotation, or handing a group over would delete machines.
        (Some(range), Some(old), _) => Some((range.clamp(old), "its running count kept within its limits")),
        (_, _, Some(count)) => Some((count, "from its default-replicas annotation")),
        (Some(range), _, _) => Some((range.min, "its autoscaler min size")),
        _ if limits.are_both_set() => None,
        _ => Some((1, "as for any group without limits")),
    }
}

rule! {
    /// Moves an undeclared count into limits that have changed.
    ///
    /// The autoscaler never moves a group into its limits, so raising min alone adds no machine. When an update makes
    /// limits usable or raises min, this rule raises an undeclared count to min. It lowers a count to max only with
    /// `replicas.lowerToMax`, as that deletes machines. Other edits leave a parked group parked.
    FOLLOW_LIMITS = follow_limits { id: "replicas-follow-limits", default: Fix, judges: [NodeGroup] }
}

fn follow_limits(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some((group, NodeGroup { author, .. })), Some(old)) = (cx.object.as_group(), cx.old_scalable()) else {
        return;
    };
    let limits = &group.limits;
    let (Some(range), Some(count)) = (limits.usable(), group.replicas.value) else { return };
    let old_range = old.limits.usable();
    let target = range.clamp(count);
    let follows = match target.cmp(&count) {
        std::cmp::Ordering::Greater => old_range.is_none_or(|old| range.min > old.min),
        std::cmp::Ordering::Less => {
            cx.settings.replicas.lower_to_max && old_range.is_none_or(|old| range.max < old.max)
        }
        std::cmp::Ordering::Equal => false,
    };
    if follows && *author != Author::Manifest && !group.is_count_frozen() {
        report.fix(
            &Edit::Replicas(target),
            &[limits.min.as_str(), limits.max.as_str()],
            format_args!("{count} is outside the new limits, {range}, and the autoscaler will not move it there."),
            format_args!("Scale the group to {target}."),
        );
    }
}
