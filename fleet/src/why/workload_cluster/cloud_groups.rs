//! The groups that are no objects. The autoscaler's status and flags name them, and labels tie Nodes to them.

use std::collections::{BTreeMap, HashMap};

use super::membership::{Membership, without_random_end};
use super::running_node::RunningNode;
use crate::autoscaler::Autoscaler;
use crate::cluster::{ClusterState, GroupStatus, Node};
use crate::{DetailedGroup, Place, ScaledKind};

/// The labels by which EKS, eksctl, kOps, GKE, AKS and Hetzner name a Node's group.
const GROUP_LABELS: [&str; 7] = [
    "eks.amazonaws.com/nodegroup",
    "alpha.eksctl.io/nodegroup-name",
    "kops.k8s.io/instancegroup",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
    "agentpool",
    "hcloud/node-group",
];
/// These two clouds run the autoscaler themselves, out of sight.
const HOSTED_AUTOSCALER_LABELS: [&str; 2] = ["cloud.google.com/gke-nodepool", "kubernetes.azure.com/agentpool"];
const CLUSTER_API_KINDS: [ScaledKind; 3] =
    [ScaledKind::MachineDeployment, ScaledKind::MachineSet, ScaledKind::MachinePool];
const UUID_LENGTH: usize = 36;
const SCALE_SET_INDEX_LENGTH: usize = 6;

pub(crate) struct CloudGroup<'c> {
    /// What its Nodes' label calls it, or else its provider.
    pub name: &'c str,
    pub scaling: CloudScaling<'c>,
    /// Positions among the cluster's Nodes, without those that are leaving.
    pub nodes: Vec<usize>,
}

pub(crate) enum CloudScaling<'c> {
    Autoscaled(ReportedGroup<'c>),
    /// An autoscaler runs, and this may be any of its groups.
    LimitsUnknown,
    Unknown,
    NotAutoscaled,
}

/// What the autoscaler's status or its flags say of a group.
pub(crate) struct ReportedGroup<'c> {
    pub name: &'c str,
    pub min: usize,
    pub max: usize,
    pub status: Option<&'c GroupStatus>,
    pub place: Place,
}

pub(crate) struct CloudGroups<'c> {
    pub all: Vec<CloudGroup<'c>>,
    /// Whether an autoscaler of another provider than Cluster API is known to be there.
    has_autoscaler: bool,
    /// Whether that may have more groups than these.
    pub may_be_incomplete: bool,
    /// Whether a Node that nothing ties to a group may yet be in one that an autoscaler scales.
    pub may_have_other_nodes: bool,
}

