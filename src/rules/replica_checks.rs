//! Replica counts that will surprise someone.

use super::replica_fixes::{cluster_api_default, is_omitted};
use super::{Context, Observation, Report, rule};
use crate::objects::Object;
use crate::objects::limits::{Limits, parse_count};
use crate::objects::replicas::{Author, Count};
use crate::objects::scalable::Scalable;
use crate::text::Quoted;

rule! {
    /// A count lies outside the group's limits.
    ///
    /// The autoscaler does not bring a group back into its limits. With lookups and the `/scale` overlay this rule also
    /// judges `kubectl scale`, where a move toward the limits always passes.
    OUTSIDE_LIMITS = outside_limits {
        id: "replicas-outside-limits",
        default: Warn,
        judges: [NodeGroup, Scale],
        needs: [ScaledGroup]
    }
}

fn outside_limits(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    if let Some(group) = &cx.object.scalable {
        count_outside(&group.replicas, &group.limits, None, report);
    }
    if let Some(scale) = &cx.object.scale
        && let Some(Some(limits)) = scale.limits.found()
    {
        let scaled_from = cx.old.and_then(|old| old.scale.as_ref()?.replicas.value);
        count_outside(&scale.replicas, limits, scaled_from, report);
    }
}

fn count_outside(replicas: &Count<'_>, limits: &Limits<'_>, scaled_from: Option<i32>, report: &mut Report<'_>) {
    let (Some(count), Some(range)) = (replicas.value, limits.usable()) else { return };
    let moves_toward_range = |from| if count < range.min { from < count } else { from > count };
    if !range.contains(count) && !scaled_from.is_some_and(moves_toward_range) {
        report.fault(
            &replicas.path,
            &[&count.to_string(), limits.min.as_str(), limits.max.as_str()],
            format_args!("{count} is outside the autoscaler's limits, {range}, and it will not bring the group back."),
            format_args!("Scale the group to {}, or widen the limits.", range.clamp(count)),
        );
    }
}

rule! {
    /// Omitting `replicas` deletes machines.
    ///
    /// Removing `replicas` from a manifest resets the group to its default, which may delete machines. The same holds
    /// for a Cluster's pool entry that drops `replicas` with no limits or default in sight.
    SHRUNK = shrunk { id: "replicas-shrunk", default: Warn, judges: [NodeGroup, PoolEntry], needs: [Class] }
}

fn shrunk(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some(group), Some(old_count)) = (&cx.object.scalable, cx.old_count()) else { return };
    if cx.object.wrong_types.is_empty()
        && is_omitted(cx)
        // A manifest that no fix touched has yet to pass Cluster API's webhook.
        && let Some(count) = group.replicas.value.or(cluster_api_default(&group.limits, Some(old_count)))
        && count < old_count
    {
        report_shrunk(group, &group.replicas, old_count, count, report);
    }
    if cx.object.entry.is_some() && !group.replicas.is_set && old_count > 1 && !has_size_in_sight(group) {
        report_shrunk(group, &group.replicas, old_count, 1, report);
    }
}

fn has_size_in_sight(entry: &Scalable<'_>) -> bool {
    let has_limits = if entry.is_complete { entry.limits.are_both_set() } else { entry.limits.is_either_set() };
    has_limits || entry.default_replicas().is_some()
}

fn report_shrunk(scalable: &Scalable<'_>, replicas: &Count<'_>, from: i32, to: i32, report: &mut Report<'_>) {
    let limits = &scalable.limits;
    report.fault(
        &replicas.path,
        &[scalable.default_replicas().unwrap_or_default(), limits.min.as_str(), limits.max.as_str()],
        format_args!("with replicas omitted, this shrinks the group from {from} to {to} and deletes machines."),
        format_args!("Keep replicas: {from}, or set autoscaler min and max sizes that include {from}."),
    );
}

rule! {
    /// An apply overwrites the count that the autoscaler set.
    ///
    /// A manifest that declares `replicas` on an autoscaled group undoes the autoscaler at every apply.
    OVERWRITTEN = overwritten { id: "replicas-overwritten", default: Warn, judges: [NodeGroup] }
}

fn overwritten(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    if let (Some((scalable, group)), Some((_, old))) = (cx.object.as_group(), cx.old.and_then(Object::as_group))
        && let (Some(count), Some(old_count)) = (scalable.replicas.value, cx.old_count())
        && count != old_count
        && group.author == Author::Manifest
        && old.author != Author::Manifest
        && scalable.limits.usable().is_some_and(|range| range.min < range.max)
    {
        report.fault(
            &scalable.replicas.path,
            &[&count.to_string(), &old_count.to_string()],
            format_args!("{count} overwrites the running count of {old_count}, so each apply undoes the autoscaler."),
            format_args!("Remove replicas from the manifest."),
        );
    }
}

rule! {
    /// A pool entry has both `replicas` and limits.
    ///
    /// When a Cluster's pool entry has both `replicas` and a limit, the topology controller and the autoscaler each
    /// keep resetting the count. Cluster API refuses this for MachineDeployments only; this rule covers MachinePools
    /// too.
    PINNED = pinned { id: "replicas-pinned", default: Deny, judges: [PoolEntry], needs: [Class] }
}

fn pinned(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(Scalable { limits, replicas, .. }) = &cx.object.scalable else { return };
    let Some(count) = replicas.value.filter(|_| limits.is_either_set()) else { return };
    let rest = if limits.min.path.is_inherited() || limits.max.path.is_inherited() {
        "; the limits come from the class"
    } else {
        ", or the min-size and max-size annotations"
    };
    report.add(Observation {
        other_paths: &limits.paths(),
        ..Observation::new(
            &replicas.path,
            &[&count.to_string(), limits.min.as_str(), limits.max.as_str()],
            format_args!(
                "{count} replicas are set beside autoscaler limits, so Cluster API and the autoscaler will fight."
            ),
            format_args!("Remove replicas{rest}."),
        )
    });
}

rule! {
    /// A `default-replicas` annotation cannot be used.
    ///
    /// A `default-replicas` annotation that is not a count, or lies outside the limits, would be passed over in
    /// silence.
    DEFAULT_INVALID = default_invalid {
        id: "default-replicas-invalid",
        default: Deny,
        judges: [NodeGroup, PoolEntry],
        needs: [Class]
    }
}

fn default_invalid(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(scalable) = &cx.object.scalable else { return };
    let Some(text) = scalable.default_replicas() else { return };
    let path = scalable.annotations().path_of(scalable.kind.default_replicas_key());
    let limits = &scalable.limits;
    match (parse_count(text), limits.usable()) {
        (None, _) => report.fault(
            &path,
            &[text],
            format_args!("{} is not a 32-bit integer of 0 or more, so it will be ignored.", Quoted(text)),
            format_args!("Write digits only, such as \"3\"."),
        ),
        (Some(count), Some(range)) if !range.contains(count) => report.add(Observation {
            other_paths: &limits.paths(),
            ..Observation::new(
                &path,
                &[text, limits.min.as_str(), limits.max.as_str()],
                format_args!("{} is outside the autoscaler's limits, so it will be ignored.", Quoted(text)),
                format_args!("Write a count from {range}."),
            )
        }),
        _ => {}
    }
}
