//! The DaemonSets that would take their share of a new Node.

use std::cmp::Reverse;

use model::syntax::quantity::Quantity;

use super::filters::{Allocatable, Daemon, Filters, Fit, NodeInfo, NodeLabels, NodeResources, PodInfo, Usage};
use super::reasons::Overhead;
use super::workload_cluster::{DaemonSet, WorkloadCluster};
use crate::cluster::Workload;
use crate::scheduling::{Resources, Taint};

/// Whether a DaemonSet's pod counts on a new Node.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Landing {
    Sure,
    Possible,
    Never,
}

/// Which of a DaemonSet's requests count.
#[derive(Clone, Copy)]
pub(super) enum CountedRequests {
    /// Its Pods', in which a limit stands in for a missing request.
    OfItsPods,
    /// Only those that its template spells out.
    AsWritten,
}

/// What DaemonSets take of a new Node.
#[derive(Default)]
pub(super) struct DaemonSetLoad<'c> {
    /// What those take that are sure to land.
    least: Resources,
    /// With those that may.
    most: Resources,
    sure: Vec<Landed<'c>>,
    pub pods: Vec<Daemon<'c>>,
}

struct Landed<'c> {
    daemon_set: &'c Workload,
    requests: &'c Resources,
}

impl Landing {
    /// By the filters. A DaemonSet's pod is made for a Node whether or not that has room.
    pub(super) fn on(node: NodeInfo<'_>, daemon_set: DaemonSet<'_>, cluster: &WorkloadCluster<'_>) -> Self {
        let filters = Filters::without_peers(PodInfo::as_it_is(daemon_set.template), cluster);
        match filters.fit(&node.whatever_its_room()) {
            Fit::Pass => Self::Sure,
            Fit::Unknown(_) => Self::Possible,
            Fit::Fail(_) => Self::Never,
        }
    }
}

impl<'c> DaemonSetLoad<'c> {
    pub(super) fn new(
        cluster: &WorkloadCluster<'c>,
        counted: CountedRequests,
        landing_of: impl Fn(DaemonSet<'c>) -> Landing,
    ) -> Self {
        let mut load = Self::default();
        for &daemon_set in &cluster.daemon_sets {
            let constraints = &daemon_set.template.constraints;
            let requests = match counted {
                CountedRequests::OfItsPods => &constraints.requests,
                CountedRequests::AsWritten => &daemon_set.workload.written_requests,
            };
            let landing = if constraints.has_placeholder() { Landing::Possible } else { landing_of(daemon_set) };
            let pod = Daemon {
                name: &daemon_set.workload.metadata.name,
                pod: daemon_set.template,
                is_sure: landing == Landing::Sure,
            };
            load.pods.extend((landing != Landing::Never).then_some(pod));
            match landing {
                Landing::Sure => {
                    load.add_unnamed(requests);
                    load.sure.push(Landed { daemon_set: daemon_set.workload, requests });
                }
                Landing::Possible => load.most.add(requests),
                Landing::Never => {}
            }
        }
        load
    }

    /// Adds what is surely taken, with no DaemonSet to name for it.
    pub(super) fn add_unnamed(&mut self, requests: &Resources) {
        self.least.add(requests);
        self.most.add(requests);
    }

    pub(super) fn usage(&self) -> Usage<'_> {
        Usage { least: &self.least, most: &self.most }
    }

    /// A new Node that starts with these pods.
    pub(super) fn on_node<'n>(
        &'n self,
        labels: &'n dyn NodeLabels,
        taints: &'n [Taint],
        allocatable: Allocatable<'n>,
    ) -> NodeInfo<'n> {
        let resources = NodeResources { allocatable, usage: self.usage() };
        NodeInfo { running: None, labels: Some(labels), taints, resources: Some(resources), daemons: &self.pods }
    }

    /// What is surely taken of a resource, and by whom.
    pub(super) fn overhead(&self, resource: &str) -> Overhead<'c> {
        let mut takers: Vec<_> = self.sure.iter().filter(|it| it.requests.of(resource) > Quantity::ZERO).collect();
        takers.sort_by_key(|it| Reverse(it.requests.of(resource)));
        Overhead {
            amount: self.least.of(resource),
            daemon_sets: takers.into_iter().map(|it| it.daemon_set).collect(),
            has_assumed_kube_proxy: false,
        }
    }
}
