//! The fewest Nodes that an owner allows an autoscaled group.

use model::objects::Object;
use model::objects::limits::Limits;

use super::sizes::{self, CountSize};
use crate::rules::{Context, Observation, Report, patches, rule};

rule! {
    /// Min size, or an autoscaled group's count, is below `limits.minNodes`.
    ///
    /// With a floor, no autoscaled group can shrink below it. The autoscaler takes a missing min for 0, and so does
    /// this rule. A group without limits passes; `limits.required` refuses that. A stored min that is too low is no
    /// way to lower max past the floor. A class may not drop a min and keep its max, since nothing judges its Clusters
    /// again.
    FLOOR = floor {
        id: "limits-floor",
        default: Deny,
        judges: [NodeGroup, PoolEntry, Scale, InfrastructurePool],
        needs: [ScaledGroup],
        turned_on_by: |settings| settings.limits.min_nodes.is_some()
    }
}

fn floor(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(floor) = cx.settings.limits.floor() else { return };
    // A max of 0 turns autoscaling off.
    if let Some(limits) = cx.object.limits().filter(|limits| limits.max.count != Some(0)) {
        of_limits(cx, limits, floor, report);
    }
    of_count(cx, floor, report);
    patches::not_run(cx, |patch| patch.writes_sizes, "limits.minNodes", report);
    for (path, min) in cx.object.patched.iter().flat_map(|patched| &patched.min_sizes).filter(|(_, min)| *min < floor) {
        report.add(
            Observation::new(
                path,
                &[&min.to_string()],
                format_args!("min size {min} would let the group fall below its floor (limits.minNodes)."),
                format_args!("Have the class's patch write {floor} or higher."),
            )
            .past_bound(*min, floor),
        );
    }
}

fn of_limits(cx: &Context<'_, '_>, limits: &Limits<'_>, floor: i32, report: &mut Report<'_>) {
    let old = cx.old.and_then(|old| old.limits());
    let is_dropped_from_class = cx.object.is_worker_class() && old.is_some_and(|old| old.min.count > Some(0));
    let is_min_missing = !limits.min.is_set && limits.max.is_set && (cx.object.is_complete() || is_dropped_from_class);
    let min = if is_min_missing { Some(0) } else { limits.min.count };
    let is_max_on_its_own = |max: &i32| match min {
        Some(min) => min <= *max && old.is_some_and(|old| Some(*max) < old.max.count),
        None => !cx.object.is_complete(),
    };
    // The autoscaler passes over a MachineSet until it drops its owner.
    let is_newly_autoscaled = !cx.object.is_copy && cx.old.is_some_and(|old| old.is_copy);
    let (min_path, max) = (limits.min_path(cx.keys), limits.max.count.filter(is_max_on_its_own));
    for (name, limit, path, count) in
        [("min", &limits.min, &min_path, min), ("max", &limits.max, &limits.max.path, max)]
    {
        let Some(count) = count.filter(|count| *count < floor) else { continue };
        let is_max_lower = name == "min" && limits.max.count.is_some_and(|max| max < floor);
        report.add(Observation {
            is_worse: is_newly_autoscaled,
            ..Observation::new(
                path,
                &[limit.as_str()],
                format_args!("{name} size {count} would let the group fall below its floor (limits.minNodes)."),
                format_args!(
                    "Write {} or higher{}.",
                    limits.spelled(floor),
                    if is_max_lower { ", for max size too" } else { "" }
                ),
            )
            .past_bound(count, floor)
        });
    }
}

/// The autoscaler does not bring a group back up to its min.
fn of_count(cx: &Context<'_, '_>, floor: i32, report: &mut Report<'_>) {
    // A MachineDeployment's MachineSets have its limits, and share its count.
    let group = cx.object.or_scaled_group().filter(|it| !it.is_copy).and_then(|it| it.scalable.as_ref());
    let Some(range) = group.filter(|it| !it.is_scaled_by_cloud()).and_then(|it| it.limits.usable()) else { return };
    let Some(CountSize { path, count, may_be_autoscalers, .. }) = sizes::count(cx) else { return };
    let was_autoscaled = |old: &&Object<'_>| !old.is_copy && old.limits().is_none_or(|it| it.usable().is_some());
    let old_count = cx.old.filter(was_autoscaled).and_then(|old| old.written_count());
    let is_lowered = old_count.is_some_and(|old| count < old);
    if count < floor && (count < range.min || is_lowered) {
        report.add(
            Observation::new(
                &path,
                &[&count.to_string()],
                format_args!("{count} is below this group's floor (limits.minNodes)."),
                format_args!("Use {} or higher.", floor.max(range.min)),
            )
            .past_bound(count, floor)
            .stored_if(may_be_autoscalers || (old_count.is_some() && !is_lowered)),
        );
    }
}
