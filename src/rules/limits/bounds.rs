//! The sizes that an owner allows.

use crate::document::Path;
use crate::objects::limits::parse_count;
use crate::objects::pool_entry::MadeBy;
use crate::rules::{Context, Observation, Report, rule};

rule! {
    /// Max size is above `limits.maxNodes`.
    ///
    /// A slip of the finger in max can cost a great deal. With `limits.maxNodes` set, no group's max may be higher. A
    /// stored max that is too high is no way to raise min past the ceiling.
    LIMITS_CEILING = limits_ceiling {
        id: "limits-ceiling",
        default: Deny,
        judges: [NodeGroup, PoolEntry, InfrastructurePool],
        turned_on_by: |settings| settings.limits.max_nodes.is_some()
    }
}

fn limits_ceiling(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some(limits), Some(ceiling)) = (cx.object.limits(), cx.settings.limits.ceiling()) else { return };
    let old_min = cx.old.and_then(|old| old.limits()?.min.count);
    let is_min_on_its_own = |min: i32| match limits.max.count {
        Some(max) => min <= max && cx.old.is_some() && old_min.is_none_or(|old| min > old),
        None => !cx.object.is_complete(),
    };
    let min = limits.min.count.filter(|min| is_min_on_its_own(*min));
    for (name, limit, count) in [("max", &limits.max, limits.max.count), ("min", &limits.min, min)] {
        let Some(count) = count.filter(|count| *count > ceiling) else { continue };
        report.add(
            Observation::new(
                &limit.path,
                &[limit.as_str()],
                format_args!("{name} size {count} would let the group outgrow its ceiling (limits.maxNodes)."),
                format_args!("Write {} or less.", limits.spelled(ceiling)),
            )
            .past_bound(count, ceiling),
        );
    }
}

rule! {
    /// A count is above `limits.maxNodes`.
    ///
    /// A group needs no limits to be large. This rule holds `replicas`, the `default-replicas` annotation and, with the
    /// `/scale` overlay, `kubectl scale` to the ceiling. It warns by default; set it to `deny` to make the ceiling
    /// firm. The overlay never denies a count within the limits that the group already has.
    REPLICAS_CEILING = replicas_ceiling {
        id: "replicas-ceiling",
        default: Warn,
        judges: [NodeGroup, PoolEntry, Scale],
        needs: [ScaledGroup],
        turned_on_by: |settings| settings.limits.max_nodes.is_some()
    }
}

fn replicas_ceiling(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(ceiling) = cx.settings.limits.ceiling() else { return };
    let group = cx.object.scale.as_ref().and_then(|scale| scale.group.found());
    let stored_limits = group.and_then(|group| group.limits.as_ref()?.usable());
    let mut judge = |path: &Path<'_>, count: Option<i32>| {
        let Some(count) = count.filter(|count| *count > ceiling) else { return };
        report.add(Observation {
            // The autoscaler must be able to use the limits that a group has.
            is_stored_elsewhere: stored_limits.is_some_and(|range| range.contains(count)),
            ..Observation::new(
                path,
                &[&count.to_string()],
                format_args!("{count} is above this group's ceiling (limits.maxNodes)."),
                format_args!("Use {ceiling} or fewer."),
            )
            .past_bound(count, ceiling)
            // The group may have such limits, or a ceiling of its own.
            .unconfirmed_if(cx.object.scale.is_some() && cx.has_failed_lookup)
        });
    };
    if let Some(scalable) = &cx.object.scalable {
        judge(&scalable.replicas.path, scalable.replicas.value);
        let annotation = scalable.annotations().path_of(scalable.kind.default_replicas_key());
        judge(&annotation, scalable.default_replicas().and_then(parse_count));
    }
    if let Some(scale) = cx.object.scale.as_ref().filter(|_| group.is_none_or(|it| it.is_judged)) {
        judge(&scale.replicas.path, scale.replicas.value);
    }
}

rule! {
    /// Min size is below `limits.minNodes`.
    ///
    /// With a floor, no autoscaled group can shrink below it. The autoscaler takes a missing min for 0, and so does
    /// this rule. A group without limits passes; `limits.required` refuses that. A stored min that is too low is no
    /// way to lower max past the floor.
    LIMITS_FLOOR = limits_floor {
        id: "limits-floor",
        default: Deny,
        judges: [NodeGroup, PoolEntry, InfrastructurePool],
        turned_on_by: |settings| settings.limits.min_nodes.is_some()
    }
}

fn limits_floor(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some(limits), Some(floor)) = (cx.object.limits(), cx.settings.limits.floor()) else { return };
    let is_min_missing = !limits.min.is_set && limits.max.is_set && cx.object.is_complete();
    let min = if is_min_missing { Some(0) } else { limits.min.count };
    let old_max = cx.old.and_then(|old| old.limits()?.max.count);
    let is_max_on_its_own = |max: i32| match min {
        Some(min) => min <= max && old_max.is_some_and(|old| max < old),
        None => !cx.object.is_complete(),
    };
    let max = limits.max.count.filter(|max| is_max_on_its_own(*max));
    let min_path = limits.min_path(cx.keys);
    for (name, limit, path, count) in
        [("min", &limits.min, &min_path, min), ("max", &limits.max, &limits.max.path, max)]
    {
        // A max of 0 turns autoscaling off.
        let Some(count) = count.filter(|count| *count < floor && limits.max.count != Some(0)) else { continue };
        report.add(
            Observation::new(
                path,
                &[limit.as_str()],
                format_args!("{name} size {count} would let the group fall below its floor (limits.minNodes)."),
                format_args!("Write {} or higher.", limits.spelled(floor)),
            )
            .past_bound(count, floor),
        );
    }
}

rule! {
    /// A group is not autoscaled, though `limits.required` is set.
    ///
    /// The autoscaler acts only on a group whose max size is above 0. A pool entry may take its limits from its class,
    /// so it is judged only with lookups. A group under `cluster.x-k8s.io/replicas-managed-by` passes, and so
    /// do a pool that the cloud scales, and Rancher's control plane pools. A cloud's managed pool that was not looked
    /// up is only warned about.
    LIMITS_REQUIRED = limits_required {
        id: "limits-required",
        default: Deny,
        judges: [NodeGroup, PoolEntry],
        needs: [InfrastructurePool],
        turned_on_by: |settings| settings.limits.required
    }
}

fn limits_required(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(scalable) = cx.object.scalable.as_ref().filter(|it| it.is_complete && cx.is_readable) else { return };
    let max = &scalable.limits.max;
    let made_by = cx.object.entry.map(|entry| entry.made_by);
    let is_exempt = scalable.is_managed_elsewhere()
        || cx.object.pool.found().is_some_and(|pool| pool.scales_itself)
        || made_by == Some(MadeBy::Provider { is_control_plane: true });
    if (!max.is_set || max.count == Some(0)) && !is_exempt {
        let is_managed_pool = scalable.infrastructure.pool.is_some_and(|kind| kind.labels_field.is_some());
        report.add(
            Observation::new(
                &scalable.annotations().path,
                &[],
                format_args!("this group must be autoscaled (limits.required)."),
                format_args!("Give it a min-size and a max-size annotation."),
            )
            .unconfirmed_if(is_managed_pool && cx.object.pool.found().is_none()),
        );
    }
}
