//! Whether a Node suits a pod, as a list of filters like kube-scheduler's.
//!
//! Each filter judges one constraint. It is prepared once for a pod, and then answers for any number of Nodes, running
//! ones and template Nodes alike. This is the hot path, so a filter gives causes that borrow, and never words.

mod filter;
mod node_info;
mod pod_info;

mod device_classes;

mod cordon;
mod node_affinity;
mod resources;
mod scheduler_only;
mod taints;

use filter::{Filter, Prepare};
pub(super) use filter::{Misfit, Objection, Shortage};
pub(super) use node_info::{Allocatable, NodeInfo, NodeLabels, NodeResources, Usage};
pub(super) use pod_info::{LaterTolerations, PodInfo};

use super::workload_cluster::{RunningNode, WorkloadCluster};
use crate::scheduling::UnjudgedPart;

/// Every filter, in the order in which they run and in which their reasons are shown.
const FILTERS: &[Prepare] =
    &[node_affinity::prepare, taints::prepare, cordon::prepare, resources::prepare, scheduler_only::prepare];

/// All the filters, prepared for one pod.
pub(super) struct Filters<'c>(Vec<Box<dyn Filter + 'c>>);

/// What the filters say of one Node together, with the first cause.
pub(super) enum Fit<'a> {
    Pass,
    Fail(Misfit<'a>),
    /// No filter fails, and one cannot tell.
    Unknown(Misfit<'a>),
}

impl<'c> Filters<'c> {
    pub(super) fn prepare(pod: &PodInfo<'c>, cluster: &'c WorkloadCluster<'c>) -> Self {
        Self(FILTERS.iter().map(|prepare| prepare(pod, cluster)).collect())
    }

    /// Stops at the first filter that fails.
    pub(super) fn fit<'a>(&'a self, node: &NodeInfo<'a>) -> Fit<'a> {
        let (mut failure, mut doubt) = (None, None);
        for filter in &self.0 {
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

    /// All that is or may be wrong with the Node. Empty if it passes.
    pub(super) fn objections<'a>(&'a self, node: &NodeInfo<'a>) -> Vec<Objection<'a>> {
        let mut objections = Vec::new();
        for filter in &self.0 {
            filter.check(node, &mut |objection| objections.push(objection));
        }
        objections
    }

    /// How many such pods a Node that passes takes together.
    pub(super) fn most_pods_on(&self, running: &RunningNode<'_>) -> usize {
        self.0.iter().filter_map(|filter| filter.most_pods_on(running)).min().unwrap_or(1)
    }

    /// What may keep the pod even from a Node that passes.
    pub(super) fn unjudged(&self) -> impl Iterator<Item = UnjudgedPart> {
        self.0.iter().flat_map(|filter| filter.unjudged()).copied()
    }
}

impl Fit<'_> {
    pub(super) fn passes(&self) -> bool {
        matches!(self, Self::Pass)
    }

    pub(super) fn fails(&self) -> bool {
        matches!(self, Self::Fail(_))
    }
}
