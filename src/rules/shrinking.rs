//! Updates that delete machines without saying so.

use super::counts::{cluster_api_default, is_omitted, policy_default, will_stay_at_one};
use super::{Context, Observation, Report, replica_fixes, rule};
use crate::objects::scalable::Scalable;

rule! {
    /// Omitting `replicas` deletes machines.
    ///
    /// Removing `replicas` from a manifest resets the group to its default, or cuts it to its max size. The topology
    /// controller passes a pool entry's omission on to its group, so an entry is judged by the count that its group
    /// will get. Where the class was not looked up, an entry with one limit is taken to inherit the other.
    SHRUNK = shrunk { id: "replicas-shrunk", default: Warn, judges: [NodeGroup, PoolEntry], needs: [Class] }
}

fn shrunk(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some(scalable), Some(from)) = (&cx.object.scalable, cx.old_count()) else { return };
    if !cx.is_readable || !is_omitted(cx) {
        return;
    }
    let Some(to) = coming_count(cx, scalable, from).filter(|to| *to < from) else { return };
    let limits = &scalable.limits;
    let remedy = if limits.is_either_set() {
        format_args!("Set min and max sizes that include {from}, or scale down first.")
    } else {
        format_args!("Keep replicas: {from}, or set min and max sizes that include {from}.")
    };
    report.add(
        Observation::new(
            &scalable.replicas.path,
            &[scalable.default_replicas().unwrap_or_default(), limits.min.as_str(), limits.max.as_str()],
            format_args!("with replicas omitted, this shrinks the group from {from} to {to} and deletes machines."),
            remedy,
        )
        .resting_on(&[&limits.max.path])
        .unconfirmed_if(cx.has_failed_lookup && !scalable.is_complete && !limits.max.is_set),
    );
}

fn coming_count(cx: &Context<'_, '_>, scalable: &Scalable<'_>, running: i32) -> Option<i32> {
    let limits = &scalable.limits;
    let cluster_apis = cluster_api_default(limits, Some(running));
    if cx.object.group.is_some() {
        // A manifest that no fix touched has yet to pass Cluster API's webhook.
        return scalable.replicas.value.or(cluster_apis);
    }
    if !scalable.is_complete && limits.min.is_set != limits.max.is_set {
        return limits.max.count;
    }
    let gets_default = cx.applies(&replica_fixes::DEFAULT) && !will_stay_at_one(cx, scalable);
    let fixed = policy_default(cx, scalable).filter(|_| gets_default);
    fixed.map(|(count, _)| count).or(cluster_apis)
}
