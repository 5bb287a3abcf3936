//! Whether all of a workload's pods have a place, once the first has one.
//!
//! They are placed on trial twice: on what is sure, to say that they fit, and on all that may be, to say that they do
//! not.

mod new_node;
mod trial;

use std::collections::BTreeSet;

pub(super) use new_node::NamedNewNode;
pub(super) use trial::MAX_PLACED_SINGLY;
use trial::{Outcome, Trial};

use super::obstacles::Obstacle;
use super::reasons::{ReplicasReason, VolumeTie};
use super::running_nodes;
use super::scalers::{Estimate, Supply};
use super::waiting::WaitingPod;
use super::workload_cluster::WorkloadCluster;
use crate::cluster::NamespacedName;
use crate::scheduling::{HOSTNAME, PodClaim};

pub(super) struct Replicas<'a> {
    pub cluster: &'a WorkloadCluster<'a>,
    pub waiting: &'a WaitingPod<'a>,
}

/// What one group can add.
pub(super) struct GroupSupply<'a> {
    pub name: &'a str,
    pub supply: Supply<'a>,
}

impl<'a> Replicas<'a> {
    /// `None` if all fit. `supplies` gives `None` where something out of sight may add Nodes without end.
    pub(super) fn obstacle(&self, supplies: impl Fn(Estimate) -> Option<Vec<GroupSupply<'a>>>) -> Option<Obstacle<'a>> {
        let (all, place) = (self.waiting.count, self.waiting.place_of_count());
        if all <= 1 {
            return None;
        }
        if let Some(reason) = self.too_few_volumes() {
            return Some(Obstacle::certain(reason).at(place));
        }
        if let Some(obstacle) = self.shared_claim() {
            return Some(obstacle.at(self.waiting.place("/volumes")));
        }
        let sure = self.place(Estimate::Least, &supplies(Estimate::Least).unwrap_or_default(), true).placed;
        if sure >= all {
            return None;
        }
        let obstacle = supplies(Estimate::Most).and_then(|supplies| self.never_all(&supplies)).map(Obstacle::certain);
        Some(
            obstacle
                .unwrap_or_else(|| Obstacle::possible(ReplicasReason::OnlySomeSure { placed: sure, all }))
                .at(place),
        )
    }

    fn too_few_volumes(&self) -> Option<ReplicasReason<'a>> {
        let all = self.waiting.count;
        let mut needs = self.waiting.filters.pod.volumes.iter().filter(|need| need.is_for_each_pod);
        let need = needs.find(|need| matches!(need.tie, VolumeTie::FreeVolumes) && need.choices.len() < all)?;
        Some(ReplicasReason::TooFewVolumes { claim: need.claim, volumes: need.choices.len(), all })
    }

    /// For a claim that all the pods use.
    fn shared_claim(&self) -> Option<Obstacle<'a>> {
        let WaitingPod { pod, alike, constraints, .. } = self.waiting;
        let is_shared =
            |name: &&str| alike.iter().all(|other| other.claims.iter().any(|claim| claim.name() == Some(name)));
        let spreads_widely = constraints.peers.terms().any(|term| term.topology_key != HOSTNAME);
        pod.claims.iter().filter_map(PodClaim::name).filter(is_shared).find_map(|claim| {
            let spec =
                &self.cluster.state.storage.claims.get(&NamespacedName::new(&pod.metadata.namespace, claim))?.spec;
            let may_land_in_one_zone =
                spec.volume_name.is_empty() && !spec.access_modes.iter().any(|mode| mode.ends_with("Many"));
            if spec.is_for_one_pod() {
                Some(Obstacle::certain(ReplicasReason::ClaimIsForOnePod { claim }))
            } else {
                (may_land_in_one_zone && spreads_widely)
                    .then(|| Obstacle::possible(ReplicasReason::ClaimMayTieThem { claim }))
            }
        })
    }

    fn never_all(&self, supplies: &[GroupSupply<'a>]) -> Option<ReplicasReason<'a>> {
        let all = self.waiting.count;
        let by_room = self.place(Estimate::Most, supplies, false).placed;
        if by_room < all {
            return Some(ReplicasReason::TooMany {
                placed: by_room,
                all,
                groups: supplies.iter().map(|it| it.name).collect(),
            });
        }
        // With two rules over wider domains, another order of placing may get further than the one that is tried.
        let rules = &self.waiting.constraints.peers;
        let wide = rules.anti_affinity.iter().map(|term| &*term.topology_key).filter(|key| *key != HOSTNAME);
        let keys: BTreeSet<_> = wide.chain(rules.spreads.iter().map(|spread| &*spread.term.topology_key)).collect();
        if keys.len() > 1 || !rules.affinity.is_empty() || all > MAX_PLACED_SINGLY {
            return None;
        }
        let may_preempt = self
            .cluster
            .node_index
            .classes
            .iter()
            .any(|it| i64::from(it.lowest_priority) < self.waiting.displaces_below());
        if may_preempt && self.waiting.filters_of_all().peers.as_ref()?.most_refused() != Some(0) {
            return None;
        }
        let Outcome { placed, is_the_most } = self.place(Estimate::Most, supplies, true);
        let (key, is_spread) = (keys.first().copied().unwrap_or(HOSTNAME), !rules.spreads.is_empty());
        (placed < all && is_the_most).then_some(ReplicasReason::KeptApart { placed, all, key, is_spread })
    }

    fn place(&self, estimate: Estimate, supplies: &[GroupSupply<'a>], heeds_peers: bool) -> Outcome {
        let waiting = self.waiting;
        let peers = waiting.filters_of_all().peers.clone().filter(|_| heeds_peers);
        let rooms = running_nodes::rooms(self.cluster, waiting, estimate, peers.as_ref());
        let mut trial = Trial::new(waiting, estimate, rooms, supplies.iter().map(|it| &it.supply));
        match peers {
            Some(peers) => trial.place_singly(peers),
            None => trial.place_in_bulk(),
        }
        trial.outcome
    }
}
