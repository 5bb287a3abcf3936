//! The one cluster that is asked about: its groups, the Nodes of each, the pods on those, and its autoscaler.

// Each module uses only those above it.
mod catalogues;
mod cluster_name;
mod membership;
mod overlap;
mod owners;

mod running_node;
mod which_autoscaler;

mod census;
mod cloud_groups;
mod cluster_group;
mod node_index;
mod residents;

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use census::Census;
use cloud_groups::CloudGroups;
pub(super) use cloud_groups::{CloudGroup, CloudScaling, ReportedGroup, is_in_aks};
pub(super) use cluster_group::ClusterGroup;
use cluster_group::{undeclared_labels, with_their_nodes};
use cluster_name::ClusterName;
pub(super) use membership::Membership;
use model::nodes::start_up_taints::is_removed_on_joining;
use model::nodes::synced::is_synced;
use model::objects::node_pool::cloud::ZONE;
use node_autoscaling_policy::Policy;
pub(super) use node_index::NodeClass;
use node_index::NodeIndex;
use owners::Owners;
pub(super) use owners::{DaemonSet, OwnerName};
use residents::Residents;
pub(super) use residents::{SpreadScope, Tally, TallyQuery};
pub(super) use running_node::RunningNode;
pub(super) use which_autoscaler::ChosenAutoscaler;

use super::reasons::{Assumption, UnknownGroup, WhyError};
use crate::cluster::{ClusterState, Controller, DisruptionBudget, PersistentVolume, Pod};
use crate::scheduling::{LabelValue, SelectorIndex, Taint};
use crate::{DetailedGroup, Pick, Snapshot};

