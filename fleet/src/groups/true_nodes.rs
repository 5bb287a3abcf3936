//! What a group's Nodes will have once they have joined, whatever the autoscaler has been told.

use model::nodes::start_up_taints::is_start_up_taint;
use model::nodes::synced::is_synced;
use model::nodes::template_labels::{TemplateLabels, template_labels};
use model::nodes::{Conventions, next_node};
use model::objects::keys::GroupKind;
use model::objects::kubelet::{Kubelet, ReachesNode};
use model::objects::marker::List;
use model::objects::node_pool::NodePool;
use model::objects::reference::Answer;
use model::syntax::kubelet::TaintReader;
use model::syntax::template;
use node_autoscaling_policy::Admitted;

use super::node_shape::NodeShape;
use crate::{Fact, Lookups};

pub(super) fn of_group(admitted: &Admitted<'_, '_>, lookups: &Lookups<'_>) -> NodeShape {
    let (object, conventions) = (admitted.written, admitted.conventions());
    let sources = next_node::sources(object, List::Labels, conventions);
    let is_any_unseen = sources.iter().any(|it| matches!(it, Answer::Missing | Answer::Failed))
        || sources.iter().all(|it| it.found().is_none());
    let is_partial = is_any_unseen || !object.is_complete() || !admitted.wrong_types.is_empty();
    let mut shape = NodeShape { is_partial, ..NodeShape::default() };
    for kubelet in sources.iter().filter_map(Answer::found) {
        add_kubelet(&mut shape, kubelet, conventions, lookups);
    }

    // Cluster API overwrites what kubelet registered, so the template goes on top.
    let reach = template_labels(object);
    if let Some(labels) = object.machine_labels().filter(|_| !matches!(reach, TemplateLabels::StayBehind(_))) {
        for (key, value) in labels.iter().filter(|(key, _)| is_synced(key, conventions) || template::is_templated(key))
        {
            let value = if matches!(reach, TemplateLabels::ReachNodes) { Fact::Known(value) } else { Fact::Unknown };
            shape.add_label(key, value, lookups.place(&labels.path_of(key)));
        }
    }
    let taints = object.scalable.iter().filter(|it| it.kind != GroupKind::MachinePool).flat_map(|it| &it.taints);
    for listed in taints.filter(|it| it.is_lasting && !is_start_up_taint(it.taint.key, conventions)) {
        shape.add_taint(listed.taint, lookups.place(&listed.path));
    }
    shape
}

fn add_kubelet(shape: &mut NodeShape, kubelet: &Kubelet<'_>, conventions: &dyn Conventions, lookups: &Lookups<'_>) {
    for flag in kubelet.labels.iter().filter(|flag| flag.reaches_node != ReachesNode::No) {
        for (key, value) in flag.labels() {
            let value = match flag.reaches_node {
                ReachesNode::Yes if flag.label_error(key, value).is_some() => Fact::Invalid,
                ReachesNode::Yes => Fact::Known(value),
                _ => Fact::Unknown,
            };
            shape.add_label(key, value, lookups.place(&flag.path));
        }
    }
    let mut reader = TaintReader::default();
    let flags = kubelet.taints.last().into_iter().flatten().chain(&kubelet.later_taints);
    for flag in flags.filter(|flag| flag.reaches_node != ReachesNode::No) {
        for item in flag.taints() {
            match reader.read(item).filter(|_| flag.reaches_node == ReachesNode::Yes) {
                Some(Ok(taint)) if is_start_up_taint(taint.key, conventions) => {}
                Some(Ok(taint)) => shape.add_taint(taint, lookups.place(&flag.path)),
                _ => shape.is_partial = true,
            }
        }
    }
}

/// Only what every Node of the pool has. Its requirements leave the rest to Karpenter.
pub(super) fn of_node_pool(pool: &NodePool<'_>, lookups: &Lookups<'_>) -> NodeShape {
    let (mut shape, labels) = (NodeShape::default(), &pool.template.labels);
    for (key, value) in labels.iter() {
        shape.add_label(key, Fact::Known(value), lookups.place(&labels.path_of(key)));
    }
    for listed in &pool.taints {
        shape.add_taint(listed.taint, lookups.place(&listed.path));
    }
    shape
}
