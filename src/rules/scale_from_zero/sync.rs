//! The `labels` and `taints` annotations, from which the autoscaler predicts a group's first Node.

use model::nodes::next_node::NextNode;
use model::objects::edit::Edit;
use model::objects::marker::{self, List, Marker, Record, UserWritten};
use model::objects::scalable::Scalable;

use crate::rules::{Context, Report, rule};

/// Kubernetes refuses an object with over 256 KiB of annotations, and a fix must not cause that.
pub(crate) const MAX_GENERATED_BYTES: usize = 16 * 1024;

rule! {
    /// Tells the autoscaler which labels and taints a group at 0 will have.
    ///
    /// At 0 replicas the autoscaler cannot see the labels and taints that a group's Nodes will have, so pods that
    /// select them stay Pending. For a group with usable limits and min 0, this rule writes them to the `labels` and
    /// `taints` capacity annotations and keeps them current. See [scaling from zero](scaling-from-zero.md).
    SYNC = sync { id: "scale-from-zero-sync", default: Fix, judges: [NodeGroup], needs: [BootstrapConfig, InfrastructurePool] }
}

fn sync(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(group) = &cx.object.scalable else { return };
    let annotations = group.annotations();
    let sent_marker = Marker::read(annotations);
    let qualifies = group.limits.scale_from_zero();
    if sent_marker.is_none() && !qualifies {
        return;
    }
    let managed_fields = cx.object.group.and_then(|group| group.managed_fields);
    let marker = sent_marker.as_ref().and_then(|marker| marker.without_copied(managed_fields));
    // A manifest that replaces the whole object carries no marker, but the stored object does.
    let old_marker = cx.old_scalable().and_then(|old| Marker::read(old.annotations()));
    let remembered = old_marker.as_ref().or(marker.as_ref());

    let written = UserWritten::new(annotations, marker.as_ref());
    let new_marker = Marker::new(|list| {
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

    if new_marker != sent_marker {
        let edit = Edit::Annotation(marker::KEY, new_marker.map(|marker| marker.to_json()));
        let problem = format_args!("this marker records which values the policy generated.");
        report.fix(&edit, &judged(group), problem, format_args!("Leave it to the policy."));
    }
}

fn predict(cx: &Context<'_, '_>, list: List, remembered: Option<&Marker>) -> Option<Record> {
    let next_node = NextNode::new(cx.object, list, cx.settings, remembered.and_then(|marker| marker.record(list)));
    let (looked_up, from_pool) = (next_node.from_config.to_annotation(), next_node.from_pool.to_annotation());
    let value = next_node.whole().to_annotation();
    (1..=MAX_GENERATED_BYTES).contains(&value.len()).then_some(Record { value, looked_up, from_pool })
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
