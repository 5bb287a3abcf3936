//! Updates that delete machines without saying so.

use super::default_count::{cluster_api_default, is_omitted, policy_default, will_stay_at_one};
use super::fixes;
use crate::objects::pool_entry::MadeBy;
use crate::objects::scalable::Scalable;
use crate::rules::{Context, Observation, Report, rule};
use crate::text::{Quoted, counted};

rule! {
    /// An update deletes machines, and declares no lower count.
    ///
    /// Removing `replicas` from a manifest resets the group to its default, or cuts it to its max size. The topology
    /// controller passes a pool entry's omission on to its group, so an entry is judged by the count that its group
    /// will get. Cluster API keeps the count only between two limits, so an entry with one limit needs the other from
    /// its class. A count that `replicas.lowerToMax` lowers draws a warning too, and never a denial.
    SHRUNK = shrunk { id: "replicas-shrunk", default: Warn, judges: [NodeGroup, PoolEntry], needs: [InfrastructurePool] }
}

fn shrunk(cx: &Context<'_, '_>, report: &mut Report<'_>) {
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
            .unconfirmed_if(true),
        );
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

rule! {
    /// An update removes or renames a pool entry, which deletes its machines.
    ///
    /// Cluster API and Rancher know a pool entry by its name. When it is gone they delete its group, all at once, and
    /// a new name starts a new group. An entry with `replicas: 0` passes, so under `deny` a pool is removed in two
    /// steps: replace its limits with that count, then remove it. One that inherits its limits needs an override.
    POOL_REMOVED = pool_removed { id: "pool-removed", default: Warn, judges: [RemovedEntry] }
}

fn pool_removed(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some(entry), Some(old)) = (cx.old.and_then(|old| old.entry), cx.old_scalable()) else { return };
    if !cx.is_readable || entry.made_by == MadeBy::Nobody || old.replicas.value == Some(0) {
        return;
    }
    let lost =
        old.replicas.value.map_or("all its machines".to_owned(), |count| format!("its {}", counted(count, "machine")));
    report.fault(
        &entry.path.parent(),
        &[entry.name],
        format_args!("pool {} is removed or renamed, which deletes {lost}.", Quoted(entry.name)),
        format_args!("Keep the entry, or first set its replicas to 0."),
    );
}
