//! The only two rules that change a replica count.

use model::objects::edit::Edit;
use model::objects::limits::Limits;
use model::objects::node_group::NodeGroup;
use model::objects::providers::GroupManager;
use model::objects::replicas::Author;
use model::objects::scalable::Scalable;

use super::default_count::{cluster_api_default, highest_allowed, is_omitted, policy_default, will_stay_at_one};
use crate::rules::{Context, Report, rule};

rule! {
    /// Gives a group that omits `replicas` the count that you chose.
    ///
    /// Cluster API gives a node group without `replicas` one machine, or its min size. This rule gives it the
    /// [default](replicas.md#the-default) that you chose. A declared count, 0 included, is never changed.
    DEFAULT = default { id: "replicas-default", default: Fix, judges: [NodeGroup], needs: [InfrastructurePool] }
}

fn default(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(group) = &cx.object.scalable else { return };
    // A group whose manifest already left replicas out keeps its live count.
    let has_unknown_count = cx.is_manifest && cx.old.is_some() && cx.old_count().is_none();
    if !is_omitted(cx) || has_unknown_count || (cx.is_manifest && will_stay_at_one(cx, group)) {
        return;
    }
    let Some((count, source)) = policy_default(cx, group) else { return };
    let limits = &group.limits;
    // Nobody should be told to declare the count of an autoscaled group, or to do what Cluster API will do anyway.
    let must_stay_omitted = limits.leave_room() && !cx.applies(DEFAULT.id);
    let without_fix =
        group.replicas.value.or(cluster_api_default(limits, cx.old_count()).filter(|_| must_stay_omitted));
    if without_fix != Some(count) {
        let remedy = if must_stay_omitted {
            format_args!("Scale the group to {count} once, and leave replicas out of the manifest.")
        } else {
            format_args!("Set it to {count}.")
        };
        report.fix(
            &Edit::Replicas(count),
            &[group.default_replicas().unwrap_or_default(), limits.min.as_str(), limits.max.as_str()],
            format_args!("no count is declared, and this group's default is {count}, {source}."),
            remedy,
        );
    }
}

rule! {
    /// Moves an undeclared count into limits that have changed.
    ///
    /// Unless it runs with `--enforce-node-group-min-size`, the autoscaler does not move a group into its limits, so
    /// raising min alone adds no machine. When an update makes limits usable or raises min, this rule raises an
    /// undeclared count to min. It lowers a count to max only with `replicas.lowerToMax` and outside a freeze, as that
    /// deletes machines. Other edits leave a count outside the limits as it is. No count is set above a ceiling.
    ///
    /// A group that Rancher made is left alone: Rancher would write its pool's `quantity` back.
    FOLLOW_LIMITS = follow_limits { id: "replicas-follow-limits", default: Fix, judges: [NodeGroup], needs: [InfrastructurePool] }
}

fn follow_limits(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some((group, NodeGroup { author, .. })), Some(old)) = (cx.object.as_group(), cx.old_scalable()) else {
        return;
    };
    let limits = &group.limits;
    let (Some(range), Some(count)) = (limits.usable(), group.replicas.value) else { return };
    // Someone is changing the count in this very write, and it is theirs to choose.
    if old.replicas.value != Some(count) && !is_omitted(cx) {
        return;
    }
    // Rancher declares the count in its own Cluster, whoever last wrote it here.
    let is_declared = *author == Author::Manifest || GroupManager::of(cx.object) == Some(GroupManager::Rancher);
    if let Some(target) = within_new_limits(cx, group, &old.limits, count).filter(|_| !is_declared) {
        report.fix(
            &Edit::Replicas(target),
            &[limits.min.as_str(), limits.max.as_str()],
            format_args!(
                "{count} is outside the new limits, {range}, and by default the autoscaler will not move it there."
            ),
            format_args!("Scale the group to {target}."),
        );
    }
}

/// Where `replicas-follow-limits` moves an undeclared count, if anywhere.
pub(crate) fn within_new_limits(
    cx: &Context<'_, '_>,
    group: &Scalable<'_>,
    old: &Limits<'_>,
    count: i32,
) -> Option<i32> {
    let (range, old_range) = (group.limits.usable()?, old.usable());
    let target = range.clamp(count);
    let follows = match target.cmp(&count) {
        std::cmp::Ordering::Greater => old_range.is_none_or(|old| range.min > old.min),
        std::cmp::Ordering::Less => {
            cx.settings.replicas.lower_to_max
                && !cx.settings.is_frozen
                && old_range.is_none_or(|old| range.max < old.max)
        }
        std::cmp::Ordering::Equal => false,
    };
    (follows && !group.is_count_frozen() && target <= highest_allowed(cx, group)).then_some(target)
}
