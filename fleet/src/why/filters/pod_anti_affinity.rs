//! Required anti-affinity: the pod's own, and that of other pods against it.

use std::rc::Rc;

use super::domain_counts::{DomainCounts, Move};
use super::filter::{Misfit, Objection};
use super::node_info::NodeInfo;
use super::pod_info::PodInfo;
use crate::cluster::Pod;
use crate::scheduling::{LabelValue, PeerTerm};
use crate::why::reasons::{PeerReason, PeerRule, Repeller};
use crate::why::workload_cluster::{TallyQuery, WorkloadCluster};

#[derive(Clone)]
pub(super) struct AntiAffinityFilter<'c> {
    cluster: &'c WorkloadCluster<'c>,
    pod: &'c Pod,
    /// The pod's own come first.
    repulsions: Vec<Repulsion<'c>>,
}

/// One term, and where the pods are that it sets against this one.
#[derive(Clone)]
struct Repulsion<'c> {
    term: &'c PeerTerm,
    whose: Repeller,
    counts: DomainCounts<'c>,
}

impl<'c> AntiAffinityFilter<'c> {
    pub(super) fn prepare(pod: &PodInfo<'c>, cluster: &'c WorkloadCluster<'c>) -> Self {
        let own = pod.peers.anti_affinity.iter().map(|term| {
            let query = TallyQuery {
                selectors: vec![term.peers.clone()],
                topology_key: term.topology_key.clone(),
                scope: None,
            };
            let counts = DomainCounts::new(&term.topology_key, cluster.residents.tally(query, &cluster.nodes));
            Repulsion { term, whose: Repeller::ThisPod, counts }
        });
        let of_others = cluster.residents.repellents_of(pod.pod).map(|(term, tally)| Repulsion {
            term,
            whose: Repeller::OtherPod,
            counts: DomainCounts::new(&term.topology_key, Rc::clone(tally)),
        });
        Self { cluster, pod: pod.pod, repulsions: own.chain(of_others).collect() }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.repulsions.is_empty()
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = &'c PeerTerm> {
        self.repulsions.iter().map(|repulsion| repulsion.term)
    }

    pub(super) fn total(&self) -> usize {
        self.repulsions.iter().map(|repulsion| repulsion.counts.total()).sum()
    }

    pub(super) fn count(&mut self, other: &'c Pod, node: &NodeInfo<'_>, movement: Move) {
        let residents = &self.cluster.residents;
        let against_it =
            other.constraints.peers.anti_affinity.iter().filter(|term| residents.selects(&term.peers, self.pod));
        for term in against_it {
            if !self.repulsions.iter().any(|it| it.whose == Repeller::OtherPod && it.term == term) {
                let counts = DomainCounts::new(&term.topology_key, Rc::default());
                self.repulsions.push(Repulsion { term, whose: Repeller::OtherPod, counts });
            }
        }
        for repulsion in &mut self.repulsions {
            let is_counted = match repulsion.whose {
                Repeller::ThisPod => residents.selects(&repulsion.term.peers, other),
                Repeller::OtherPod => other.constraints.peers.anti_affinity.contains(repulsion.term),
            };
            if is_counted {
                repulsion.counts.count(node, movement);
            }
        }
    }

    pub(super) fn check<'a>(&'a self, node: &NodeInfo<'a>) -> Option<Objection<'a>> {
        let labels = node.labels?;
        let residents = &self.cluster.residents;
        let objection = |Repulsion { term, whose, counts }: &'a Repulsion<'a>| {
            let (key, whose) = (&*term.topology_key, *whose);
            let is_known = !residents.lacks_namespaces_for(&term.peers);
            let is_repelled = |other: &Pod| whose == Repeller::ThisPod && residents.selects(&term.peers, other);
            let (reason, is_certain) = match labels.label(key) {
                LabelValue::Absent => return None,
                LabelValue::Is(domain) if counts.of(domain) > 0 => {
                    let other = counts.example(domain, self.cluster);
                    (PeerReason::Repelled { whose, other, key, domain }, is_known)
                }
                LabelValue::Unknown if counts.total() > 0 => {
                    (PeerReason::KeyUnknown { rule: PeerRule::Affinity, key }, false)
                }
                _ => {
                    let daemon = node.daemons.iter().find(|daemon| is_repelled(daemon.pod))?;
                    (PeerReason::RepelledByDaemon { daemon: daemon.name }, daemon.is_sure)
                }
            };
            Some(Objection { misfit: Misfit::Other(reason.into()), is_certain })
        };
        Objection::gravest(self.repulsions.iter().filter_map(objection))
    }
}
