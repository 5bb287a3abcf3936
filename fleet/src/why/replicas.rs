//! Whether all of a workload's pods have a place, once the first has one.
//!
//! They are placed twice on trial: on what is sure, to say that they fit, and on all that may be, to say that they do not.

use std::collections::BTreeSet;

use super::filters::{NodeInfo, NodeLabels, PeerFilters};
use super::obstacles::Obstacle;
use super::reasons::{ReplicasReason, VolumeTie};
use super::running_nodes;
use super::scalers::{Estimate, NewNode, Supply};
use super::waiting::WaitingPod;
use super::workload_cluster::{RunningNode, WorkloadCluster};
use crate::scheduling::{HOSTNAME, LabelValue};

/// Pods that depend on each other are placed one by one, so only this many are.
const MAX_PLACED_SINGLY: usize = 1000;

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
        let mut trial = Trial {
            waiting,
            estimate,
            spots: rooms
                .into_iter()
                .map(|(running, room)| Spot { node: SpotNode::Running(running), room, group: None })
                .collect(),
            groups: supplies.iter().map(|it| GrowingGroup::new(&it.supply)).collect(),
            added_under_shared_limit: 0,
            outcome: Outcome { placed: 0, is_the_most: true },
        };
        match peers {
            Some(peers) => trial.place_singly(peers),
            None => trial.place_in_bulk(),
        }
        trial.outcome
    }
}

struct Outcome {
    placed: usize,
    /// Whether no other way of placing them would get further.
    is_the_most: bool,
}

struct Trial<'t, 'a> {
    waiting: &'a WaitingPod<'a>,
    estimate: Estimate,
    spots: Vec<Spot<'t>>,
    groups: Vec<GrowingGroup<'t>>,
    added_under_shared_limit: usize,
    outcome: Outcome,
}

/// A Node with room for some more of the pods.
struct Spot<'t> {
    node: SpotNode<'t>,
    room: usize,
    /// For a new Node, its position among the groups.
    group: Option<usize>,
}

enum SpotNode<'t> {
    Running(&'t RunningNode<'t>),
    New(NamedNewNode<'t>),
}

/// Each new Node is a domain of its own, and so needs a name.
struct NamedNewNode<'t> {
    labels: &'t dyn NodeLabels,
    name: String,
}

struct GrowingGroup<'t> {
    supply: &'t Supply<'t>,
    added: usize,
    /// The least headroom among the kinds that it has added.
    headroom: usize,
    pods_left: usize,
}

impl<'t, 'a: 't> Trial<'t, 'a> {
    fn place_in_bulk(&mut self) {
        let mut placed = self.spots.iter().map(|spot| spot.room).fold(0, usize::saturating_add);
        for position in 0..self.groups.len() {
            let wanted = self.waiting.count.saturating_sub(placed);
            let with_nodes = |kind: &NewNode<'_>| {
                let nodes = self.headroom(position, kind).min(wanted.div_ceil(kind.room.max(1)));
                (kind.room.saturating_mul(nodes), nodes)
            };
            let supply = self.groups[position].supply;
            let (pods, nodes) = supply.kinds.iter().map(with_nodes).max().unwrap_or_default();
            placed = placed.saturating_add(pods.min(supply.most_pods));
            self.count_under_shared_limit(position, nodes);
        }
        self.outcome.placed = placed;
    }

    /// Goes round the Nodes, as the scheduler spreads pods, and adds one only when none takes another pod.
    fn place_singly(&mut self, mut peers: PeerFilters<'a>) {
        let (wanted, domains) = (self.waiting.count.min(MAX_PLACED_SINGLY), peers.spread_domains());
        while self.outcome.placed < wanted {
            let before = self.outcome.placed;
            for spot in &mut self.spots {
                let group = spot.group.map(|position| &mut self.groups[position]);
                let has_room = spot.room > 0 && group.as_ref().is_none_or(|group| group.pods_left > 0);
                if self.outcome.placed < wanted && has_room && takes(&peers, &spot.node.info(), self.estimate) {
                    peers.add(self.waiting.pod, &spot.node.info());
                    spot.room -= 1;
                    group.into_iter().for_each(|group| group.pods_left -= 1);
                    self.outcome.placed += 1;
                }
            }
            if self.outcome.placed == before && !self.add_node(&peers) {
                break;
            }
        }
        // A new domain holds the others back, so it matters when it came.
        self.outcome.is_the_most &= peers.spread_domains() == domains;
    }

    /// Whether some group has added a Node that takes the next pod.
    fn add_node(&mut self, peers: &PeerFilters<'_>) -> bool {
        for position in 0..self.groups.len() {
            for kind in &self.groups[position].supply.kinds {
                if kind.room == 0 || self.headroom(position, kind) == 0 || self.groups[position].pods_left == 0 {
                    continue;
                }
                let node =
                    SpotNode::New(NamedNewNode { labels: kind.labels, name: format!("new Node {}", self.spots.len()) });
                let mut keys = self.waiting.constraints.peers.terms().map(|term| &term.topology_key);
                if keys.any(|key| key != HOSTNAME && kind.labels.label(key) == LabelValue::Unknown) {
                    self.outcome.is_the_most = false;
                } else if takes(peers, &node.info(), self.estimate) {
                    let group = &mut self.groups[position];
                    (group.added, group.headroom) = (group.added + 1, group.headroom.min(kind.headroom));
                    self.count_under_shared_limit(position, 1);
                    self.spots.push(Spot { node, room: kind.room, group: Some(position) });
                    return true;
                }
            }
        }
        false
    }

    fn headroom(&self, position: usize, kind: &NewNode<'_>) -> usize {
        let group = &self.groups[position];
        let own = group.headroom.min(kind.headroom).saturating_sub(group.added);
        // Which group gets the Nodes under a shared limit is not known, so at the most each gets all.
        let taken = if self.estimate == Estimate::Least { self.added_under_shared_limit } else { group.added };
        own.min(group.supply.shared_headroom.saturating_sub(taken))
    }

    fn count_under_shared_limit(&mut self, position: usize, nodes: usize) {
        if self.groups[position].supply.shared_headroom < usize::MAX {
            self.added_under_shared_limit += nodes;
        }
    }
}

fn takes<'a>(peers: &'a PeerFilters<'a>, node: &NodeInfo<'a>, estimate: Estimate) -> bool {
    peers.allow(node).unwrap_or(estimate == Estimate::Most)
}

impl<'t> GrowingGroup<'t> {
    fn new(supply: &'t Supply<'t>) -> Self {
        Self { supply, added: 0, headroom: usize::MAX, pods_left: supply.most_pods }
    }
}

impl SpotNode<'_> {
    fn info(&self) -> NodeInfo<'_> {
        match self {
            Self::Running(running) => NodeInfo::of(running),
            Self::New(node) => NodeInfo { labels: Some(node), ..NodeInfo::default() },
        }
    }
}

impl NodeLabels for NamedNewNode<'_> {
    fn label(&self, key: &str) -> LabelValue<'_> {
        if key == HOSTNAME { LabelValue::Is(&self.name) } else { self.labels.label(key) }
    }
}
