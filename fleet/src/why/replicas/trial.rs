//! Places a workload's pods on the running Nodes, and on those that groups add.

use super::new_node::NamedNewNode;
use crate::why::filters::{NodeInfo, PeerFilters};
use crate::why::scalers::{Estimate, NewNode, Supply};
use crate::why::waiting::WaitingPod;
use crate::why::workload_cluster::RunningNode;

/// Pods that depend on each other are placed one by one, so only this many are.
pub(in crate::why) const MAX_PLACED_SINGLY: usize = 1000;

pub(super) struct Outcome {
    pub placed: usize,
    /// Whether no other way of placing them would get further.
    pub is_the_most: bool,
}

pub(super) struct Trial<'t, 'a> {
    waiting: &'a WaitingPod<'a>,
    estimate: Estimate,
    spots: Vec<Spot<'t>>,
    groups: Vec<GrowingGroup<'t>>,
    added_under_shared_limit: usize,
    pub outcome: Outcome,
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

struct GrowingGroup<'t> {
    supply: &'t Supply<'t>,
    added: usize,
    /// The least headroom among the kinds that it has added.
    headroom: usize,
    pods_left: usize,
}

impl<'t, 'a: 't> Trial<'t, 'a> {
    /// `rooms` are the running Nodes, each with how many of the pods it takes.
    pub(super) fn new(
        waiting: &'a WaitingPod<'a>,
        estimate: Estimate,
        rooms: Vec<(&'t RunningNode<'t>, usize)>,
        supplies: impl Iterator<Item = &'t Supply<'t>>,
    ) -> Self {
        let spot = |(running, room)| Spot { node: SpotNode::Running(running), room, group: None };
        Self {
            waiting,
            estimate,
            spots: rooms.into_iter().map(spot).collect(),
            groups: supplies.map(GrowingGroup::new).collect(),
            added_under_shared_limit: 0,
            outcome: Outcome { placed: 0, is_the_most: true },
        }
    }

    /// For pods that are not in each other's way.
    pub(super) fn place_in_bulk(&mut self) {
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
    pub(super) fn place_singly(&mut self, mut peers: PeerFilters<'a>) {
        let (wanted, domains) = (self.waiting.count.min(MAX_PLACED_SINGLY), peers.spread_domains());
        while self.outcome.placed < wanted {
            let before = self.outcome.placed;
            for spot in &mut self.spots {
                let group = spot.group.map(|position| &mut self.groups[position]);
                let has_room = spot.room > 0 && group.as_ref().is_none_or(|group| group.pods_left > 0);
                if self.outcome.placed == wanted || !has_room {
                    continue;
                }
                if takes(&peers, &spot.node.info(), self.estimate) {
                    peers.add(self.waiting.pod, &spot.node.info());
                    spot.room -= 1;
                    group.into_iter().for_each(|group| group.pods_left -= 1);
                    self.outcome.placed += 1;
                } else if peers.repel(&spot.node.info()) {
                    spot.room = 0;
                }
            }
            self.spots.retain(|spot| spot.room > 0);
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
                let node = NamedNewNode::new(kind.labels, self.outcome.placed);
                if !node.has_domains_for(self.waiting) {
                    self.outcome.is_the_most = false;
                } else if takes(peers, &node.info(), self.estimate) {
                    let group = &mut self.groups[position];
                    (group.added, group.headroom) = (group.added + 1, group.headroom.min(kind.headroom));
                    self.count_under_shared_limit(position, 1);
                    self.spots.push(Spot { node: SpotNode::New(node), room: kind.room, group: Some(position) });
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
            Self::New(node) => node.info(),
        }
    }
}
