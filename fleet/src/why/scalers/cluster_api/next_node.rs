//! Which template Node cluster-autoscaler goes by for a group, and whether that takes a pod.

use model::syntax::quantity::Quantity;

use super::group::ClusterApiGroup;
use super::node_template::NodeTemplate;
use super::scale_from_zero::{FirstNode, ScaleFromZero};
use super::template_at_zero::TemplateAtZero;
use crate::scheduling::HOSTNAME;
use crate::why::obstacles::{Obstacle, Obstacles};
use crate::why::reasons::{GroupReason, WhenEmpty};
use crate::why::waiting::WaitingPod;
use crate::why::workload_cluster::RunningNode;

/// A Node is compared with only so many of those before it, which keeps a large group quick.
const MAX_COMPARED: usize = 16;

/// All that a group's next Node may be.
pub(super) struct NextNodes<'c> {
    group: ClusterApiGroup<'c>,
    /// Whether the autoscaler may scale the group. If not, what it expects at 0 is beside the point.
    is_scaled: bool,
    /// One for each kind of Node that the group has. The autoscaler may copy any of them.
    copies: Vec<NodeTemplate<'c>>,
    /// What counts where there is none to copy.
    declared: FirstNode<'c>,
}

impl<'c> NextNodes<'c> {
    pub(super) fn new(group: ClusterApiGroup<'c>, is_scaled: bool) -> Self {
        let may_be_copied = |it: &&RunningNode<'_>| !it.node.is_unready() && !it.node.spec.unschedulable;
        let mut originals: Vec<&RunningNode<'_>> = Vec::new();
        for running in group.cluster.nodes_of(group.cluster_group).filter(may_be_copied) {
            if !originals.iter().rev().take(MAX_COMPARED).any(|earlier| are_alike(earlier, running)) {
                originals.push(running);
            }
        }
        Self {
            group,
            is_scaled,
            copies: originals.into_iter().map(|running| NodeTemplate::copy_of(running, group)).collect(),
            declared: FirstNode { expected: TemplateAtZero::new(group), real: NodeTemplate::declared_by(group) },
        }
    }

    /// The least that the next Node adds to the cluster's capacity.
    pub(super) fn least_capacity(&self, resource: &str) -> Quantity {
        let originals = self.copies.iter().filter_map(NodeTemplate::original);
        let least = originals.map(|running| running.node.status.capacity.of(resource)).min();
        least.unwrap_or_else(|| self.declared.expected.capacity.of(resource))
    }

    /// Why the next Node does not take the pod.
    pub(super) fn obstacles<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Obstacles<'a> {
        if !self.copies.is_empty() {
            self.on_copies(waiting)
        } else if self.is_scaled && self.group.cluster_group.count == Some(0) {
            self.when_empty(waiting, WhenEmpty::Now)
        } else {
            self.on_declared(waiting)
        }
    }

    /// The first copy that does not surely take the pod speaks for all, and is certain only if all agree.
    fn on_copies<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Obstacles<'a> {
        let fit = |copy: &'a NodeTemplate<'a>| waiting.filters.fit(&copy.info());
        let Some(refusing) = self.copies.iter().find(|copy| !fit(copy).passes()) else { return Obstacles::default() };
        let mut obstacles = refusing.obstacles(waiting);
        if obstacles.has_certain() && !self.copies.iter().all(|copy| fit(copy).fails()) {
            obstacles.cast_doubt(self.group.doubt(GroupReason::NodesDiffer));
        }
        obstacles
    }

    /// For a group that is not known to be empty, and of which the input has no Node to copy.
    fn on_declared<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Obstacles<'a> {
        let mut obstacles = self.declared.real.obstacles(waiting);
        if !self.group.cluster_group.nodes.is_empty() {
            obstacles.cast_doubt(self.group.doubt(GroupReason::NoNodeToCopy));
        } else if self.is_scaled && !obstacles.has_certain() && self.group.details.min.count() == Some(0) {
            let once_empty = self.when_empty(waiting, WhenEmpty::Later).certain;
            if self.group.cluster.shows_nodes() {
                // The dump has none of its Nodes, so it may have shrunk to 0 already.
                obstacles.extend(once_empty.into_iter().map(Obstacle::only_possible));
            } else {
                obstacles.remarks.extend(once_empty);
            }
        }
        obstacles
    }

    fn when_empty<'a>(&'a self, waiting: &'a WaitingPod<'a>, when: WhenEmpty) -> Obstacles<'a> {
        ScaleFromZero { group: self.group, node: &self.declared, waiting, when }.obstacles()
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
