//! The one cluster that is asked about: its groups, the Nodes of each, the pods on those, and its autoscaler.

// Each module uses only those above it.
mod cluster_name;
mod membership;
mod overlap;
mod owners;

mod running_node;
mod which_autoscaler;

mod census;

use std::collections::HashSet;

use census::Census;
use cluster_name::ClusterName;
pub(super) use membership::Membership;
use model::nodes::synced::is_synced;
use node_autoscaling_policy::Policy;
use owners::Owners;
pub(super) use owners::{DaemonSet, OwnerName};
pub(super) use running_node::RunningNode;
pub(super) use which_autoscaler::ChosenAutoscaler;

use super::reasons::{Assumption, UnknownGroup, WhyError};
use crate::cluster::{ClusterState, DisruptionBudget, Pod};
use crate::scheduling::SelectorIndex;
use crate::{DetailedGroup, Pick, Snapshot};

pub(super) struct WorkloadCluster<'c> {
    pub state: &'c ClusterState,
    pub groups: Vec<ClusterGroup<'c>>,
    /// Also those of the other Clusters, which the same autoscaler may watch.
    pub groups_of_fleet: Vec<&'c DetailedGroup<'c>>,
    pub nodes: Vec<RunningNode<'c>>,
    pub autoscaler: ChosenAutoscaler<'c>,
    pub census: Census<'c>,
    pub owners: Owners<'c>,
    pub daemon_sets: Vec<DaemonSet<'c>>,
    /// Whether some Node may belong to any of the groups.
    pub has_stray_nodes: bool,
    pub assumptions: Vec<Assumption<'c>>,
    policy: &'c Policy,
    budgets: SelectorIndex<'c, &'c DisruptionBudget>,
    anti_affinities: SelectorIndex<'c, ()>,
    undeclared_labels: HashSet<&'c str>,
}

/// A group, with what this cluster shows of it.
pub(super) struct ClusterGroup<'c> {
    pub group: &'c DetailedGroup<'c>,
    /// Positions among the cluster's Nodes, without those that are leaving.
    pub nodes: Vec<usize>,
    /// How many Nodes it is to have. `None` if the input does not tell.
    pub count: Option<usize>,
}

impl<'c> WorkloadCluster<'c> {
    /// Fails if it is not clear which Cluster is meant.
    pub(super) fn new(
        snapshot: &Snapshot<'c>,
        all_groups: &'c [DetailedGroup<'c>],
        wanted: Pick<'_>,
    ) -> Result<Self, WhyError> {
        let state = snapshot.cluster;
        let mut assumptions = Vec::new();
        let groups_of_fleet = overlap::groups_that_count(all_groups, &mut assumptions);
        let name = ClusterName::choose(state, &groups_of_fleet, wanted)?;
        let groups = cluster_name::groups_of(name, &groups_of_fleet)?;
        let nodes = running_node::all(state, &groups, name, &mut assumptions);
        let autoscaler = ChosenAutoscaler::choose(state, &groups_of_fleet, &groups, &mut assumptions);

        let census = Census::new(state, &groups, &nodes);
        let has_stray_nodes = nodes.iter().any(|running| matches!(running.membership, Membership::OnlyOwnerNamed(_)));
        let undeclared_labels = undeclared_labels(&groups, &nodes);
        let groups = with_their_nodes(&groups, &nodes, has_stray_nodes);
        if !nodes.is_empty() && snapshot.gaps.lacks_kind("Pod") {
            assumptions.push(Assumption::NodesAreEmpty);
        }
        if groups.iter().any(ClusterGroup::rests_on_policy) {
            assumptions.push(Assumption::PolicyIsInstalled);
        }

        let owners = Owners::new(state);
        Ok(Self {
            state,
            groups,
            groups_of_fleet,
            nodes,
            autoscaler,
            census,
            daemon_sets: owners.daemon_sets(),
            owners,
            has_stray_nodes,
            assumptions,
            policy: snapshot.policy,
            budgets: index_budgets(state),
            anti_affinities: index_anti_affinities(state),
            undeclared_labels,
        })
    }

    /// Whether the input has any of this cluster's Nodes. If not, it may yet have some.
    pub(super) fn shows_nodes(&self) -> bool {
        !self.nodes.is_empty()
    }

    /// Without those that are leaving.
    pub(super) fn nodes_of(&self, group: &ClusterGroup<'_>) -> impl Iterator<Item = &RunningNode<'c>> {
        group.nodes.iter().map(|position| &self.nodes[*position])
    }

    /// The Nodes that are not leaving, and so may take pods.
    pub(super) fn staying_nodes(&self) -> impl Iterator<Item = &RunningNode<'c>> {
        self.nodes.iter().filter(|running| !running.is_leaving)
    }

    /// `None` if its group is among this cluster's, or if it is known to have none.
    pub(super) fn unknown_group_of<'n>(&self, running: &'n RunningNode<'_>) -> Option<UnknownGroup<'n>> {
        let has_other_provider = || self.state.autoscalers.iter().any(|it| it.options.has_other_provider);
        match &running.membership {
            Membership::GroupNotInInput { kind, name } => Some(UnknownGroup::NotInInput { kind: *kind, name }),
            Membership::OnlyOwnerNamed(owner) => Some(UnknownGroup::OnlyOwnerNamed { owner }),
            Membership::Foreign if has_other_provider() => Some(UnknownGroup::MayBeAnotherProviders),
            Membership::Foreign | Membership::ControlPlane | Membership::Group(_) => None,
        }
    }

    pub(super) fn budgets_over(&self, pod: &'c Pod) -> impl Iterator<Item = &'c DisruptionBudget> {
        self.budgets.matching(&pod.metadata.namespace, &pod.metadata.labels)
    }

    /// Whether the anti-affinity of some running pod selects this one.
    pub(super) fn repels(&self, pod: &'c Pod) -> bool {
        self.anti_affinities.matching(&pod.metadata.namespace, &pod.metadata.labels).next().is_some()
    }

    /// Whether Cluster API copies this label from a Machine to its Node.
    pub(super) fn syncs_label(&self, key: &str) -> bool {
        is_synced(key, self.policy.conventions())
    }

    /// Whether some Node has the label though its group does not declare it, so that something else must add it.
    pub(super) fn has_undeclared_label(&self, key: &str) -> bool {
        self.undeclared_labels.contains(key)
    }
}