impl<'c> CloudGroups<'c> {
    /// Makes the Nodes members of them. Without Cluster API's own objects, its groups are taken from the status too.
    pub(super) fn find(state: &'c ClusterState, nodes: &mut [RunningNode<'c>], groups: &[&DetailedGroup<'_>]) -> Self {
        let has_cluster_api_groups = groups.iter().any(|group| group.details.cluster_api().is_some());
        // Where Cluster API has made every Node, another provider's autoscaler is the management cluster's own.
        let may_serve_this_cluster =
            !has_cluster_api_groups || nodes.iter().any(|it| matches!(it.membership, Membership::Foreign));
        let others =
            || state.autoscalers.iter().filter(move |it| it.options.has_other_provider && may_serve_this_cluster);
        let reported = reported_groups(state, others(), has_cluster_api_groups);
        let shows_no_group = groups.is_empty() && reported.is_empty() && !state.sight.is_listed("ConfigMap");
        let has_autoscaler = others().next().is_some() || reported.iter().any(|group| !is_cluster_apis(group.name));
        let status_lists_groups = state.autoscaler_status.as_ref().is_some_and(|status| !status.is_starting());
        let flags_list_groups =
            others().all(|it| !it.options.node_groups.is_empty() && it.options.discovery.written.is_empty());
        let may_be_incomplete = has_autoscaler && !status_lists_groups && !flags_list_groups;

        let names = ReportedNames::of(&reported);
        let as_group = |it: ReportedGroup<'c>| CloudGroup {
            name: it.name,
            scaling: CloudScaling::Autoscaled(it),
            nodes: Vec::new(),
        };
        let mut groups = Self {
            all: reported.into_iter().map(as_group).collect(),
            has_autoscaler,
            may_be_incomplete,
            may_have_other_nodes: false,
        };
        let mut by_label = BTreeMap::<&str, Vec<usize>>::new();
        for position in 0..nodes.len() {
            let label =
                group_label(nodes[position].node).filter(|_| matches!(nodes[position].membership, Membership::Foreign));
            match (names.group_of(&nodes[position]), label) {
                (Some(group), _) => groups.add_node(group, &mut nodes[position]),
                (None, Some(label)) => by_label.entry(label).or_default().push(position),
                (None, None) => {}
            }
        }
        groups.shorten_names(nodes);
        groups.add_unreported(state, nodes, by_label);
        groups.may_have_other_nodes |= shows_no_group;
        groups
    }

    fn add_node(&mut self, group: usize, running: &mut RunningNode<'_>) {
        running.membership = Membership::CloudGroup(group);
        self.all[group].nodes.extend((!running.is_leaving).then_some(running.position));
    }

    /// People know a group by its label, unless several share one, as GKE's zones do.
    fn shorten_names(&mut self, nodes: &[RunningNode<'c>]) {
        let short = |group: &CloudGroup<'c>| {
            let label = group.nodes.first().and_then(|at| group_label(nodes[*at].node));
            label.or(name_in_eks(group.name)).unwrap_or(last_part(group.name))
        };
        let mut uses = HashMap::<&str, usize>::new();
        self.all.iter().for_each(|group| *uses.entry(short(group)).or_default() += 1);
        for group in &mut self.all {
            group.name = Some(short(group)).filter(|name| uses[name] == 1).unwrap_or(last_part(group.name));
        }
    }

    fn add_unreported(
        &mut self,
        state: &ClusterState,
        nodes: &mut [RunningNode<'c>],
        by_label: BTreeMap<&'c str, Vec<usize>>,
    ) {
        let has_unseen_nodes = |group: &CloudGroup<'_>| match &group.scaling {
            CloudScaling::Autoscaled(it) => {
                it.target().map_or(group.nodes.is_empty(), |target| target > group.nodes.len())
            }
            _ => false,
        };
        self.may_have_other_nodes =
            self.has_autoscaler && (self.may_be_incomplete || self.all.iter().any(has_unseen_nodes));
        let shows_deployments = state
            .workloads
            .iter()
            .any(|it| it.metadata.is_stored() && it.metadata.namespace == "kube-system" && it.kind == "Deployment");
        for (name, members) in by_label {
            let is_hosted =
                HOSTED_AUTOSCALER_LABELS.iter().any(|key| nodes[members[0]].node.metadata.label(key).is_some());
            let would_show_autoscaler = state.sight.is_listed("ConfigMap") || (shows_deployments && !is_hosted);
            let scaling = match self.has_autoscaler {
                true if self.may_have_other_nodes => CloudScaling::LimitsUnknown,
                false if !would_show_autoscaler => CloudScaling::Unknown,
                _ => CloudScaling::NotAutoscaled,
            };
            self.all.push(CloudGroup { name, scaling, nodes: Vec::new() });
            members.into_iter().for_each(|at| self.add_node(self.all.len() - 1, &mut nodes[at]));
        }
    }
}

impl ReportedGroup<'_> {
    /// How many Nodes it is to have.
    pub(crate) fn target(&self) -> Option<usize> {
        self.status?.health.cloud_provider_target
    }
}

