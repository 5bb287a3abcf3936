//! Replica counts that will surprise someone.

use super::replica_fixes::{cluster_api_default, is_omitted};
use super::{Context, Report};
use crate::objects::limits::{Limits, Scalable, parse_count};
use crate::objects::replicas::{Author, Count};
use crate::text::Quoted;

pub(super) fn outside_limits(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    if let Some(group) = &cx.object.group {
        count_outside(&group.replicas, &group.scalable.limits, None, report);
    }
    if let Some(scale) = &cx.object.scale
        && let Some(limits) = &scale.limits
    {
        let scaled_from = cx.old.and_then(|old| old.scale.as_ref()?.replicas.value);
        count_outside(&scale.replicas, limits, scaled_from, report);
    }
}

fn count_outside(replicas: &Count<'_>, limits: &Limits<'_>, scaled_from: Option<i32>, report: &mut Report<'_>) {
    let (Some(count), Some(range)) = (replicas.value, limits.usable()) else { return };
    let is_on_its_way = |from| if count < range.min { from < count } else { from > count };
    if !range.contains(count) && !scaled_from.is_some_and(is_on_its_way) {
        report.fault(
            &replicas.path,
            &[&count.to_string(), limits.min.as_str(), limits.max.as_str()],
            format_args!("{count} is outside the autoscaler's limits, {range}, and it will not bring the group back."),
            format_args!("Scale the group to {}, or widen the limits.", range.clamp(count)),
        );
    }
}

pub(super) fn shrunk(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    if let (Some(group), Some(old)) = (&cx.object.group, cx.old_group())
        && cx.object.wrong_types.is_empty()
        && is_omitted(group, Some(old))
        && let Some(old_count) = old.replicas.value
        // A manifest that no fix touched has yet to pass Cluster API's webhook.
        && let Some(count) = group.replicas.value.or(cluster_api_default(&group.scalable.limits, Some(old_count)))
        && count < old_count
    {
        report_shrunk(&group.scalable, &group.replicas, old_count, count, report);
    }

    let Some(old) = cx.old.filter(|old| !old.topology.entries.is_empty()) else { return };
    let old_entries = old.topology.by_name();
    for entry in &cx.object.topology.entries {
        if let Some(replicas) = entry.replicas.as_ref().filter(|replicas| !replicas.is_set)
            && let Some(old_entry) = old_entries.get(&(entry.scalable.kind, entry.name))
            && let Some(old_count @ 2..) = old_entry.replicas.as_ref().and_then(|replicas| replicas.value)
            && !has_size_in_sight(&entry.scalable)
        {
            report_shrunk(&entry.scalable, replicas, old_count, 1, report);
        }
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

pub(super) fn overwritten(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    if let (Some(group), Some(old)) = (&cx.object.group, cx.old_group())
        && let (Some(count), Some(old_count)) = (group.replicas.value, old.replicas.value)
        && count != old_count
        && group.author == Author::Manifest
        && old.author != Author::Manifest
        && group.scalable.limits.usable().is_some_and(|range| range.min < range.max)
    {
        report.fault(
            &group.replicas.path,
            &[&count.to_string(), &old_count.to_string()],
            format_args!("{count} overwrites the running count of {old_count}, so each apply undoes the autoscaler."),
            format_args!("Remove replicas from the manifest."),
        );
    }
}

pub(super) fn pinned(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    for entry in &cx.object.topology.entries {
        let limits = &entry.scalable.limits;
        if let Some(Count { path, value: Some(count), .. }) = &entry.replicas
            && limits.is_either_set()
        {
            let is_inherited = |key| entry.scalable.annotations().is_inherited(key);
            let rest = if is_inherited(&cx.keys.min) || is_inherited(&cx.keys.max) {
                "; the limits come from the class"
            } else {
                ", or the min-size and max-size annotations"
            };
            report.fault(
                path,
                &[&count.to_string(), limits.min.as_str(), limits.max.as_str()],
                format_args!(
                    "{count} replicas are set beside autoscaler limits, so Cluster API and the autoscaler will fight."
                ),
                format_args!("Remove replicas{rest}."),
            );
        }
    }
}

pub(super) fn default_invalid(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    for scalable in cx.object.scalables() {
        let Some(text) = scalable.default_replicas() else { continue };
        let path = scalable.annotations().path_of(scalable.kind.default_replicas_key());
        let limits = &scalable.limits;
        match (parse_count(text), limits.usable()) {
            (None, _) => report.fault(
                &path,
                &[text],
                format_args!("{} is not a 32-bit integer of 0 or more, so it will be ignored.", Quoted(text)),
                format_args!("Write digits only, such as \"3\"."),
            ),
            (Some(count), Some(range)) if !range.contains(count) => report.fault(
                &path,
                &[text, limits.min.as_str(), limits.max.as_str()],
                format_args!("{} is outside the autoscaler's limits, so it will be ignored.", Quoted(text)),
                format_args!("Write a count from {range}."),
            ),
            _ => {}
        }
    }
}
