//! The limits of the provider's pool behind a MachinePool.

use model::objects::Object;
use model::objects::limits::{Limits, Range};

use crate::rules::{Context, Observation, Report, rule};

/// The infrastructure pool's own limits, if it was looked up and they are usable.
pub(crate) fn pool_limits<'o, 'a>(object: &'o Object<'a>) -> Option<(&'o Limits<'a>, Range)> {
    let limits = object.pool.found()?.limits.as_ref()?;
    Some((limits, limits.usable()?))
}

rule! {
    /// A MachinePool's limits reach past those of its infrastructure pool.
    ///
    /// An Auto Scaling group, or a managed pool of EKS, ROSA, AKS or GKE, has a min and max of its own. The autoscaler
    /// does not know them, so it asks for counts that the cloud will not give. This rule needs lookups.
    LIMITS_OUTSIDE = limits_outside {
        id: "limits-outside-pool",
        default: Warn,
        judges: [NodeGroup],
        needs: [InfrastructurePool]
    }
}

fn limits_outside(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some(limits), Some((own, range))) = (cx.object.limits(), pool_limits(cx.object)) else { return };
    for (limit, bound) in [(&limits.min, &own.min), (&limits.max, &own.max)] {
        let Some(count) = limit.count.filter(|count| !range.contains(*count) && limits.usable().is_some()) else {
            continue;
        };
        report.add(
            Observation::new(
                &limit.path,
                &[limit.as_str(), own.min.as_str(), own.max.as_str()],
                format_args!(
                    "{count} is outside the infrastructure pool's limits, {range}, so the autoscaler cannot get there."
                ),
                format_args!("Write \"{}\", or widen the pool's limits.", range.clamp(count)),
            )
            .past_bound(count, range.clamp(count))
            .resting_on(&[&bound.path]),
        );
    }
}
