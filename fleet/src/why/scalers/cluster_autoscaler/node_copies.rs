//! The next Node of a group that has some. The autoscaler copies one of them, and it may be any.

use model::syntax::quantity::Quantity;

use super::node_template::{NodeTemplate, TemplateGroup};
use crate::scheduling::{HOSTNAME, LabelValue};
use crate::why::filters::NodeLabels;
use crate::why::obstacles::Obstacles;
use crate::why::reasons::GroupReason;
use crate::why::scalers::supply::{Estimate, NewNode};
use crate::why::waiting::WaitingPod;
use crate::why::workload_cluster::RunningNode;

/// A Node is compared with only so many of those before it, which keeps a large group quick.
const MAX_COMPARED: usize = 16;

pub(in crate::why::scalers) struct NodeCopies<'c> {
    group: TemplateGroup<'c>,
    /// One for each kind of Node that the group has.
    copies: Vec<NodeTemplate<'c>>,
}

impl<'c> NodeCopies<'c> {
    /// `nodes` are the positions of the group's.
    pub(in crate::why::scalers) fn of(group: TemplateGroup<'c>, nodes: &[usize]) -> Self {
        let may_be_copied = |it: &&RunningNode<'_>| !it.node.is_unready() && !it.node.spec.unschedulable;
        let mut originals: Vec<&RunningNode<'_>> = Vec::new();
        for running in nodes.iter().map(|at| &group.cluster.nodes[*at]).filter(may_be_copied) {
            if !originals.iter().rev().take(MAX_COMPARED).any(|earlier| are_alike(earlier, running)) {
                originals.push(running);
            }
        }
        Self { group, copies: originals.into_iter().map(|running| NodeTemplate::copy_of(running, group)).collect() }
    }

    pub(in crate::why::scalers) fn is_empty(&self) -> bool {
        self.copies.is_empty()
    }

    /// The least that the next Node adds to the cluster's capacity.
    pub(in crate::why::scalers) fn least_capacity(&self, resource: &str) -> Option<Quantity> {
        let originals = self.copies.iter().filter_map(NodeTemplate::original);
        originals.map(|running| running.node.status.capacity.of(resource)).min()
    }

    /// The first copy that does not surely take the pod speaks for all, and is certain only if all agree.
    pub(in crate::why::scalers) fn obstacles(&'c self, waiting: &'c WaitingPod<'c>) -> Obstacles<'c> {
        let fit = |copy: &'c NodeTemplate<'c>| waiting.filters.fit(&copy.info());
        let Some(refusing) = self.copies.iter().find(|copy| !fit(copy).passes()) else { return Obstacles::default() };
        let mut obstacles = refusing.obstacles(waiting);
        if obstacles.has_certain() && !self.copies.iter().all(|copy| fit(copy).fails()) {
            obstacles.cast_doubt(self.group.doubt(GroupReason::NodesDiffer));
        }
        obstacles
    }

    /// `None` if there is no copy.
    pub(in crate::why::scalers) fn next_node(
        &'c self,
        waiting: &WaitingPod<'_>,
        estimate: Estimate,
        headroom: usize,
    ) -> Option<NewNode<'c>> {
        let rooms = self.copies.iter().map(|copy| estimate.room_on(copy.info(), waiting));
        let room = if estimate == Estimate::Least { rooms.min() } else { rooms.max() }?;
        let sizes = self.copies.iter().filter_map(|copy| copy.info().resources).collect();
        Some(NewNode { labels: self, sizes, room, headroom })
    }
}

/// A label is known where all copies agree on it.
impl NodeLabels for NodeCopies<'_> {
    fn label(&self, key: &str) -> LabelValue<'_> {
        let values = self.copies.iter().map(|copy| copy.label(key));
        values.reduce(|a, b| if a == b { a } else { LabelValue::Unknown }).unwrap_or(LabelValue::Unknown)
    }
}

/// Whether copies of the two would take the same pods.
fn are_alike(a: &RunningNode<'_>, b: &RunningNode<'_>) -> bool {
    a.node.spec.taints == b.node.spec.taints
        && a.node.status.allocatable == b.node.status.allocatable
        && a.used_by_daemons == b.used_by_daemons
        && copied_labels(a).eq(copied_labels(b))
}

fn copied_labels<'c>(running: &RunningNode<'c>) -> impl Iterator<Item = (&'c String, &'c String)> {
    running.node.metadata.labels.iter().filter(|(key, _)| *key != HOSTNAME)
}
