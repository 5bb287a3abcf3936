//! What the machines' own objects say of each group, counted in one pass for all groups.

use std::collections::{HashMap, HashSet};

use super::membership::Membership;
use super::running_node::RunningNode;
use crate::cluster::{ClusterState, Machine, MachineSet};
use crate::{DetailedGroup, ScaledKind};

pub(crate) struct Census<'c> {
    /// Positions among the cluster's groups.
    rolling_out: HashSet<usize>,
    nodes_with_a_machine: HashSet<&'c str>,
}

impl<'c> Census<'c> {
    pub(super) fn new(state: &'c ClusterState, groups: &[&DetailedGroup<'_>], nodes: &[RunningNode<'c>]) -> Self {
        Self {
            rolling_out: rolling_out(state, groups, nodes),
            nodes_with_a_machine: state.machines.values().map(Machine::node_name).collect(),
        }
    }

    /// Whether its group is a MachineDeployment that has machines in an old MachineSet.
    pub(crate) fn is_in_a_rollout(&self, running: &RunningNode<'_>) -> bool {
        matches!(running.membership, Membership::Group(group) if self.rolling_out.contains(&group))
    }

    pub(crate) fn shows_machine_of(&self, running: &RunningNode<'_>) -> bool {
        !running.node.metadata.annotations.machine.is_empty() || self.nodes_with_a_machine.contains(running.name())
    }
}

fn rolling_out(state: &ClusterState, groups: &[&DetailedGroup<'_>], nodes: &[RunningNode<'_>]) -> HashSet<usize> {
    let mut sets_by_deployment = HashMap::<_, Vec<&MachineSet>>::new();
    for set in state.machine_sets.values() {
        if let Some(owner) = set.metadata.owner_of_kind("MachineDeployment") {
            sets_by_deployment.entry((&*set.metadata.namespace, &*owner.name)).or_default().push(set);
        }
    }
    let mut sets_named_by_nodes = HashMap::<usize, HashSet<&str>>::new();
    for running in nodes {
        let annotations = &running.node.metadata.annotations;
        if let (Membership::Group(group), "MachineSet") = (&running.membership, &*annotations.owner_kind) {
            sets_named_by_nodes.entry(*group).or_default().insert(&annotations.owner_name);
        }
    }
    let is_rolling_out = |position: &usize| {
        let id = &groups[*position].id;
        id.kind == ScaledKind::MachineDeployment
            && match sets_by_deployment.get(&(&*id.namespace, &*id.name)) {
                Some(sets) => has_machines_in_an_old_one(sets),
                None => sets_named_by_nodes.get(position).is_some_and(|names| names.len() > 1),
            }
    };
    (0..groups.len()).filter(is_rolling_out).collect()
}

fn has_machines_in_an_old_one(sets: &[&MachineSet]) -> bool {
    let latest = sets.iter().map(|set| set.revision()).max().flatten();
    sets.iter().any(|set| set.revision() != latest && set.has_or_wants_machines())
}
