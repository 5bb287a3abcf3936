//! The most Nodes that an owner allows a node group.

use super::sizes::{self, CountSize};
use crate::rules::{Context, Observation, Report, patches, rule};

rule! {
    /// Max size is above `limits.maxNodes`.
    ///
    /// A slip of the finger in max can cost a great deal. With `limits.maxNodes` set, no group's max may be higher,
    /// nor one that a class's patch gives a cloud's own pool. A stored max that is too high is no way to raise min past
    /// the ceiling.
    LIMITS_CEILING = limits_ceiling {
        id: "limits-ceiling",
        default: Deny,
        judges: [NodeGroup, PoolEntry, InfrastructurePool],
        turned_on_by: |settings| settings.limits.max_nodes.is_some()
    }
}

fn limits_ceiling(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(ceiling) = cx.settings.limits.ceiling() else { return };
    patches::not_run(cx, |patch| patch.writes_sizes, "limits.maxNodes", report);
    for size in sizes::limits(cx).iter().filter(|size| size.count > ceiling) {
        report.add(
            Observation::new(
                &size.path,
                &[&size.count.to_string()],
                format_args!(
                    "{} size {} would let the group outgrow its ceiling (limits.maxNodes).",
                    size.name, size.count
                ),
                format_args!("{}.", size.lowered_to(ceiling)),
            )
            .past_bound(size.count, ceiling),
        );
    }
}

rule! {
    /// A count is above `limits.maxNodes`.
    ///
    /// A group needs no limits to be large. This rule holds `replicas`, the `default-replicas` annotation and
    /// `kubectl scale` to the ceiling. It never denies a scale within the limits that the group already has, as that may
    /// be the autoscaler's.
    REPLICAS_CEILING = replicas_ceiling {
        id: "replicas-ceiling",
        default: Deny,
        judges: [NodeGroup, PoolEntry, Scale],
        needs: [ScaledGroup],
        turned_on_by: |settings| settings.limits.max_nodes.is_some()
    }
}

fn replicas_ceiling(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(ceiling) = cx.settings.limits.ceiling() else { return };
    for CountSize { path, count, may_be_autoscalers, is_unconfirmed } in
        sizes::counts(cx).filter(|it| it.count > ceiling)
    {
        report.add(
            Observation::new(
                &path,
                &[&count.to_string()],
                format_args!("{count} is above this group's ceiling (limits.maxNodes)."),
                format_args!("Use {ceiling} or fewer."),
            )
            .past_bound(count, ceiling)
            .stored_if(may_be_autoscalers)
            .unconfirmed_if(is_unconfirmed),
        );
    }
}
