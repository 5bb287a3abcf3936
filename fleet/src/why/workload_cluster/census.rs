//! What the machines' own objects say of each group, counted in one pass for all groups.

use std::collections::{HashMap, HashSet};

use model::objects::node_pool::cloud::POOL_LABEL;

use super::catalogues::Catalogues;
use super::membership::Membership;
use super::running_node::RunningNode;
use crate::cluster::{ClusterState, Machine, MachineSet, NodeClaim};
use crate::{DetailedGroup, ScaledKind};

pub(crate) struct Census<'c> {
    pub catalogues: Catalogues,
    /// Whether some Pod waits, or is on a Node that is leaving. Where the input has no Pods, one may.
    pub a_pod_may_need_a_node: bool,
    /// Positions among the cluster's groups.
    rolling_out: HashSet<usize>,
    nodes_with_a_machine: HashSet<&'c str>,
    pools: HashMap<&'c str, PoolCensus<'c>>,
    claims_by_node: HashMap<&'c str, &'c NodeClaim>,
}

#[derive(Default)]
pub(crate) struct PoolCensus<'c> {
    /// Its NodeClaims, without those that are being deleted.
    pub claims: usize,
    /// Its budgets go by these Nodes alone. The two lists are among them, and share none.
    pub initialized: u32,
    pub unready: Vec<&'c str>,
    pub leaving: Vec<&'c str>,
}

impl<'c> Census<'c> {
    pub(super) fn new(state: &'c ClusterState, groups: &[&DetailedGroup<'_>], nodes: &[RunningNode<'c>]) -> Self {
        Self {
            catalogues: Catalogues::default(),
            a_pod_may_need_a_node: a_pod_may_need_a_node(state, nodes),
            rolling_out: rolling_out(state, groups, nodes),
            nodes_with_a_machine: state.machines.values().map(Machine::node_name).collect(),
            pools: pools(state, nodes),
            claims_by_node: claims_by_node(state, nodes),
        }
    }

    /// `None` if the NodePool has neither Nodes nor NodeClaims.
    pub(crate) fn of_pool(&self, name: &str) -> Option<&PoolCensus<'c>> {
        self.pools.get(name)
    }

    pub(crate) fn claim_of(&self, running: &RunningNode<'_>) -> Option<&'c NodeClaim> {
        self.claims_by_node.get(running.name()).copied()
    }

    /// Whether its group is a MachineDeployment that has machines in an old MachineSet.
    pub(crate) fn is_in_a_rollout(&self, running: &RunningNode<'_>) -> bool {
        matches!(running.membership, Membership::Group(group) if self.rolling_out.contains(&group))
    }

    pub(crate) fn shows_machine_of(&self, running: &RunningNode<'_>) -> bool {
        !running.node.metadata.annotations.machine.is_empty() || self.nodes_with_a_machine.contains(running.name())
    }
}

fn a_pod_may_need_a_node(state: &ClusterState, nodes: &[RunningNode<'_>]) -> bool {
    let shows_pods = state.sight.is_listed("Pod") || state.pods.values().any(|pod| pod.metadata.is_stored());
    !shows_pods
        || state.pods.values().any(|pod| pod.metadata.is_stored() && pod.is_unplaced())
        || nodes.iter().any(|running| running.is_leaving && !running.pods.is_empty())
}

fn pools<'c>(state: &'c ClusterState, nodes: &[RunningNode<'c>]) -> HashMap<&'c str, PoolCensus<'c>> {
    let mut pools = HashMap::<_, PoolCensus<'_>>::new();
    let claims = state.node_claims.values().filter(|claim| !claim.metadata.is_being_deleted());
    for pool in claims.filter_map(|claim| claim.metadata.label(POOL_LABEL)) {
        pools.entry(pool).or_default().claims += 1;
    }
    for running in nodes.iter().filter(|running| !running.node.is_starting_under_karpenter()) {
        let Some(name) = running.node.metadata.label(POOL_LABEL) else { continue };
        let pool = pools.entry(name).or_default();
        pool.initialized += 1;
        if running.is_leaving {
            pool.leaving.push(running.name());
        } else if running.node.is_unready() {
            pool.unready.push(running.name());
        }
    }
    pools
}

/// Each names the other, and a dump that was trimmed may keep only one of the two.
fn claims_by_node<'c>(state: &'c ClusterState, nodes: &[RunningNode<'c>]) -> HashMap<&'c str, &'c NodeClaim> {
    let by_status = state.node_claims.values().map(|claim| (&*claim.status.node_name, claim));
    let by_owner = nodes.iter().filter_map(|running| {
        let owner = running.node.metadata.owner_of_kind("NodeClaim")?;
        Some((running.name(), state.node_claims.get(&owner.name)?))
    });
    by_status.chain(by_owner).collect()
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
