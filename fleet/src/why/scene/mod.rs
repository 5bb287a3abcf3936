//! One cluster: its groups, the Nodes of each, the pods on those, and its autoscaler.

mod autoscaling;
mod cluster;
mod membership;
mod owners;
mod running_node;

use std::collections::HashSet;

pub(super) use cluster::ClusterName;
pub(super) use membership::Membership;
use model::nodes::synced::is_synced;
use node_autoscaling_policy::Policy;
use owners::Owners;
pub(super) use running_node::RunningNode;
use running_node::running_nodes;

use super::groups::Group;
use super::reason::Findings;
use crate::autoscaler::Autoscaler;
use crate::cluster::{ClusterState, DisruptionBudget, Pod, Workload};
use crate::scheduling::{Resources, SelectorIndex};

pub(super) struct Scene<'s> {
    policy: &'s Policy,
    pub input: &'s ClusterState,
    pub members: Vec<Member<'s>>,
    pub nodes: Vec<RunningNode<'s>>,
    /// Of the Nodes that are not leaving, as the autoscaler's totals count it.
    pub capacity: Resources,
    pub autoscaler: Autoscaler,
    /// What keeps cluster-autoscaler from scaling any group.
    pub stopped: Findings,
    pub owners: Owners<'s>,
    pub daemon_sets: Vec<(&'s Workload, &'s Pod)>,
    pub budgets: SelectorIndex<'s, &'s DisruptionBudget>,
    pub repelled: SelectorIndex<'s, ()>,
    /// Labels that some Node has, though its group does not declare them. Something else adds these.
    pub added_labels: HashSet<&'s str>,
    /// Some Nodes may belong to any of the groups.
    pub has_stray_nodes: bool,
    pub assumptions: Vec<String>,
}

/// A group of this cluster.
pub(super) struct Member<'s> {
    pub group: &'s Group,
    /// Positions among the scene's Nodes, without those that are leaving.
    pub nodes: Vec<usize>,
    /// Why cluster-autoscaler leaves it alone, or may.
    pub unscaled: Findings,
}

impl<'s> Scene<'s> {
    /// Fails if it is not clear which Cluster is meant.
    pub(super) fn new(
        policy: &'s Policy,
        input: &'s ClusterState,
        all_groups: &'s [Group],
        wanted: Option<&str>,
    ) -> Result<Self, String> {
        let cluster = cluster::choose(input, all_groups, wanted)?;
        let is_member = |group: &&Group| group.scalable().is_none() || cluster == Some(ClusterName::of(group));
        let groups: Vec<_> = all_groups.iter().filter(is_member).collect();
        cluster::refuse_namesakes(&groups)?;

        let mut assumptions = Vec::new();
        let nodes = running_nodes(input, &groups, cluster, &mut assumptions);
        let autoscaler = autoscaling::choose(input, all_groups, &groups, &mut assumptions);
        let member = |&group| Member { group, nodes: Vec::new(), unscaled: autoscaling::unscaled(group, &autoscaler) };
        let mut members: Vec<_> = groups.iter().map(member).collect();
        let mut added_labels = HashSet::new();
        for (position, running) in nodes.iter().enumerate() {
            let Membership::Group(at) = running.membership else { continue };
            let Member { group, nodes, .. } = &mut members[at];
            nodes.extend((!running.node.is_leaving()).then_some(position));
            let keys = running.node.metadata.labels.keys().filter(|_| group.node.missing.is_none());
            added_labels.extend(keys.filter(|key| !group.node.labels.contains_key(*key)).map(String::as_str));
        }
        if !nodes.is_empty() && input.pods.is_empty() {
            assumptions
                .push("The input holds no Pods, so every Node counts as empty. Add pods to the dump.".to_owned());
        }

        let rests_on_policy =
            |it: &Member<'_>| it.nodes.is_empty() && it.group.scalable().is_some_and(|it| it.at_zero.rests_on_policy);
        if members.iter().any(rests_on_policy) {
            let text = "Groups from manifests are taken to get the labels and taints that this policy generates for the \
                        autoscaler. If it is not installed, give a dump of the groups.";
            assumptions.push(text.to_owned());
        }

        let owners = Owners::new(input);
        let budget = |it: &'s DisruptionBudget| Some((Some(&*it.metadata.namespace), it.spec.selector.as_ref()?, it));
        Ok(Self {
            policy,
            input,
            stopped: autoscaling::stopped(&autoscaler, all_groups, &groups, &nodes),
            capacity: nodes.iter().filter(|it| !it.node.is_leaving()).map(|it| &it.node.status.capacity).collect(),
            has_stray_nodes: nodes.iter().any(|it| matches!(it.membership, Membership::Unclear(_))),
            daemon_sets: owners.templates().filter(|(workload, _)| workload.kind == "DaemonSet").collect(),
            budgets: SelectorIndex::new(input.budgets.values().filter_map(budget)),
            repelled: SelectorIndex::new(input.repelled.iter().map(|(namespace, it)| (namespace.as_deref(), it, ()))),
            members,
            nodes,
            autoscaler,
            owners,
            added_labels,
            assumptions,
        })
    }

    /// How many Nodes the group is to have. A manifest's count is out of date as soon as the group scales.
    pub(super) fn size(&self, member: &Member<'_>) -> Option<usize> {
        match member.nodes.len() {
            _ if member.group.is_stored => member.group.count,
            _ if self.has_stray_nodes => None,
            0 => member.group.count.or((!self.nodes.is_empty()).then_some(0)),
            running => Some(running),
        }
    }

    /// Whether Cluster API copies this label from a Machine to its Node.
    pub(super) fn is_synced(&self, key: &str) -> bool {
        is_synced(key, self.policy.conventions())
    }

    pub(super) fn nodes_of(&self, member: &Member<'_>) -> impl Iterator<Item = &RunningNode<'s>> {
        member.nodes.iter().map(|at| &self.nodes[*at])
    }
}
