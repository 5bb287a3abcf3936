//! The three filters whose answers change as other pods come and go.

use super::domain_counts::Move;
use super::filter::{Filter, Objection};
use super::node_info::NodeInfo;
use super::pod_affinity::AffinityFilter;
use super::pod_anti_affinity::AntiAffinityFilter;
use super::pod_info::PodInfo;
use super::spread::SpreadFilter;
use crate::cluster::Pod;
use crate::scheduling::{HOSTNAME, PeerTerm};
use crate::why::workload_cluster::WorkloadCluster;

#[derive(Clone)]
pub(in crate::why) struct PeerFilters<'c> {
    affinity: AffinityFilter<'c>,
    anti_affinity: AntiAffinityFilter<'c>,
    spread: SpreadFilter<'c>,
    /// Whether they go by a label such as a rack's, of which one class has many values.
    has_domains_within_a_class: bool,
}

impl<'c> PeerFilters<'c> {
    /// `None` if no other pod bears on this one's place.
    pub(super) fn prepare(pod: &PodInfo<'c>, cluster: &'c WorkloadCluster<'c>) -> Option<Self> {
        let filters = Self::as_things_are(pod, cluster);
        let is_idle = filters.affinity.is_idle() && filters.anti_affinity.is_idle() && filters.spread.is_idle();
        (!is_idle).then(|| filters.completed(pod, cluster))
    }

    /// For a pod that one which is yet to be placed may repel.
    pub(in crate::why) fn even_if_idle(pod: &PodInfo<'c>, cluster: &'c WorkloadCluster<'c>) -> Self {
        Self::as_things_are(pod, cluster).completed(pod, cluster)
    }

    fn as_things_are(pod: &PodInfo<'c>, cluster: &'c WorkloadCluster<'c>) -> Self {
        Self {
            affinity: AffinityFilter::prepare(pod, cluster),
            anti_affinity: AntiAffinityFilter::prepare(pod, cluster),
            spread: SpreadFilter::prepare(pod, cluster),
            has_domains_within_a_class: false,
        }
    }

    /// Notes how fine its domains are, and takes away the pods that will have gone.
    fn completed(mut self, pod: &PodInfo<'c>, cluster: &'c WorkloadCluster<'c>) -> Self {
        let is_within_a_class = |term: &PeerTerm| {
            term.topology_key != HOSTNAME && cluster.node_index.may_differ_in_a_class(&term.topology_key)
        };
        let has_such_a_term = self.repelling_terms().chain(pod.pod.constraints.peers.terms()).any(is_within_a_class);
        self.has_domains_within_a_class = has_such_a_term;
        for gone in pod.gone.iter() {
            self.count(gone.pod, &NodeInfo::of(&cluster.nodes[gone.node]), Move::Leaves);
        }
        self
    }

    /// From now on, the pod counts as running on that Node.
    pub(in crate::why) fn add(&mut self, pod: &'c Pod, node: &NodeInfo<'_>) {
        self.count(pod, node, Move::Arrives);
    }

    /// `None` if that depends on something that is not known.
    pub(in crate::why) fn allow<'a>(&'a self, node: &NodeInfo<'a>) -> Option<bool> {
        let gravest = self.gravest_objection(node);
        gravest.map_or(Some(true), |objection| objection.is_certain.then_some(false))
    }

    /// Whether anti-affinity refuses the Node. No pod that is added changes that.
    pub(in crate::why) fn repel<'a>(&'a self, node: &NodeInfo<'a>) -> bool {
        self.anti_affinity.check(node).is_some_and(|objection| objection.is_certain)
    }

    pub(in crate::why) fn gravest_objection<'a>(&'a self, node: &NodeInfo<'a>) -> Option<Objection<'a>> {
        Objection::gravest(self.objections(node))
    }

    /// How many Nodes of one class they can refuse while another of it passes. `None` if any number.
    pub(in crate::why) fn most_refused(&self) -> Option<usize> {
        (self.affinity.is_idle() && !self.has_domains_within_a_class)
            .then(|| self.anti_affinity.total() + self.spread.total())
    }

    pub(in crate::why) fn spread_domains(&self) -> usize {
        self.spread.domains()
    }

    /// The pod's own terms of anti-affinity, and those of other pods against it.
    pub(super) fn repelling_terms(&self) -> impl Iterator<Item = &'c PeerTerm> {
        self.anti_affinity.terms()
    }

    fn objections<'a>(&'a self, node: &NodeInfo<'a>) -> impl Iterator<Item = Objection<'a>> {
        [self.affinity.check(node), self.anti_affinity.check(node), self.spread.check(node)].into_iter().flatten()
    }

    fn count(&mut self, pod: &'c Pod, node: &NodeInfo<'_>, movement: Move) {
        self.affinity.count(pod, node, movement);
        self.anti_affinity.count(pod, node, movement);
        self.spread.count(pod, node, movement);
    }
}

impl Filter for PeerFilters<'_> {
    fn check<'a>(&'a self, node: &NodeInfo<'a>, raise: &mut dyn FnMut(Objection<'a>)) {
        self.objections(node).for_each(raise);
    }
}
