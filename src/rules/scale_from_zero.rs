//! The `labels` and `taints` annotations, from which the autoscaler predicts a group's first Node.

use super::prediction::Items;
use super::{Context, Report};
use crate::objects::edit::Edit;
use crate::objects::marker::{self, List, Marker, Record, UserWritten};
use crate::objects::node_group::{Bootstrap, NodeGroup};
use crate::text::Quoted;

/// Kubernetes refuses an object with over 256 KiB of annotations, and a fix must not cause that.
const MAX_GENERATED_BYTES: usize = 16 * 1024;

pub(super) fn sync(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(group) = &cx.object.group else { return };
    let annotations = group.scalable.annotations();
    let marker = Marker::read(annotations);
    let qualifies = group.scalable.limits.scale_from_zero();
    if marker.is_none() && !qualifies {
        return;
    }
    // A manifest that replaces the whole object carries no marker, but the stored object does.
    let old_marker = cx.old_group().and_then(|old| Marker::read(old.scalable.annotations()));
    let remembered = old_marker.as_ref().or(marker.as_ref());

    let written = UserWritten::new(annotations, marker.as_ref());
    let records = List::BOTH.map(|list| {
        if written.contains(list.key()) {
            // The record stays, so that its looked-up entries return if the user's value goes.
            return marker.as_ref().filter(|_| qualifies)?.record(list).cloned();
        }
        let record = qualifies.then(|| predict(cx, group, list, remembered)).flatten();
        let value = record.as_ref().map(|record| record.value.as_str());
        if value != annotations.get(list.key()) {
            report_value(group, list, value, report);
        }
        record
    });

    let new_marker = Marker::new(records);
    if new_marker != marker {
        let edit = Edit::Annotation(marker::KEY, new_marker.map(|marker| marker.to_json()));
        let problem = format_args!("this marker records which values the policy generated.");
        report.fix(&edit, &judged(group), problem, format_args!("Leave it to the policy."));
    }
}

fn predict(cx: &Context<'_, '_>, group: &NodeGroup<'_>, list: List, remembered: Option<&Marker>) -> Option<Record> {
    let looked_up = looked_up(cx, group, list, remembered.and_then(|marker| marker.record(list)));
    let looked_up_text = looked_up.to_annotation();
    let value = looked_up.overlaid_with(Items::of_template(list, group, cx.settings)).to_annotation();
    (1..=MAX_GENERATED_BYTES).contains(&value.len()).then_some(Record { value, looked_up: looked_up_text })
}

fn looked_up<'g>(
    cx: &Context<'_, '_>,
    group: &'g NodeGroup<'_>,
    list: List,
    remembered: Option<&'g Record>,
) -> Items<'g> {
    let is_wanted = list == List::Labels || cx.settings.scale_from_zero.bootstrap_taints;
    match (&group.bootstrap, remembered) {
        (Bootstrap::Joining(kubelet), _) if is_wanted => Items::of_kubelet(list, kubelet, cx.settings),
        (Bootstrap::Unavailable, Some(record)) if is_wanted => {
            Items::of_annotation(list, &record.looked_up, cx.settings)
        }
        _ => Items::default(),
    }
}

fn report_value(group: &NodeGroup<'_>, list: List, value: Option<&str>, report: &mut Report<'_>) {
    let edit = Edit::Annotation(list.key(), value.map(str::to_owned));
    match value {
        Some(value) => report.fix(
            &edit,
            &judged(group),
            format_args!("the autoscaler needs this to predict this group's Nodes at 0 replicas."),
            // Whole and unescaped: it holds only valid labels and taints.
            format_args!("Set it to \"{value}\"."),
        ),
        None => report.fix(
            &edit,
            &judged(group),
            format_args!("the policy generated this value, and it no longer applies."),
            format_args!("Remove it."),
        ),
    }
}

fn judged<'g>(group: &'g NodeGroup<'_>) -> [&'g str; 2] {
    [group.scalable.limits.min.as_str(), group.scalable.limits.max.as_str()]
}

pub(super) fn stale(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(group) = cx.object.group.as_ref().filter(|group| group.scalable.limits.scale_from_zero()) else { return };
    let annotations = group.scalable.annotations();
    let written = UserWritten::read(annotations);
    for list in List::BOTH {
        let carried = looked_up(cx, group, list, None).overlaid_with(Items::of_template(list, group, cx.settings));
        let path = annotations.path_of(list.key());
        let is_written = written.contains(list.key());
        if !is_written && carried.to_annotation().len() > MAX_GENERATED_BYTES {
            report.fault(
                &path,
                &[],
                format_args!(
                    "the list would be over {} KiB and is not generated, so the autoscaler mispredicts the Nodes.",
                    MAX_GENERATED_BYTES >> 10
                ),
                format_args!("Write it yourself, with the entries that pods select."),
            );
        }
        let Some(text) = annotations.get(list.key()).filter(|_| is_written) else { continue };
        for (item, instead) in carried.missing_from(&Items::of_annotation(list, text, cx.settings)) {
            let verb = if instead.is_some() { "contradicts" } else { "omits" };
            report.fault(
                &path,
                &[item, instead.unwrap_or_default()],
                format_args!("the list {verb} {}, so the autoscaler mispredicts the Nodes.", Quoted(item)),
                format_args!("List that entry, or remove the annotation to have it generated."),
            );
        }
    }
}