impl ClusterGroup<'_> {
    /// Whether it has no Node to copy, and the autoscaler sees something that only the policy tells it.
    fn rests_on_policy(&self) -> bool {
        self.nodes.is_empty() && self.group.details.cluster_api().is_some_and(|it| it.at_zero.rests_on_policy)
    }
}

fn with_their_nodes<'c>(
    groups: &[&'c DetailedGroup<'c>],
    nodes: &[RunningNode<'_>],
    has_stray_nodes: bool,
) -> Vec<ClusterGroup<'c>> {
    let mut all: Vec<_> = groups.iter().map(|group| ClusterGroup { group, nodes: Vec::new(), count: None }).collect();
    for running in nodes.iter().filter(|running| !running.is_leaving) {
        if let Membership::Group(group) = running.membership {
            all[group].nodes.push(running.position);
        }
    }
    for ClusterGroup { group, nodes: own_nodes, count } in &mut all {
        // A manifest's count is out of date as soon as the group scales, so its Nodes tell more.
        *count = if group.is_live() {
            group.known_count()
        } else if has_stray_nodes {
            None
        } else if !own_nodes.is_empty() {
            Some(own_nodes.len())
        } else if nodes.is_empty() {
            group.known_count()
        } else {
            group.known_count().or(Some(0))
        };
    }
    all
}

fn undeclared_labels<'c>(groups: &[&DetailedGroup<'_>], nodes: &[RunningNode<'c>]) -> HashSet<&'c str> {
    let mut keys = HashSet::new();
    for running in nodes {
        let Membership::Group(group) = running.membership else { continue };
        let declared = &groups[group].details.nodes;
        if !declared.is_partial {
            let on_node = running.node.metadata.labels.keys().map(String::as_str);
            keys.extend(on_node.filter(|key| !declared.labels.contains_key(*key)));
        }
    }
    keys
}

fn index_budgets(state: &ClusterState) -> SelectorIndex<'_, &DisruptionBudget> {
    let mut index = SelectorIndex::new();
    for budget in state.budgets.values() {
        if let Some(selector) = budget.selector() {
            index.add(Some(&budget.metadata.namespace), selector, budget);
        }
    }
    index
}

fn index_anti_affinities(state: &ClusterState) -> SelectorIndex<'_, ()> {
    let mut index = SelectorIndex::new();
    for anti_affinity in &state.anti_affinities {
        index.add(anti_affinity.namespace.as_deref(), &anti_affinity.selector, ());
    }
    index
}
