//! What a group's Nodes will have once they have joined, whatever the autoscaler has been told.

use model::nodes::start_up_taints::is_start_up_taint;
use model::nodes::synced::is_synced;
use model::nodes::template_labels::{TemplateLabels, template_labels};
use model::nodes::{Conventions, next_node};
use model::objects::Object;
use model::objects::keys::GroupKind;
use model::objects::kubelet::{Kubelet, ReachesNode};
use model::objects::marker::List;
use model::objects::node_pool::NodePool;
use model::syntax::kubelet::TaintReader;
use model::syntax::template;
use node_autoscaling_policy::Admitted;

use super::node_shape::NodeShape;
use crate::{Fact, Lookups};

pub(super) fn of_group(admitted: &Admitted<'_, '_>, lookups: &Lookups<'_>) -> NodeShape {
    let (group, conventions) = (admitted.written, admitted.conventions());
    let kubelets = next_node::sources(group, List::Labels, conventions);
    let is_partial = !kubelets.are_all_seen() || !group.is_complete() || !admitted.wrong_types.is_empty();

    let mut builder = ShapeBuilder { shape: NodeShape { is_partial, ..NodeShape::default() }, conventions, lookups };
    for kubelet in kubelets.found() {
        builder.add_kubelets_labels(kubelet);
        builder.add_kubelets_taints(kubelet);
    }
    // Cluster API overwrites what kubelet has registered, so the machine template goes on top.
    builder.add_templates_labels(group);
    builder.add_templates_taints(group);
    builder.shape
}

struct ShapeBuilder<'b, 's> {
    shape: NodeShape,
    conventions: &'b dyn Conventions,
    lookups: &'b Lookups<'s>,
}

impl ShapeBuilder<'_, '_> {
    fn add_kubelets_labels(&mut self, kubelet: &Kubelet<'_>) {
        for flag in kubelet.labels.iter().filter(|flag| flag.reaches_node != ReachesNode::No) {
            for (key, value) in flag.labels() {
                let value = match flag.reaches_node {
                    ReachesNode::Yes if flag.label_error(key, value).is_some() => Fact::Invalid,
                    ReachesNode::Yes => Fact::Known(value),
                    _ => Fact::Unknown,
                };
                self.shape.add_label(key, value, self.lookups.place(&flag.path));
            }
        }
    }

    fn add_kubelets_taints(&mut self, kubelet: &Kubelet<'_>) {
        let mut reader = TaintReader::default();
        let flags = kubelet.taints.last().into_iter().flatten().chain(&kubelet.later_taints);
        for flag in flags.filter(|flag| flag.reaches_node != ReachesNode::No) {
            for item in flag.taints() {
                match reader.read(item).filter(|_| flag.reaches_node == ReachesNode::Yes) {
                    Some(Ok(taint)) if is_start_up_taint(taint.key, self.conventions) => {}
                    Some(Ok(taint)) => self.shape.add_taint(taint, self.lookups.place(&flag.path)),
                    // It cannot be read, or it is not known to reach the Node.
                    Some(Err(_)) | None => self.shape.is_partial = true,
                }
            }
        }
    }

    fn add_templates_labels(&mut self, group: &Object<'_>) {
        let Some(labels) = group.machine_labels() else { return };
        let reach = template_labels(group);
        if matches!(reach, TemplateLabels::StayBehind(_)) {
            return;
        }
        for (key, value) in labels.iter() {
            // A placeholder may stand for a key that is synced.
            if is_synced(key, self.conventions) || template::is_templated(key) {
                let value =
                    if matches!(reach, TemplateLabels::ReachNodes) { Fact::Known(value) } else { Fact::Unknown };
                self.shape.add_label(key, value, self.lookups.place(&labels.path_of(key)));
            }
        }
    }

    fn add_templates_taints(&mut self, group: &Object<'_>) {
        let Some(scalable) = group.scalable.as_ref().filter(|it| it.kind != GroupKind::MachinePool) else { return };
        for listed in &scalable.taints {
            if listed.is_lasting && !is_start_up_taint(listed.taint.key, self.conventions) {
                self.shape.add_taint(listed.taint, self.lookups.place(&listed.path));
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
