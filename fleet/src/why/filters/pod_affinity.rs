//! The pod's required affinity to other pods.

use super::domain_counts::{DomainCounts, Move};
use super::filter::{Misfit, Objection};
use super::node_info::NodeInfo;
use super::pod_info::PodInfo;
use crate::cluster::Pod;
use crate::scheduling::{LabelValue, PeerTerm};
use crate::why::reasons::{PeerReason, PeerRule};
use crate::why::workload_cluster::{TallyQuery, WorkloadCluster};

#[derive(Clone)]
pub(super) struct AffinityFilter<'c> {
    cluster: &'c WorkloadCluster<'c>,
    terms: &'c [PeerTerm],
    /// For each term. The scheduler counts only the pods that every term selects.
    counts: Vec<DomainCounts<'c>>,
    selects_itself: bool,
    /// Whether such a pod may yet come, or may run where the input does not show it.
    may_gain_peer: bool,
}

impl<'c> AffinityFilter<'c> {
    pub(super) fn prepare(pod: &PodInfo<'c>, cluster: &'c WorkloadCluster<'c>) -> Self {
        let terms = &pod.peers.affinity[..];
        let counts_for = |term: &'c PeerTerm| {
            let selectors = terms.iter().map(|term| term.peers.clone()).collect();
            let query = TallyQuery { selectors, topology_key: term.topology_key.clone(), scope: None };
            DomainCounts::new(&term.topology_key, cluster.residents.tally(query, &cluster.nodes))
        };
        let counts = terms.iter().map(counts_for).collect();
        let mut filter = Self { cluster, terms, counts, selects_itself: false, may_gain_peer: false };
        if !terms.is_empty() {
            filter.selects_itself = filter.selects(pod.pod);
            filter.may_gain_peer = !filter.selects_itself && (!cluster.shows_nodes() || filter.peer_is_expected());
        }
        filter
    }

    pub(super) fn is_idle(&self) -> bool {
        self.terms.is_empty()
    }

    pub(super) fn count(&mut self, other: &Pod, node: &NodeInfo<'_>, movement: Move) {
        if !self.is_idle() && self.selects(other) {
            self.counts.iter_mut().for_each(|counts| counts.count(node, movement));
            self.may_gain_peer |= movement == Move::Leaves && !self.selects_itself;
        }
    }

    pub(super) fn check<'a>(&'a self, node: &NodeInfo<'a>) -> Option<Objection<'a>> {
        let labels = node.labels?;
        let has_no_peer = self.counts.iter().all(|counts| counts.total() == 0);
        let daemon = node.daemons.iter().find(|daemon| self.selects(daemon.pod));
        let objection = |(term, counts): (&'a PeerTerm, &DomainCounts<'_>)| {
            let key = counts.key;
            let (reason, is_certain) = match labels.label(key) {
                LabelValue::Absent => {
                    (PeerReason::LacksKey { rule: PeerRule::Affinity, key: &term.topology_key }, true)
                }
                // The first of the pods that want each other may go anywhere.
                LabelValue::Is(_) | LabelValue::Unique if has_no_peer && self.selects_itself => return None,
                LabelValue::Is(domain) if counts.of(domain) > 0 => return None,
                LabelValue::Is(_) | LabelValue::Unique if daemon.is_some_and(|daemon| daemon.is_sure) => return None,
                LabelValue::Unknown if !has_no_peer || self.selects_itself => {
                    (PeerReason::KeyUnknown { rule: PeerRule::Affinity, key: &term.topology_key }, false)
                }
                _ if self.may_gain_peer || daemon.is_some() => (PeerReason::PeerMayCome { term }, false),
                _ if has_no_peer => (PeerReason::NoPeerAnywhere { term }, true),
                _ => (PeerReason::PeerElsewhere { term }, true),
            };
            Some(Objection { misfit: Misfit::Other(reason.into()), is_certain })
        };
        Objection::gravest(self.terms.iter().zip(&self.counts).filter_map(objection))
    }

    fn selects(&self, other: &Pod) -> bool {
        self.terms.iter().all(|term| self.cluster.residents.selects(&term.peers, other))
    }

    /// Whether none runs, and one waits or is among the manifests.
    fn peer_is_expected(&self) -> bool {
        self.counts.iter().all(|counts| counts.total() == 0)
            && self.cluster.unplaced.iter().any(|other| self.selects(other))
    }
}
