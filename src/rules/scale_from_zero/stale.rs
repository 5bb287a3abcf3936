//! Predictions that the policy cannot keep true.

use std::collections::HashSet;

use model::document::Path;
use model::nodes::items::Items;
use model::nodes::next_node::{self, NextNode};
use model::nodes::synced::is_synced;
use model::nodes::template_labels::{TemplateLabels, template_labels};
use model::objects::kubelet::ReachesNode;
use model::objects::marker::{List, Marker, UserWritten};
use model::syntax::{kubelet, template};
use model::text::Quoted;

use super::sync::MAX_GENERATED_BYTES;
use crate::rules::{Context, Report, rule};

rule! {
    /// A prediction differs from what the group's Nodes will have.
    ///
    /// A `labels` or `taints` annotation that you wrote is never rewritten, so it can fall behind the machine template.
    /// On a group with min 0, this rule finds each entry that it omits or contradicts. Extra entries are fine, unless
    /// lookups show that one rests on a label which stays on the Machine: the autoscaler then starts Nodes that the pod
    /// cannot use.
    STALE = stale {
        id: "scale-from-zero-stale",
        default: Warn,
        judges: [NodeGroup],
        needs: [BootstrapConfig, InfrastructurePool]
    }
}

fn stale(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(group) = cx.object.scalable.as_ref().filter(|group| group.limits.scale_from_zero()) else { return };
    let annotations = group.annotations();
    let marker = Marker::read(annotations);
    let written = UserWritten::new(annotations, marker.as_ref());
    for list in List::BOTH {
        let carried = NextNode::new(cx.object, list, cx.settings, None).whole();
        let path = annotations.path_of(list.key());
        match annotations.get(list.key()).filter(|_| written.contains(list.key())) {
            // The placeholder may hold the entry that seems to be missing.
            Some(text) if cx.is_manifest && template::is_templated(text) => {}
            Some(text) => {
                let written = Items::of_annotation(list, text, cx.settings);
                behind_the_group(&path, &carried, &written, report);
                if list == List::Labels {
                    only_on_machines(cx, &path, &written, report);
                }
            }
            None if carried.to_annotation().len() > MAX_GENERATED_BYTES => report.fault(
                &path,
                &[],
                format_args!(
                    "the list would be over {} KiB and is not generated, so the autoscaler mispredicts the Nodes.",
                    MAX_GENERATED_BYTES >> 10
                ),
                format_args!("Write it yourself, with the entries that pods select."),
            ),
            None => kept_from_before(cx, &path, list, marker.as_ref(), report),
        }
    }
}

fn behind_the_group(path: &Path<'_>, carried: &Items<'_>, written: &Items<'_>, report: &mut Report<'_>) {
    for (item, instead) in carried.missing_from(written) {
        let verb = if instead.is_some() { "contradicts" } else { "omits" };
        report.fault(
            path,
            &[item, instead.unwrap_or_default()],
            format_args!("the list {verb} {}, so the autoscaler mispredicts the Nodes.", Quoted(item)),
            format_args!("List that entry, or remove the annotation to have it generated."),
        );
    }
}

/// Says nothing unless every other way to the Node has been seen.
fn only_on_machines(cx: &Context<'_, '_>, path: &Path<'_>, written: &Items<'_>, report: &mut Report<'_>) {
    let sources = next_node::sources(cx.object, List::Labels, cx.settings);
    let flags = sources.found().flat_map(|kubelet| &kubelet.labels);
    let keys: HashSet<_> =
        flags.filter(|it| it.reaches_node != ReachesNode::No).flat_map(|it| it.labels().into_keys()).collect();
    let is_all_seen = sources.are_all_seen() && !keys.iter().any(|key| template::is_templated(key));
    let Some(labels) = cx.object.machine_labels().filter(|_| is_all_seen) else { return };
    let has_no_way = matches!(template_labels(cx.object), TemplateLabels::StayBehind(_));
    for (key, item) in written.iter().filter(|(key, _)| labels.contains(key) && !keys.contains(key)) {
        // Kubelet and the cloud set the well-known labels by themselves.
        if (has_no_way || !is_synced(key, cx.settings)) && !kubelet::may_set_reserved(key) {
            report.fault(
                path,
                &[item],
                format_args!("{} is only on the Machine, so the autoscaler starts Nodes that lack it.", Quoted(item)),
                format_args!("Give that label to kubelet too, or take it off this list."),
            );
        }
    }
}

/// For a pool of unknown kind the policy keeps what it once generated, even when the template has moved on.
fn kept_from_before(
    cx: &Context<'_, '_>,
    path: &Path<'_>,
    list: List,
    marker: Option<&Marker>,
    report: &mut Report<'_>,
) {
    if !matches!(template_labels(cx.object), TemplateLabels::Unknown) {
        return;
    }
    let kept = NextNode::new(cx.object, list, cx.settings, marker.and_then(|marker| marker.record(list))).from_template;
    for (item, _) in kept.missing_from(&next_node::on_template(cx.object, list, cx.settings)) {
        report.fault(
            path,
            &[item],
            format_args!(
                "the list keeps {}, which the template no longer has, so the autoscaler may mispredict the Nodes.",
                Quoted(item)
            ),
            format_args!("Write this annotation yourself, with what the pool's Nodes have."),
        );
    }
}
