//! Replica counts that will surprise someone.

use model::objects::Object;
use model::objects::limits::{Limits, parse_count};
use model::objects::pool_entry::MadeBy;
use model::objects::providers::GroupManager;
use model::objects::replicas::{Author, Count};
use model::objects::scalable::Scalable;
use model::text::Quoted;

use crate::rules::limits::infrastructure_pool::pool_limits;
use crate::rules::{Context, Observation, Report, rule};

rule! {
    /// A count lies outside the group's limits.
    ///
    /// The autoscaler raises a group to its min only under `--enforce-node-group-min-size`, and never cuts one down to
    /// its max. Under the `scale` policy this rule also judges `kubectl scale`, where a move toward the
    /// limits always passes.
    ///
    /// With lookups, a MachinePool's count is held to its infrastructure pool's own min and max too.
    OUTSIDE_LIMITS = outside_limits {
        id: "replicas-outside-limits",
        default: Warn,
        judges: [NodeGroup, PoolEntry, Scale],
        needs: [InfrastructurePool, ScaledGroup]
    }
}

fn outside_limits(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    // A MachineDeployment's old MachineSets keep its limits, and rest at 0. A topology's entry has `replicas-pinned`.
    if let Some(group) = cx.object.scalable.as_ref().filter(|_| !cx.object.is_copy && !is_in_topology(cx)) {
        count_outside(&group.replicas, &group.limits, None, report);
        count_outside_pool(cx, group, report);
    }
    if let Some(scale) = &cx.object.scale
        && let Some(limits) = cx.object.or_scaled_group().and_then(Object::limits)
    {
        count_outside(&scale.replicas, limits, cx.old.and_then(Object::written_count), report);
    }
}

fn is_in_topology(cx: &Context<'_, '_>) -> bool {
    cx.object.entry.is_some_and(|entry| matches!(entry.made_by, MadeBy::Topology | MadeBy::Nobody))
}

fn count_outside_pool(cx: &Context<'_, '_>, group: &Scalable<'_>, report: &mut Report<'_>) {
    // The provider then writes the cloud's count back.
    let Some((limits, range)) = pool_limits(cx.object).filter(|_| !group.is_managed_elsewhere()) else { return };
    if let Some(count) = group.replicas.value.filter(|count| !range.contains(*count))
        && let Some(consequence) = limits.provider_rules.and_then(|rules| rules.if_count_is_outside)
    {
        report.add(
            Observation::new(
                &group.replicas.path,
                &[&count.to_string(), limits.min.as_str(), limits.max.as_str()],
                format_args!("{count} is outside the infrastructure pool's limits, {range}, and {consequence}."),
                format_args!("Scale the group to {}, or widen those limits.", range.clamp(count)),
            )
            .past_bound(count, range.clamp(count))
            .resting_on(&[if count < range.min { &limits.min.path } else { &limits.max.path }]),
        );
    }
}

fn count_outside(replicas: &Count<'_>, limits: &Limits<'_>, scaled_from: Option<i32>, report: &mut Report<'_>) {
    let (Some(count), Some(range)) = (replicas.value, limits.usable()) else { return };
    let moves_toward_range = |from| if count < range.min { from < count } else { from > count };
    let consequence = if count < range.min {
        "without --enforce-node-group-min-size it will not raise the count"
    } else {
        "only idle Nodes will be removed"
    };
    if !range.contains(count) && !scaled_from.is_some_and(moves_toward_range) {
        report.add(
            Observation::new(
                &replicas.path,
                &[&count.to_string(), limits.min.as_str(), limits.max.as_str()],
                format_args!("{count} is outside the autoscaler's limits, {range}, and {consequence}."),
                format_args!("Scale the group to {}, or widen the limits.", range.clamp(count)),
            )
            .past_bound(count, range.clamp(count)),
        );
    }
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
        && scalable.limits.leave_room()
        // Such a manager passes on its own pool's count, and has no manifest.
        && GroupManager::of(cx.object).is_none()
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
    /// A manifest declares `replicas` beside limits, or as null.
    ///
    /// Each apply then sets the count back, and deletes the machines that the autoscaler added. A cluster sees that only
    /// as it happens, so this rule is for manifests only. Equal limits pass, and so does a dump of a live cluster.
    /// So does a Rancher pool with Rancher's own limits, beside which `quantity` is expected.
    ///
    /// A server-side apply, such as Flux's, owns a null too. The count that Cluster API fills in then looks declared,
    /// so the group gets no default. Without limits, each apply sets it back to 1.
    DECLARED = declared {
        id: "replicas-declared",
        default: Warn,
        judges: [NodeGroup, PoolEntry],
        is: FOR_MANIFESTS_ONLY
    }
}

fn declared(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(Scalable { limits, replicas, .. }) = cx.object.scalable.as_ref().filter(|_| !is_in_topology(cx)) else {
        return;
    };
    if cx.object.group.is_some_and(|group| group.has_null_count) {
        let reset = if limits.are_both_set() { "" } else { ", and each apply sets the count back to 1" };
        report.fault(
            &replicas.path,
            &[],
            format_args!("a server-side apply takes null for a declared count, so the group gets no default{reset}."),
            format_args!("Remove replicas from the manifest."),
        );
    }
    let is_undone = replicas.is_set && limits.leave_room() && limits.provider_rules.is_none() && !cx.is_dump;
    let Some(count) = replicas.value.filter(|_| is_undone) else { return };
    let remedy = match cx.object.entry {
        None => "Remove replicas from the manifest.",
        // Rancher needs the field in order to scale the pool.
        Some(_) => "Keep the field, and have your GitOps tool ignore changes to it.",
    };
    report.fault(
        &replicas.path,
        &[limits.min.as_str(), limits.max.as_str()],
        format_args!("each apply sets the count back to {count}, and undoes the autoscaler."),
        format_args!("{remedy}"),
    );
}

rule! {
    /// A pool entry has both `replicas` and limits.
    ///
    /// When a Cluster's pool entry has both `replicas` and a limit, the topology controller and the autoscaler each
    /// keep resetting the count. Cluster API refuses this for MachineDeployments only; this rule covers MachinePools
    /// too.
    /// Rancher's pools pass, as Rancher writes the autoscaler's count back to `quantity`.
    PINNED = pinned { id: "replicas-pinned", default: Deny, judges: [PoolEntry] }
}

fn pinned(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(Scalable { limits, replicas, .. }) = &cx.object.scalable else { return };
    let Some(count) = replicas.value.filter(|_| limits.is_either_set() && is_in_topology(cx)) else { return };
    let rest = if limits.min.path.is_inherited() || limits.max.path.is_inherited() {
        "; the limits come from the class"
    } else {
        ", or the min-size and max-size annotations"
    };
    report.add(
        Observation::new(
            &replicas.path,
            &[&count.to_string()],
            format_args!(
                "{count} replicas are set beside autoscaler limits, so Cluster API and the autoscaler will fight."
            ),
            format_args!("Remove replicas{rest}."),
        )
        .resting_on(&limits.paths()),
    );
}

rule! {
    /// A `default-replicas` annotation cannot be used.
    ///
    /// A `default-replicas` annotation that is not a count, or lies outside the limits, would be passed over in
    /// silence.
    DEFAULT_INVALID = default_invalid {
        id: "default-replicas-invalid",
        default: Deny,
        judges: [NodeGroup, PoolEntry]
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
            .past_bound(count, range.clamp(count))
        }),
        _ => {}
    }
}
