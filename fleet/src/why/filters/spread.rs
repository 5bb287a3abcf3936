//! The pod's hard spread constraints.

use super::domain_counts::{DomainCounts, Move};
use super::filter::{Misfit, Objection};
use super::node_info::NodeInfo;
use super::pod_info::PodInfo;
use crate::cluster::Pod;
use crate::scheduling::{LabelValue, Spread};
use crate::why::reasons::{PeerReason, PeerRule};
use crate::why::workload_cluster::{SpreadScope, TallyQuery, WorkloadCluster};

#[derive(Clone)]
pub(super) struct SpreadFilter<'c> {
    cluster: &'c WorkloadCluster<'c>,
    constraints: Vec<CountedSpread<'c>>,
}

#[derive(Clone)]
struct CountedSpread<'c> {
    spread: &'c Spread,
    counts: DomainCounts<'c>,
    selects_itself: bool,
}

impl<'c> SpreadFilter<'c> {
    pub(super) fn prepare(pod: &PodInfo<'c>, cluster: &'c WorkloadCluster<'c>) -> Self {
        let spreads = &pod.peers.spreads;
        let counted = |spread: &'c Spread| {
            let scope = SpreadScope {
                keys: spreads.iter().map(|spread| spread.term.topology_key.clone()).collect(),
                affinity: spread.honors_affinity.then(|| pod.constraints.affinity.clone()),
                tolerations: spread.honors_taints.then(|| pod.constraints.tolerations.clone()),
            };
            let term = &spread.term;
            let query = TallyQuery {
                selectors: vec![term.peers.clone()],
                topology_key: term.topology_key.clone(),
                scope: Some(scope),
            };
            let counts = DomainCounts::new(&term.topology_key, cluster.residents.tally(query, &cluster.nodes));
            CountedSpread { spread, counts, selects_itself: cluster.residents.selects(&term.peers, pod.pod) }
        };
        Self { cluster, constraints: spreads.iter().map(counted).collect() }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.constraints.is_empty()
    }

    pub(super) fn total(&self) -> usize {
        self.constraints.iter().map(|it| it.counts.total()).sum()
    }

    pub(super) fn domains(&self) -> usize {
        self.constraints.iter().map(|it| it.counts.domains()).sum()
    }

    pub(super) fn count(&mut self, other: &Pod, node: &NodeInfo<'_>, movement: Move) {
        for CountedSpread { spread, counts, .. } in &mut self.constraints {
            if self.cluster.residents.selects(&spread.term.peers, other) {
                counts.count(node, movement);
            }
        }
    }

    pub(super) fn check<'a>(&'a self, node: &NodeInfo<'a>) -> Option<Objection<'a>> {
        let labels = node.labels?;
        let objection = |CountedSpread { spread, counts, selects_itself }: &'a CountedSpread<'a>| {
            let (rule, key) = (PeerRule::Spread, &*spread.term.topology_key);
            let too_few_domains = counts.domains() < spread.min_domains;
            let least = if too_few_domains { 0 } else { counts.least() };
            let (reason, is_certain) = match labels.label(key) {
                LabelValue::Absent => (PeerReason::LacksKey { rule, key }, true),
                LabelValue::Unknown => (PeerReason::KeyUnknown { rule, key }, false),
                LabelValue::Is(domain)
                    if counts.of(domain) + usize::from(*selects_itself) > least.saturating_add(spread.max_skew) =>
                {
                    (PeerReason::Skewed { spread, domain, count: counts.of(domain), least, too_few_domains }, true)
                }
                LabelValue::Is(_) | LabelValue::Unique => return None,
            };
            Some(Objection { misfit: Misfit::Other(reason.into()), is_certain })
        };
        Objection::gravest(self.constraints.iter().filter_map(objection))
    }
}
