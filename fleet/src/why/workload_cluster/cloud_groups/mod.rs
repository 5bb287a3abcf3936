//! The groups that are no objects. The autoscaler's status and flags name them, and labels tie Nodes to them.

mod names;

use std::collections::{BTreeMap, HashMap};

pub(crate) use names::is_in_aks;
use names::{
    EKS_LABEL, HOSTED_AUTOSCALER_LABELS, ReportedNames, group_label, is_auto_provisioned, is_cluster_apis, last_part,
    name_in_eks,
};

use super::membership::Membership;
use super::running_node::RunningNode;
use crate::autoscaler::{Autoscaler, RunnerKind};
use crate::cluster::{AutoscalerStatus, ClusterState, GroupStatus};
use crate::{DetailedGroup, Place};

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
        // A move to Karpenter leaves the autoscaler at 0 replicas, and its status behind.
        let has_node_pools = groups.iter().any(|group| group.details.node_pool().is_some());
        let is_retired = move |it: &Autoscaler| {
            has_node_pools
                && it.runner.as_ref().is_some_and(|runner| runner.kind == RunnerKind::Workload { replicas: 0 })
        };
        let others = || {
            state
                .autoscalers
                .iter()
                .filter(move |it| it.options.has_other_provider && may_serve_this_cluster && !is_retired(it))
        };
        let is_superseded = has_node_pools || state.programs.iter().any(|program| program.is_ready);
        let status = state.autoscaler_status().filter(|status| !is_superseded || status.stale_for(state.now).is_none());
        let reported = reported_groups(status, others(), has_cluster_api_groups);
        let shows_no_group = groups.is_empty() && reported.is_empty() && !state.sight.is_listed("ConfigMap");
        let has_autoscaler = others().next().is_some() || reported.iter().any(|group| !is_cluster_apis(group.name));
        let status_lists_groups = status.is_some_and(|status| !status.is_starting());
        let flags_list_groups =
            others().all(|it| !it.options.node_groups.is_empty() && it.options.discovery.written.is_empty());
        let may_be_incomplete = (has_autoscaler && !status_lists_groups && !flags_list_groups)
            || nodes.iter().any(|it| is_auto_provisioned(it.node));

        let names = ReportedNames::of(reported.iter().map(|group| group.name));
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
        for running in nodes.iter_mut() {
            let label = group_label(running.node).filter(|_| matches!(running.membership, Membership::Foreign));
            match (names.group_of(running), label) {
                (Some(group), _) => groups.add_node(group, running),
                (None, Some(label)) => by_label.entry(label).or_default().push(running.position),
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
    /// What its name tells of a label of its Nodes.
    pub(crate) fn label_by_name(&self, key: &str) -> Option<&str> {
        name_in_eks(self.name).filter(|_| key == EKS_LABEL)
    }

    /// How many Nodes it is to have.
    pub(crate) fn target(&self) -> Option<usize> {
        self.status?.health.cloud_provider_target
    }
}

/// The status is newer than the flags, and has the groups that were discovered too.
fn reported_groups<'c>(
    report: Option<&'c AutoscalerStatus>,
    autoscalers: impl Iterator<Item = &'c Autoscaler>,
    has_cluster_api_groups: bool,
) -> Vec<ReportedGroup<'c>> {
    let mut by_name = BTreeMap::new();
    for flag in autoscalers.flat_map(|autoscaler| &autoscaler.options.node_groups) {
        let group =
            ReportedGroup { name: &flag.name, min: flag.min, max: flag.max, status: None, place: flag.place.clone() };
        by_name.insert(&*flag.name, group);
    }
    let Some(report) = report else { return by_name.into_values().collect() };
    for status in report.node_groups.iter().filter(|it| !has_cluster_api_groups || !is_cluster_apis(&it.name)) {
        let (Some(min), Some(max)) = (status.health.min_size, status.health.max_size) else { continue };
        let place = by_name.remove(last_part(&status.name)).map_or_else(|| report.place(), |flag| flag.place);
        by_name.insert(&status.name, ReportedGroup { name: &status.name, min, max, status: Some(status), place });
    }
    by_name.into_values().collect()
}
