//! Whether a Node suits a pod, as a list of filters like kube-scheduler's.
//!
//! Each filter judges one constraint. It is prepared once for a pod, and then answers for any number of Nodes, running
//! ones and template Nodes alike. This is the hot path, so a filter gives causes that borrow, and never words.

// Each module uses only those above it.
mod node_info;
mod pod_info;

mod domain_counts;
mod filter;

mod cordon;
mod device_classes;
mod node_affinity;
mod pod_affinity;
mod pod_anti_affinity;
mod ports;
mod resources;
mod spread;
mod taints;

mod peers;
mod volumes;

use filter::{Filter, Prepare};
pub(super) use filter::{Misfit, Objection, Shortage};
pub(super) use node_info::{Allocatable, Daemon, NodeInfo, NodeLabels, NodeResources, Usage};
pub(super) use peers::PeerFilters;
pub(super) use pod_info::{GonePod, GonePods, LaterTolerations, PodInfo};

use super::workload_cluster::WorkloadCluster;
use crate::scheduling::{Expression, UnjudgedPart};

/// The filters but for the peers', in the order in which they run and in which their reasons are shown.
const FILTERS: &[Prepare] =
    &[node_affinity::prepare, taints::prepare, cordon::prepare, resources::prepare, volumes::prepare, ports::prepare];

/// What kubelet allows by default.
const USUAL_MAX_PODS: usize = 110;

/// All the filters, prepared for one pod.
pub(super) struct Filters<'c> {
    pub pod: PodInfo<'c>,
    /// `None` if no other pod bears on its place.
    pub peers: Option<PeerFilters<'c>>,
    others: Vec<Box<dyn Filter + 'c>>,
}

/// What the filters say of one Node together, with the first cause.
pub(super) enum Fit<'a> {
    Pass,
    Fail(Misfit<'a>),
    /// No filter fails, and one cannot tell.
    Unknown(Misfit<'a>),
}

impl<'c> Filters<'c> {
    pub(super) fn prepare(pod: PodInfo<'c>, cluster: &'c WorkloadCluster<'c>) -> Self {
        Self { peers: PeerFilters::prepare(&pod, cluster), ..Self::without_peers(pod, cluster) }
    }

    pub(super) fn without_peers(pod: PodInfo<'c>, cluster: &'c WorkloadCluster<'c>) -> Self {
        Self { others: FILTERS.iter().filter_map(|prepare| prepare(&pod, cluster)).collect(), peers: None, pod }
    }

    /// Stops at the first filter that fails.
    pub(super) fn fit<'a>(&'a self, node: &NodeInfo<'a>) -> Fit<'a> {
        fit_by(self.all(), node)
    }

    /// For where other pods are yet to be placed.
    pub(super) fn fit_but_for_peers<'a>(&'a self, node: &NodeInfo<'a>) -> Fit<'a> {
        fit_by(self.others.iter().map(|filter| &**filter as _), node)
    }

    /// All that is or may be wrong with the Node. Empty if it passes.
    pub(super) fn objections<'a>(&'a self, node: &NodeInfo<'a>) -> Vec<Objection<'a>> {
        let mut objections = Vec::new();
        for filter in self.all() {
            filter.check(node, &mut |objection| objections.push(objection));
        }
        objections
    }

    /// How many such pods a Node that passes takes together, but for its peers.
    pub(super) fn most_pods_on(&self, node: &NodeInfo<'_>) -> usize {
        self.others.iter().filter_map(|filter| filter.most_pods_on(node)).min().unwrap_or(USUAL_MAX_PODS)
    }

    /// Expressions that every Node must match.
    pub(super) fn required(&self) -> impl Iterator<Item = &Expression> {
        self.others.iter().flat_map(|filter| filter.required())
    }

    /// What may keep the pod even from a Node that passes.
    pub(super) fn unjudged(&self, cluster: &WorkloadCluster<'_>) -> impl Iterator<Item = UnjudgedPart> {
        let constraints = &self.pod.constraints;
        let repelling = self.peers.iter().flat_map(PeerFilters::repelling_terms);
        let mut terms = constraints.peers.affinity.iter().chain(repelling);
        let lacks_namespaces = terms.any(|term| cluster.residents.lacks_namespaces_for(&term.peers));
        constraints.unjudged.iter().copied().chain(lacks_namespaces.then_some(UnjudgedPart::NamespaceSelector))
    }

    fn all(&self) -> impl Iterator<Item = &dyn Filter> {
        self.others.iter().map(|filter| &**filter as _).chain(self.peers.iter().map(|peers| peers as _))
    }
}

fn fit_by<'a>(filters: impl Iterator<Item = &'a dyn Filter>, node: &NodeInfo<'a>) -> Fit<'a> {
    let (mut failure, mut doubt) = (None, None);
    for filter in filters {
        filter.check(node, &mut |objection| {
            let first = if objection.is_certain { &mut failure } else { &mut doubt };
            first.get_or_insert(objection.misfit);
        });
        if let Some(misfit) = failure {
            return Fit::Fail(misfit);
        }
    }
    doubt.map_or(Fit::Pass, Fit::Unknown)
}

impl Fit<'_> {
    pub(super) fn passes(&self) -> bool {
        matches!(self, Self::Pass)
    }

    pub(super) fn fails(&self) -> bool {
        matches!(self, Self::Fail(_))
    }
}
