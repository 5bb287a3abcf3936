//! The `labels` and `taints` annotations, from which the autoscaler predicts a group's first Node.

use super::prediction::Items;
use super::{Context, Report, rule};
use crate::objects::edit::Edit;
use crate::objects::marker::{self, List, Marker, Record, UserWritten};
use crate::objects::reference::Answer;
use crate::objects::scalable::Scalable;
use crate::syntax::template;
use crate::text::Quoted;

/// Kubernetes refuses an object with over 256 KiB of annotations, and a fix must not cause that.
const MAX_GENERATED_BYTES: usize = 16 * 1024;

rule! {
    /// Tells the autoscaler which labels and taints a group at 0 will have.
    ///
    /// At 0 replicas the autoscaler cannot see the labels and taints that a group's Nodes will have, so pods that
    /// select them stay Pending. For a group with usable limits and min 0, this rule writes them to the `labels` and
    /// `taints` capacity annotations and keeps them current. See [scaling from zero](scaling-from-zero.md).
    SYNC = sync { id: "scale-from-zero-sync", default: Fix, judges: [NodeGroup], needs: [BootstrapConfig] }
}

fn sync(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(group) = &cx.object.scalable else { return };
    let annotations = group.annotations();
    let marker = Marker::read(annotations);
    let qualifies = group.limits.scale_from_zero();
    if marker.is_none() && !qualifies {
        return;
    }
    // A manifest that replaces the whole object carries no marker, but the stored object does.
    let old_marker = cx.old_scalable().and_then(|old| Marker::read(old.annotations()));
    let remembered = old_marker.as_ref().or(marker.as_ref());

    let written = UserWritten::new(annotations, marker.as_ref());
    let records = List::BOTH.map(|list| {
        if written.contains(list.key()) {
            // The record stays, so that its looked-up entries return if the user's value goes.
            return marker.as_ref().filter(|_| qualifies)?.record(list).cloned();
        }
        let record = qualifies.then(|| predict(cx, list, remembered)).flatten();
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

fn predict(cx: &Context<'_, '_>, list: List, remembered: Option<&Marker>) -> Option<Record> {
    let looked_up = looked_up(cx, list, remembered.and_then(|marker| marker.record(list)));
    let looked_up_text = looked_up.to_annotation();
    let value = looked_up.overlaid_with(Items::of_template(list, cx.object, cx.settings)).to_annotation();
    (1..=MAX_GENERATED_BYTES).contains(&value.len()).then_some(Record { value, looked_up: looked_up_text })
}

fn looked_up<'g>(cx: &Context<'g, '_>, list: List, remembered: Option<&'g Record>) -> Items<'g> {
    let is_wanted = list == List::Labels || cx.settings.scale_from_zero.bootstrap_taints;
    match (cx.object.group.as_ref().map(|group| &group.bootstrap), remembered) {
        (Some(Answer::Found(kubelet)), _) if is_wanted => Items::of_kubelet(list, kubelet, cx.settings),
        (Some(Answer::Missing | Answer::Failed), Some(record)) if is_wanted => {
            Items::of_annotation(list, &record.looked_up, cx.settings)
        }
        _ => Items::default(),
    }
}

fn report_value(group: &Scalable<'_>, list: List, value: Option<&str>, report: &mut Report<'_>) {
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

fn judged<'g>(group: &'g Scalable<'_>) -> [&'g str; 2] {
    [group.limits.min.as_str(), group.limits.max.as_str()]
}

rule! {
    /// A prediction differs from what the group's Nodes will have.
    ///
    /// A `labels` or `taints` annotation that you wrote is never rewritten, so it can fall behind the machine template.
    /// On a group with min 0, this rule finds each entry that it omits or contradicts. Extra entries are fine.
    STALE = stale { id: "scale-from-zero-stale", default: Warn, judges: [NodeGroup], needs: [BootstrapConfig] }
}

fn stale(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(group) = cx.object.scalable.as_ref().filter(|group| group.limits.scale_from_zero()) else { return };
    let annotations = group.annotations();
    let written = UserWritten::read(annotations);
    for list in List::BOTH {
        let carried = looked_up(cx, list, None).overlaid_with(Items::of_template(list, cx.object, cx.settings));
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
        // The placeholder may hold the entry that seems to be missing.
        if cx.is_manifest && template::is_templated(text) {
            continue;
        }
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
