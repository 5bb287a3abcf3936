//! A Node, with its group and its pods.

use std::collections::HashMap;

use model::syntax::quantity::Quantity;

use super::cluster_name::ClusterName;
use super::membership::{GroupFinder, Membership};
use crate::cluster::{ClusterState, Node, Pod};
use crate::scheduling::Resources;
use crate::why::reasons::Assumption;
use crate::{DetailedGroup, Place};

pub(crate) struct RunningNode<'c> {
    /// Among the cluster's Nodes.
    pub position: usize,
    pub node: &'c Node,
    pub membership: Membership<'c>,
    /// Whether an autoscaler, or someone else, has begun to remove it.
    pub is_leaving: bool,
    /// Without those that have finished.
    pub pods: Vec<&'c Pod>,
    /// What its pods request.
    pub used: Resources,
    /// What those of its pods request that every Node like it runs.
    pub used_by_daemons: Resources,
}

impl<'c> RunningNode<'c> {
    pub(crate) fn name(&self) -> &'c str {
        self.node.name()
    }

    pub(crate) fn place(&self, pointer: &str) -> Place {
        Place::new(self.node.object, pointer)
    }

    /// How much of a resource no pod has requested.
    pub(crate) fn left_of(&self, resource: &str) -> Quantity {
        (self.node.status.allocatable.of(resource) - self.used.of(resource)).max(Quantity::ZERO)
    }

    /// What some of its pods request.
    pub(crate) fn used_by(&self, is_counted: impl Fn(&Pod) -> bool) -> Resources {
        requests_of(&self.pods, is_counted)
    }
}

/// The Nodes that may be in the Cluster.
pub(super) fn all<'c>(
    state: &'c ClusterState,
    groups: &[&'c DetailedGroup<'_>],
    cluster: Option<ClusterName<'_>>,
    assumptions: &mut Vec<Assumption<'_>>,
) -> Vec<RunningNode<'c>> {
    let mut pods_by_node = HashMap::<&str, Vec<&Pod>>::new();
    for pod in state.pods.values().filter(|pod| !pod.has_finished) {
        pods_by_node.entry(&pod.node).or_default().push(pod);
    }
    let is_on_every_node = |pod: &Pod| (pod.is_daemon() || pod.is_mirror()) && !pod.metadata.is_being_deleted();
    let mut finder = GroupFinder::new(state, groups);
    let mut nodes = Vec::new();
    for node in state.nodes.values().filter(|node| cluster.is_none_or(|cluster| cluster.may_have(node))) {
        let pods = pods_by_node.remove(node.name()).unwrap_or_default();
        nodes.push(RunningNode {
            position: nodes.len(),
            node,
            membership: finder.membership(node),
            is_leaving: node.is_leaving(),
            used: requests_of(&pods, |_| true),
            used_by_daemons: requests_of(&pods, is_on_every_node),
            pods,
        });
    }
    if nodes.len() < state.nodes.len() {
        assumptions.push(Assumption::NodesLeftOut { count: state.nodes.len() - nodes.len() });
    }
    if finder.has_gone_by_name {
        assumptions.push(Assumption::NodesMatchedByName);
    }
    nodes
}

fn requests_of(pods: &[&Pod], is_counted: impl Fn(&Pod) -> bool) -> Resources {
    pods.iter().filter(|pod| is_counted(pod)).map(|pod| &pod.constraints.requests).sum()
}
