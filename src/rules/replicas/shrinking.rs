//! Updates that delete machines without saying so.

use model::objects::scalable::Scalable;
use model::text::counted;

use super::default_count::{cluster_api_default, is_omitted, policy_default, will_stay_at_one};
use super::{fixes, frozen_counts};
use crate::rules::{Context, Observation, Report, rule};

rule! {
    /// An update deletes machines, and declares no lower count.
    ///
    /// Removing `replicas` from a manifest resets the group to its default, or cuts it to its max size. The topology
    /// controller passes a pool entry's omission on to its group, so an entry is judged by the count that its group
    /// will get. Cluster API keeps the count only between two limits, so an entry with one limit needs the other from
    /// its class. A count that `replicas.lowerToMax` lowers draws a warning too, and never a denial.
    ///
    /// Under a [freeze](plan.md#freezing-production) it also finds a count that is lowered on purpose: that of a group, a
    /// control plane or a static NodePool, and the max of a cloud's own pool. A scale within a group's limits passes, as
    /// it may be the autoscaler's, so a lower min does not.
    SHRUNK = shrunk {
        id: "replicas-shrunk",
        default: Warn,
        judges: [NodeGroup, PoolEntry, Scale, Cluster, ControlPlane, InfrastructurePool, NodePool],
        needs: [InfrastructurePool, ScaledGroup]
    }
}

fn shrunk(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    if cx.settings.is_frozen {
        frozen_counts::opened_to_scaling(cx, report);
        if !is_omitted(cx) {
            frozen_counts::lowered(cx, report);
        }
    }
    let (Some(scalable), Some(from)) = (&cx.object.scalable, cx.old_count()) else { return };
    if !cx.is_readable {
        return;
    } else if !is_omitted(cx) {
        return lowered_to_max(cx, scalable, report);
    } else if let Some((limit, to)) = limit_left_to_class(cx, scalable, from) {
        return report.add(
            Observation::new(
                &scalable.replicas.path,
                &[scalable.limits.min.as_str(), scalable.limits.max.as_str()],
                format_args!(
                    "with replicas omitted, this shrinks the group from {from} to {to}, unless its class has a {limit}."
                ),
                format_args!("Give the entry a {limit} size too."),
            )
            .unconfirmed_if(!cx.settings.is_frozen),
        );
    }
    let Some(to) = coming_count(cx, scalable, from).filter(|to| *to < from) else { return };
    let limits = &scalable.limits;
    let or_shrink = if cx.settings.is_frozen { "" } else { ", or scale down first" };
    let remedy = if limits.is_either_set() {
        format_args!("Set min and max sizes that include {from}{or_shrink}.")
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
        .unconfirmed_if(cx.has_failed_lookup && !scalable.is_complete && !limits.max.is_set && !cx.settings.is_frozen),
    );
}

fn coming_count(cx: &Context<'_, '_>, scalable: &Scalable<'_>, running: i32) -> Option<i32> {
    let limits = &scalable.limits;
    if cx.object.group.is_some() {
        // A manifest that no fix touched has yet to pass Cluster API's webhook.
        return scalable.replicas.value.or(cluster_api_default(limits, Some(running)));
    }
    if !scalable.is_complete && limits.min.is_set != limits.max.is_set {
        return limits.max.count;
    }
    count_of_entry(cx, scalable, running)
}

fn count_of_entry(cx: &Context<'_, '_>, scalable: &Scalable<'_>, running: i32) -> Option<i32> {
    let gets_default = cx.applies(fixes::DEFAULT.id) && !will_stay_at_one(cx, scalable);
    let fixed = policy_default(cx, scalable).filter(|_| gets_default);
    fixed.map(|(count, _)| count).or(cluster_api_default(&scalable.limits, Some(running)))
}

/// The limit that only a class which is out of sight can supply, and the lower count that the group gets without it.
fn limit_left_to_class(cx: &Context<'_, '_>, entry: &Scalable<'_>, running: i32) -> Option<(&'static str, i32)> {
    let (min, max) = (&entry.limits.min, &entry.limits.max);
    let limit = match (min.count, max.count) {
        _ if entry.is_complete => return None,
        (_, Some(max)) if !min.is_set && max >= running => "min",
        // With a higher min and no max, `limits-invalid` stops the topology controller before any machine goes.
        (Some(0), _) if !max.is_set => "max",
        _ => return None,
    };
    Some((limit, count_of_entry(cx, entry, running).filter(|count| *count < running)?))
}

/// The settings asked for this, so it is never refused.
fn lowered_to_max(cx: &Context<'_, '_>, group: &Scalable<'_>, report: &mut Report<'_>) {
    let sent = cx.object.group.and_then(|group| group.sent_replicas);
    let Some((from, to)) = sent.zip(group.replicas.value).filter(|(from, to)| to < from) else { return };
    report.add(
        Observation::new(
            &group.limits.max.path,
            &[group.limits.max.as_str()],
            format_args!(
                "replicas.lowerToMax shrinks the group from {from} to {to}, and deletes {}.",
                counted(from - to, "machine")
            ),
            format_args!("If that is not meant, raise max again and scale up."),
        )
        .only_a_warning(),
    );
}
