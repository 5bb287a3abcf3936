//! The sizes that an owner allows.

use super::{Context, Observation, Report, rule};
use crate::document::Path;
use crate::objects::limits::parse_count;
use crate::objects::topology::Maker;

rule! {
    /// Max size is above `limits.maxNodes`.
    ///
    /// A slip of the finger in max can cost a great deal. With `limits.maxNodes` set, no group's max may be higher.
    LIMITS_CEILING = limits_ceiling {
        id: "limits-ceiling",
        default: Deny,
        judges: [NodeGroup, PoolEntry, InfrastructurePool],
        needs: [Class],
        turned_on_by: |settings| settings.limits.max_nodes.is_some()
    }
}

fn limits_ceiling(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some(limits), Some(ceiling)) = (cx.object.limits(), cx.settings.limits.ceiling()) else { return };
    let Some(max) = limits.max.count.filter(|max| *max > ceiling) else { return };
    report.add(
        Observation::new(
            &limits.max.path,
            &[limits.max.as_str()],
            format_args!("max size {max} would let the group outgrow its ceiling (limits.maxNodes)."),
            format_args!("Write {} or less.", limits.spelled(ceiling)),
        )
        .past_bound(max, ceiling),
    );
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
        needs: [Class, ScaledGroup],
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
    /// this rule. A group without limits passes; `limits.required` refuses that.
    LIMITS_FLOOR = limits_floor {
        id: "limits-floor",
        default: Deny,
        judges: [NodeGroup, PoolEntry, InfrastructurePool],
        needs: [Class],
        turned_on_by: |settings| settings.limits.min_nodes.is_some()
    }
}

fn limits_floor(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some(limits), Some(floor)) = (cx.object.limits(), cx.settings.limits.floor()) else { return };
    let is_min_missing = !limits.min.is_set && limits.max.is_set && cx.object.is_complete();
    let min = if is_min_missing { Some(0) } else { limits.min.count };
    // A max of 0 turns autoscaling off.
    let Some(min) = min.filter(|min| *min < floor && limits.max.count != Some(0)) else { return };
    report.add(
        Observation::new(
            &limits.min_path(cx.keys),
            &[limits.min.as_str()],
            format_args!("a min size of {min} would let the group shrink below its floor (limits.minNodes)."),
            format_args!("Write {} or higher.", limits.spelled(floor)),
        )
        .past_bound(min, floor),
    );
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
        needs: [Class, InfrastructurePool],
        turned_on_by: |settings| settings.limits.required
    }
}

fn limits_required(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(scalable) = cx.object.scalable.as_ref().filter(|it| it.is_complete && cx.is_readable) else { return };
    let max = &scalable.limits.max;
    let maker = cx.object.entry.map(|entry| entry.maker);
    let is_exempt = scalable.is_managed_elsewhere()
        || cx.object.pool.found().is_some_and(|pool| pool.scales_itself)
        || maker == Some(Maker::Provider { is_control_plane: true });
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

rule! {
    /// An update turns autoscaling off.
    ///
    /// Once both limits are gone, the autoscaler leaves the group at whatever count it had, which may be 0. A lost
    /// annotation is easy to miss in a large change.
    LIMITS_REMOVED = limits_removed { id: "limits-removed", default: Warn, judges: [NodeGroup, PoolEntry], needs: [Class] }
}

fn limits_removed(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some(scalable), Some(old)) = (&cx.object.scalable, cx.old_scalable()) else { return };
    let Some(range) = old.limits.usable().filter(|_| !scalable.limits.is_either_set()) else { return };
    // What came from the old class may come from the new one too.
    let may_inherit = !scalable.is_complete && old.limits.paths().iter().any(|path| path.is_inherited());
    if cx.is_readable && !may_inherit && !scalable.is_managed_elsewhere() {
        let unless = if scalable.is_complete { "" } else { " unless its class has limits" };
        report.add(Observation {
            other_paths: &old.limits.paths(),
            ..Observation::new(
                &scalable.annotations().path,
                &[],
                format_args!("the limits of {range} are removed, so the group is no longer autoscaled{unless}."),
                format_args!("If that is not meant, put both back."),
            )
        });
    }
}