/// The status is newer than the flags, and has the groups that were discovered too.
fn reported_groups<'c>(
    state: &'c ClusterState,
    autoscalers: impl Iterator<Item = &'c Autoscaler>,
    has_cluster_api_groups: bool,
) -> Vec<ReportedGroup<'c>> {
    let mut by_name = BTreeMap::new();
    for flag in autoscalers.flat_map(|autoscaler| &autoscaler.options.node_groups) {
        let group =
            ReportedGroup { name: &flag.name, min: flag.min, max: flag.max, status: None, place: flag.place.clone() };
        by_name.insert(&*flag.name, group);
    }
    let Some(report) = &state.autoscaler_status else { return by_name.into_values().collect() };
    for status in report.node_groups.iter().filter(|it| !has_cluster_api_groups || !is_cluster_apis(&it.name)) {
        let (Some(min), Some(max)) = (status.health.min_size, status.health.max_size) else { continue };
        let place = by_name.remove(last_part(&status.name)).map_or_else(|| report.place(), |flag| flag.place);
        by_name.insert(&status.name, ReportedGroup { name: &status.name, min, max, status: Some(status), place });
    }
    by_name.into_values().collect()
}

/// The positions of the reported groups. `None` stands for a name that several share.
struct ReportedNames<'c> {
    by_name: HashMap<&'c str, Option<usize>>,
    by_label: HashMap<&'c str, Option<usize>>,
}

impl<'c> ReportedNames<'c> {
    fn of(reported: &[ReportedGroup<'c>]) -> Self {
        let (mut by_name, mut by_label) = (HashMap::new(), HashMap::new());
        for (position, group) in reported.iter().enumerate() {
            let name = if is_cluster_apis(group.name) { group.name } else { last_part(group.name) };
            by_name.entry(name).and_modify(|shared| *shared = None).or_insert(Some(position));
            let in_eksctl = || name.split_once("-nodegroup-")?.1.rsplit_once("-NodeGroup-").map(|(label, _)| label);
            let in_kops = || name.split_once('.').map(|(label, _)| label);
            let label = name_in_eks(name).or_else(in_eksctl).or_else(in_kops).unwrap_or(name);
            by_label.entry(label).and_modify(|shared| *shared = None).or_insert(Some(position));
        }
        Self { by_name, by_label }
    }

    fn group_of(&self, running: &RunningNode<'_>) -> Option<usize> {
        let (node, named) = (running.node, |name: &str| *self.by_name.get(name)?);
        let of_cluster_api = |kind: ScaledKind, name: &str| {
            named(&format!("{}/{}/{name}", kind.name(), node.metadata.annotations.cluster_namespace))
        };
        match running.membership {
            Membership::GroupNotInInput { kind, name } => of_cluster_api(kind, name),
            Membership::OnlyOwnerNamed(set) => of_cluster_api(ScaledKind::MachineSet, set)
                .or_else(|| of_cluster_api(ScaledKind::MachineDeployment, without_random_end(set)?)),
            Membership::Foreign => {
                // GKE, Hetzner and AKS name a Node after its group.
                let start = node.name().rsplit_once('-').map_or("", |(start, _)| start);
                let in_scale_set = node.name().get(..node.name().len().saturating_sub(SCALE_SET_INDEX_LENGTH));
                let by_name = named(&format!("{start}-grp")).or_else(|| named(start)).or_else(|| named(in_scale_set?));
                group_label(node).and_then(|label| *self.by_label.get(label)?).or(by_name)
            }
            Membership::Group(_) | Membership::CloudGroup(_) | Membership::ControlPlane => None,
        }
    }
}

fn group_label(node: &Node) -> Option<&str> {
    GROUP_LABELS.iter().find_map(|key| node.metadata.label(key))
}

/// EKS calls the autoscaling group of a managed node group `eks-NAME-UUID`.
fn name_in_eks(name: &str) -> Option<&str> {
    let rest = name.strip_prefix("eks-")?;
    let (label, uuid) = rest.split_at_checked(rest.len().checked_sub(UUID_LENGTH)?)?;
    label.strip_suffix('-').filter(|_| uuid.chars().all(|it| it.is_ascii_hexdigit() || it == '-'))
}

/// GCE names a group by its URL, and Cluster API as `KIND/NAMESPACE/NAME`.
fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

fn is_cluster_apis(name: &str) -> bool {
    name.split_once('/').is_some_and(|(kind, _)| CLUSTER_API_KINDS.iter().any(|known| known.name() == kind))
}
