//! A Node, with its group and its pods.

use std::collections::HashMap;

use model::text::counted;

use super::cluster::ClusterName;
use super::membership::{Finder, Membership};
use crate::cluster::{ClusterState, Node, Pod};
use crate::scheduling::{Needs, Resources, Taint};
use crate::why::groups::Group;

pub(crate) struct RunningNode<'s> {
    pub node: &'s Node,
    pub membership: Membership,
    /// Without those that have finished.
    pub pods: Vec<&'s Pod>,
    pub used: Resources,
    /// What every Node like it runs.
    pub used_by_daemons: Resources,
}

impl RunningNode<'_> {
    pub(crate) fn has_labels_for(&self, needs: &Needs) -> bool {
        needs.affinity.matches_node(self.node.name(), &self.node.metadata.labels)
    }

    pub(crate) fn is_cordoned_for(&self, needs: &Needs) -> bool {
        self.node.spec.unschedulable && !needs.tolerates(&Taint::no_schedule("node.kubernetes.io/unschedulable"))
    }

    /// All but the room.
    pub(crate) fn admits(&self, needs: &Needs) -> bool {
        self.has_labels_for(needs)
            && self.node.spec.taints.iter().all(|taint| needs.tolerates(taint))
            && !self.is_cordoned_for(needs)
    }

    pub(crate) fn has_room(&self, needs: &Needs, used: &Resources) -> bool {
        needs.requests.exceeding(&self.node.status.allocatable, used).next().is_none()
    }
}

pub(super) fn running_nodes<'s>(
    input: &'s ClusterState,
    groups: &[&Group],
    cluster: Option<ClusterName<'_>>,
    assumptions: &mut Vec<String>,
) -> Vec<RunningNode<'s>> {
    let mut pods_by_node = HashMap::<_, Vec<_>>::new();
    for pod in input.pods.values().filter(|pod| !pod.has_finished) {
        pods_by_node.entry(&*pod.node).or_default().push(pod);
    }
    let mut finder = Finder::new(input, groups);
    let is_here = |node: &&Node| cluster.zip(ClusterName::on(node)).is_none_or(|(chosen, own)| chosen.is(own));
    let running = |node: &'s Node| {
        let pods: Vec<&Pod> = pods_by_node.remove(node.name()).unwrap_or_default();
        let daemons =
            pods.iter().filter(|pod| (pod.is_daemon() || pod.is_mirror()) && !pod.metadata.is_being_deleted());
        RunningNode {
            node,
            membership: finder.membership(node),
            used: pods.iter().map(|pod| &pod.needs.requests).collect(),
            used_by_daemons: daemons.map(|pod| &pod.needs.requests).collect(),
            pods,
        }
    };
    let nodes: Vec<_> = input.nodes.values().filter(is_here).map(running).collect();
    if nodes.len() < input.nodes.len() {
        let left_out = counted(input.nodes.len() - nodes.len(), "Node");
        assumptions
            .push(format!("The answer leaves out {left_out} whose annotations name another Cluster or namespace."));
    }
    if finder.has_gone_by_name {
        let text = "Nodes were matched to groups by the names of their MachineSets. \
                    To be sure, add a dump of machinedeployments and machinesets.";
        assumptions.push(text.to_owned());
    }
    nodes
}