pub(super) struct WorkloadCluster<'c> {
    pub state: &'c ClusterState,
    pub groups: Vec<ClusterGroup<'c>>,
    /// Also those of the other Clusters, which the same autoscaler may watch.
    pub groups_of_fleet: Vec<&'c DetailedGroup<'c>>,
    pub cloud_groups: CloudGroups<'c>,
    /// In the order of their names.
    pub nodes: Vec<RunningNode<'c>>,
    pub node_index: NodeIndex<'c>,
    pub residents: Residents<'c>,
    /// The Pods that wait, and the templates of manifests.
    pub unplaced: Vec<&'c Pod>,
    /// The volumes that no claim is bound to, or that are kept for one which is not bound yet.
    pub unbound_volumes: Vec<&'c PersistentVolume>,
    /// For each claim that only one pod may have, by its namespace and name, the running pods that have it.
    pub sole_claim_users: HashMap<(&'c str, &'c str), Vec<&'c Pod>>,
    /// If so, the chosen autoscaler is theirs, and says nothing of another provider's groups.
    pub has_cluster_api_groups: bool,
    pub has_node_pools: bool,
    pub has_several_zones: bool,
    pub autoscaler: ChosenAutoscaler<'c>,
    pub census: Census<'c>,
    pub owners: Owners<'c>,
    pub daemon_sets: Vec<DaemonSet<'c>>,
    /// Whether some Node may belong to any of the groups.
    pub has_stray_nodes: bool,
    pub assumptions: Vec<Assumption<'c>>,
    policy: &'c Policy,
    budgets: SelectorIndex<'c, &'c DisruptionBudget>,
    has_node_of_unknown_group: bool,
    has_assumed_linux: Cell<bool>,
    undeclared_labels: HashSet<&'c str>,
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
        let mut nodes = running_node::all(state, &groups, name, &mut assumptions);
        let cloud_groups = CloudGroups::find(state, &mut nodes, &groups);
        let autoscaler = ChosenAutoscaler::choose(state, &groups_of_fleet, &groups, &mut assumptions);

        let census = Census::new(state, &groups, &nodes);
        let has_stray_nodes = nodes.iter().any(|running| matches!(running.membership, Membership::OnlyOwnerNamed(_)));
        let undeclared_labels = undeclared_labels(&groups, &nodes);
        let groups = with_their_nodes(snapshot, &groups, &nodes, has_stray_nodes);
        let has_ungrouped_node = nodes.iter().any(|running| matches!(running.membership, Membership::Foreign));
        let may_be_autoscaled = (cloud_groups.may_have_other_nodes && has_ungrouped_node)
            || cloud_groups.all.iter().any(|group| !matches!(group.scaling, CloudScaling::NotAutoscaled));
        if state.autoscalers.is_empty()
            && may_be_autoscaled
            && !assumptions.iter().any(|it| matches!(it, Assumption::DefaultAutoscaler))
        {
            assumptions.push(Assumption::DefaultAutoscaler);
        }
        assumptions.extend(autoscaler.unseen_status(state).map(|name| Assumption::StatusNotSeen { name }));
        let is_of_cluster_api = |running: &RunningNode<'_>| !running.node.metadata.annotations.cluster_name.is_empty();
        if state.sight.is_listed("Node")
            && !state.sight.was_asked_for("MachineDeployment")
            && nodes.iter().any(is_of_cluster_api)
        {
            assumptions.push(Assumption::ManagedFromElsewhere);
        }
        assumptions.extend(state.sight.unreadable().map(|(kind, cause)| Assumption::Unreadable { kind, cause }));
        if !nodes.is_empty() && snapshot.gaps.lacks_kind("Pod") && !state.sight.is_listed("Pod") {
            assumptions.push(Assumption::NodesAreEmpty);
        }
        if groups.iter().any(ClusterGroup::rests_on_policy) {
            assumptions.push(Assumption::PolicyIsInstalled);
        }

        let owners = Owners::new(state);
        let zones: HashSet<_> = nodes.iter().filter_map(|running| running.node.metadata.label(ZONE)).collect();
        let mut cluster = Self {
            node_index: NodeIndex::new(&nodes),
            residents: Residents::new(state, &nodes),
            sole_claim_users: state.storage.sole_claim_users(state.pods.values()),
            unplaced: unplaced_pods(state),
            unbound_volumes: state.storage.unbound_volumes().collect(),
            has_cluster_api_groups: groups.iter().any(|it| it.group.details.cluster_api().is_some()),
            has_node_pools: groups.iter().any(|it| it.group.details.node_pool().is_some()),
            has_several_zones: zones.len() > 1,
            cloud_groups,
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
            has_node_of_unknown_group: false,
            has_assumed_linux: Cell::new(false),
            undeclared_labels,
        };
        let has_node_of_unknown_group =
            cluster.staying_nodes().any(|running| cluster.may_gain_node_like(running).is_some());
        cluster.has_node_of_unknown_group = has_node_of_unknown_group;
        Ok(cluster)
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
        match &running.membership {
            Membership::GroupNotInInput { kind, name } => Some(UnknownGroup::NotInInput { kind: *kind, name }),
            Membership::OnlyOwnerNamed(owner) => Some(UnknownGroup::OnlyOwnerNamed { owner }),
            Membership::Foreign if self.cloud_groups.may_have_other_nodes => Some(UnknownGroup::MayBeAnotherProviders),
            Membership::Foreign
            | Membership::Virtual
            | Membership::ControlPlane
            | Membership::Group(_)
            | Membership::CloudGroup(_) => None,
        }
    }

    /// As [`unknown_group_of`](Self::unknown_group_of), unless the Node can only be in one of the cloud groups.
    pub(super) fn may_gain_node_like<'n>(&self, running: &'n RunningNode<'_>) -> Option<UnknownGroup<'n>> {
        let is_in_a_known_one =
            matches!(running.membership, Membership::Foreign) && !self.cloud_groups.may_be_incomplete;
        self.unknown_group_of(running).filter(|_| !is_in_a_known_one)
    }

    /// Whether an autoscaler is there of whose groups the input has only some, or none.
    pub(super) fn may_lack_groups(&self) -> bool {
        let runs_karpenter = self.state.programs.iter().any(|program| program.controller == Controller::Karpenter);
        let shows_pools = self.has_node_pools || self.state.sight.is_listed("NodePool");
        self.cloud_groups.may_be_incomplete || (runs_karpenter && !shows_pools)
    }

    pub(super) fn may_grow_out_of_sight(&self) -> bool {
        self.has_node_of_unknown_group || self.may_lack_groups()
    }

    pub(super) fn position_of(&self, node: &str) -> Option<usize> {
        self.nodes.binary_search_by_key(&node, |running| running.name()).ok()
    }

    /// Whether the taint is one that goes by itself.
    pub(super) fn taint_may_pass(&self, running: &RunningNode<'_>, taint: &Taint) -> bool {
        running.node.is_starting_under_karpenter()
            || self.autoscaler.options.ignores_taint(&taint.key)
            || is_removed_on_joining(&taint.key)
    }

    /// The operating system of a group of which nothing gives it. The answer then says that this was assumed.
    pub(super) fn assume_linux(&self) -> LabelValue<'static> {
        self.has_assumed_linux.set(true);
        LabelValue::Is("linux")
    }

    pub(super) fn assumed_linux(&self) -> Option<Assumption<'c>> {
        self.has_assumed_linux.get().then_some(Assumption::GroupIsLinux)
    }

    pub(super) fn budgets_over(&self, pod: &'c Pod) -> impl Iterator<Item = &'c DisruptionBudget> {
        self.budgets.matching(&pod.metadata.namespace, &pod.metadata.labels)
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

fn index_budgets(state: &ClusterState) -> SelectorIndex<'_, &DisruptionBudget> {
    let mut index = SelectorIndex::new();
    for budget in state.budgets.values() {
        if let Some(selector) = budget.selector() {
            index.add(Some(&budget.metadata.namespace), selector, budget);
        }
    }
    index
}

fn unplaced_pods(state: &ClusterState) -> Vec<&Pod> {
    let manifests = state.workloads.iter().filter(|workload| !workload.metadata.is_stored());
    let waiting = state.pods.values().filter(|pod| pod.is_unplaced());
    waiting.chain(manifests.filter_map(|workload| workload.template.as_ref())).collect()
}
