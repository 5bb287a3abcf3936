//! What `replicas-shrunk` finds under a freeze: any count that someone lowers.

use model::document::{Field, Keep, Path, WrongTypes};
use model::objects::Object;
use model::objects::replicas::Count;

use crate::rules::labels::syncing::KARPENTER_MEMBER;
use crate::rules::limits::sizes::{is_karpenters, is_scaled_by_update};
use crate::rules::{Context, Observation, Report};

/// It needs no limits on a group, and nobody else can use its account.
const POD_AUTOSCALER: &str = "system:serviceaccount:kube-system:horizontal-pod-autoscaler";

pub(super) fn lowered(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(old) = cx.old.filter(|_| cx.writer != POD_AUTOSCALER && !is_karpenters(cx)) else { return };
    if let Some(Count { path, value: Some(to), .. }) = cx.object.count().or(cx.object.static_count()) {
        of_group(cx, old, path, *to, report);
    }
    if let Some(((path, to), (_, from))) = control_plane_count(cx.object).zip(control_plane_count(old))
        && to < from
    {
        shrinks(&path, from, to, false, report);
    }
    if let Some((max, old_max)) = cloud_max(cx.object).zip(cloud_max(old))
        && max.1 < old_max.1
    {
        may_shrink(&max.0, max.1, "Keep it as it was.", report);
    }
}

/// After a lower min, or new limits, a scale down could not be told from the autoscaler's.
pub(super) fn opened_to_scaling(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some((old, (path, to))) = cx.old.zip(autoscaled_down_to(cx.object)) else { return };
    let old_min = autoscaled_down_to(old).map(|(_, min)| min);
    if old_min.into_iter().chain(old.written_count()).min().is_none_or(|kept| to < kept) {
        report.fault(
            &path,
            &[&to.to_string()],
            format_args!("this lets the group be scaled down to {to}, and a freeze refuses what may delete machines."),
            format_args!("Keep it as it was."),
        );
    }
}

fn autoscaled_down_to<'a>(object: &Object<'a>) -> Option<(Path<'a>, i32)> {
    let labels = object.scalable.as_ref().map(|group| &group.metadata.labels);
    if let Some(labels) = labels.filter(|labels| labels.contains(KARPENTER_MEMBER)) {
        return Some((labels.path_of(KARPENTER_MEMBER), 0));
    }
    let limits = object.limits().filter(|limits| limits.max.count > Some(0))?;
    Some((limits.min.path, limits.min.count.unwrap_or(0)))
}

fn of_group(cx: &Context<'_, '_>, old: &Object<'_>, path: &Path<'_>, to: i32, report: &mut Report<'_>) {
    let Some(from) = old.written_count() else {
        // The running count is not in sight, but it is no higher than max.
        let old_max = old.limits().and_then(|limits| limits.max.count);
        if old_max.is_none_or(|max| to < max) {
            may_shrink(path, to, "Leave replicas out.", report);
        }
        return;
    };
    let is_group_scaled = cx.object.scale.as_ref().is_some_and(|scale| !scale.is_of_node_pool);
    let group = cx.object.or_scaled_group().filter(|_| is_group_scaled);
    // A request to `/scale` does not tell a person from the autoscaler, which takes a missing min for 0.
    let autoscaled = group.or(Some(old).filter(|_| is_scaled_by_update(cx)));
    let limits = autoscaled.and_then(Object::limits).filter(|limits| limits.max.count > Some(0));
    let may_be_autoscalers = limits.is_some_and(|limits| to >= limits.min.count.unwrap_or(0));
    if to < from && !may_be_autoscalers {
        shrinks(path, from, to, is_group_scaled && group.is_none(), report);
    }
}

fn shrinks(path: &Path<'_>, from: i32, to: i32, is_unconfirmed: bool, report: &mut Report<'_>) {
    report.add(
        Observation::new(
            path,
            &[&to.to_string()],
            format_args!("this shrinks the group from {from} to {to}, and deletes machines during a freeze."),
            format_args!("Keep the count at {from}."),
        )
        .unconfirmed_if(is_unconfirmed),
    );
}

fn may_shrink(path: &Path<'_>, to: i32, remedy: &str, report: &mut Report<'_>) {
    let problem = format_args!("more than {to} machines may be running, and a freeze refuses what may delete them.");
    report.fault(path, &[&to.to_string()], problem, format_args!("{remedy}"));
}

/// That of a control plane, or of a topology's. Its webhook fills in 1.
fn control_plane_count<'a>(object: &Object<'a>) -> Option<(Path<'a>, i32)> {
    let (root, json) = object.source.filter(|_| !object.control_plane.is_empty())?;
    let unjudged = WrongTypes::default();
    let spec = Field::root(root, json, Keep::KnownFields, &unjudged).get("spec");
    let topology = spec.get("topology");
    let replicas = if topology.is_set() { topology.at(&["controlPlane", "replicas"]) } else { spec.get("replicas") };
    Some((replicas.path, replicas.int32().unwrap_or(1)))
}

/// A cloud ends the instances above its own pool's max.
fn cloud_max<'a>(object: &Object<'a>) -> Option<(Path<'a>, i32)> {
    let max = &object.own_pool.as_ref()?.limits.as_ref()?.max;
    Some((max.path, max.count?))
}
