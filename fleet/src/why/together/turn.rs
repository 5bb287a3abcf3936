//! Places one workload's pods in the room that the earlier workloads have left.

use std::cell::OnceCell;

use super::contender::Contender;
use super::ledger::{Ledger, Load, MAX_OPEN_NODES, NodeId, Placed, Site};
use crate::scheduling::Resources;
use crate::why::candidates::Search;
use crate::why::filters::{Filters, NodeInfo, NodeResources, PeerFilters, Usage};
use crate::why::replicas::MAX_PLACED_SINGLY;
use crate::why::scalers::{Estimate, NewNode, Supply};
use crate::why::waiting::WaitingPod;
use crate::why::workload_cluster::{RunningNode, WorkloadCluster};

/// A class of Nodes counts as full once the others have filled so many of those that are tried.
const MAX_FILLED_NODES: usize = 256;

struct Turn<'t, 'a> {
    cluster: &'a WorkloadCluster<'a>,
    contenders: &'t [Contender<'a>],
    position: usize,
    waiting: &'a WaitingPod<'a>,
    related: &'t [usize],
    ledger: &'t mut Ledger<'a>,
    /// For each of its groups. Most workloads need none.
    supplies: &'t [OnceCell<Supply<'a>>],
    /// `None` if no other pod bears on its place.
    peers: Option<PeerFilters<'a>>,
    /// How many pods are yet to be placed.
    left: usize,
    /// Those that suit it, and that others may have used.
    sites: Vec<Site>,
}

/// A Node with room for some more of the pods.
struct Spot {
    node: NodeId,
    site: Site,
    room: usize,
}

/// `None` if all the pods of the contender at `position` have a place. Otherwise, where they have looked for one.
pub(super) fn take<'a>(
    cluster: &'a WorkloadCluster<'a>,
    contenders: &[Contender<'a>],
    position: usize,
    related: &[usize],
    ledger: &mut Ledger<'a>,
) -> Option<Vec<Site>> {
    let Contender { waiting, groups, .. } = &contenders[position];
    let supplies = &Vec::from_iter(groups.iter().map(|_| OnceCell::new()));
    let mut turn = Turn {
        cluster,
        contenders,
        position,
        waiting,
        related,
        ledger,
        supplies,
        peers: None,
        left: 0,
        sites: Vec::new(),
    };
    let first = usize::from(waiting.surges_first()).min(waiting.count);
    if !turn.place(&waiting.filters, first) {
        return Some(turn.sites);
    }
    turn.ledger.remove_old_pods(waiting);
    (!turn.place(waiting.filters_of_all(), waiting.count - first)).then_some(turn.sites)
}

impl<'t, 'a> Turn<'t, 'a> {
    /// Whether so many pods all get a place.
    fn place(&mut self, filters: &'a Filters<'a>, count: usize) -> bool {
        if count == 0 {
            return true;
        }
        let related_pods: usize = self.related.iter().map(|other| self.ledger.placed[*other].len()).sum();
        if self.related.len().max(related_pods) >= MAX_PLACED_SINGLY {
            return false;
        }
        self.peers = self.peers_so_far(filters);
        let wanted = if self.peers.is_some() { count.min(MAX_PLACED_SINGLY) } else { count };
        self.left = wanted;

        let mut spots = self.on_running_nodes(filters);
        self.fill(&mut spots);
        if self.left > 0 {
            spots.extend(self.on_open_nodes(filters));
            self.fill(&mut spots);
        }
        while self.left > 0 && self.add_nodes(&mut spots) {
            self.fill(&mut spots);
        }
        self.left == 0 && wanted == count
    }

    fn peers_so_far(&self, filters: &Filters<'a>) -> Option<PeerFilters<'a>> {
        let for_related = || (!self.related.is_empty()).then(|| PeerFilters::even_if_idle(&filters.pod, self.cluster));
        let mut peers = filters.peers.clone().or_else(for_related)?;
        for &other in self.related.iter().chain([&self.position]) {
            for placed in &self.ledger.placed[other] {
                let node = labels_of(placed.node, self.cluster, self.ledger);
                (0..placed.pods).for_each(|_| peers.add(self.contenders[other].waiting.pod, &node));
            }
        }
        Some(peers)
    }

    /// Enough of them to place all the pods on.
    fn on_running_nodes(&mut self, filters: &'a Filters<'a>) -> Vec<Spot> {
        let mut spots = Vec::new();
        if self.waiting.pod.is_unschedulable {
            return spots;
        }
        // Replicas change what their peers allow. For one pod, that is known now.
        let changing_peers = self.peers.as_ref().filter(|_| self.left > 1);
        let fixed_peers = self.peers.as_ref().filter(|_| self.left == 1);
        let enough_of_a_run = changing_peers
            .and_then(PeerFilters::most_refused)
            .map_or(usize::MAX, |refused| refused.saturating_add(self.left));
        let search = Search { cluster: self.cluster, filters, displaces_below: i64::MIN, heeds_peers: self.left == 1 };
        let mut room_in_all = 0;
        for run in search.runs_from(self.ledger.uses_of_running_nodes) {
            let (mut found, mut filled) = (0, 0);
            for running in run.filter(|running| filters.fit_but_for_peers(&NodeInfo::of(running)).passes()) {
                let (node, site) = (NodeId::Running(running.position), Site::RunningNode(running.position));
                if fixed_peers.is_some_and(|peers| peers.allow(&NodeInfo::of(running)) != Some(true)) {
                    continue;
                }
                self.sites.push(site);
                match room_on_running(running, filters, self.ledger.load_on(node)) {
                    0 => filled += 1,
                    room => {
                        spots.push(Spot { node, site, room });
                        found += 1;
                        room_in_all += room;
                    }
                }
                if changing_peers.is_none() && room_in_all >= self.left {
                    return spots;
                }
                if found == enough_of_a_run || filled == MAX_FILLED_NODES {
                    self.sites.extend((filled == MAX_FILLED_NODES).then_some(Site::AnyRunningNode));
                    break;
                }
            }
        }
        spots
    }

    /// The Nodes that its groups have already added.
    fn on_open_nodes(&mut self, filters: &Filters<'a>) -> Vec<Spot> {
        let (mut spots, mut room_in_all) = (Vec::new(), 0);
        for (group, supply) in self.supplies() {
            self.sites.push(Site::Group(group));
            self.sites.extend((supply.shared_headroom < usize::MAX).then_some(Site::SharedLimit));
            for position in self.ledger.open_nodes(group) {
                let (node, added) = (NodeId::New(position), &self.ledger.new_nodes[position]);
                let Some(kind) = supply.kinds.iter().find(|kind| added.is_of(kind)) else { continue };
                let room = room_on_new(kind, filters, self.ledger.load_on(node));
                spots.extend((room > 0).then_some(Spot { node, site: Site::Group(group), room }));
                room_in_all += room;
                if self.peers.is_none() && room_in_all >= self.left {
                    return spots;
                }
            }
        }
        spots
    }

    /// Whether some group has added a Node that takes the next pod.
    fn add_nodes(&mut self, spots: &mut Vec<Spot>) -> bool {
        for (group, supply) in self.supplies() {
            for kind in supply.kinds.iter().filter(|kind| kind.room > 0) {
                let (headroom, node) = (self.ledger.headroom(group, supply, kind), self.ledger.next_node(kind));
                let is_allowed = |peers: &PeerFilters<'_>| {
                    node.has_domains_for(self.waiting) && peers.allow(&node.info()) == Some(true)
                };
                if headroom == 0 || !self.peers.as_ref().is_none_or(is_allowed) {
                    continue;
                }
                // No later workload would try any but the last of many Nodes, so the others are only counted.
                let needed = if self.peers.is_some() { 1 } else { self.left.div_ceil(kind.room).min(headroom) };
                let only_counted = needed.saturating_sub(MAX_OPEN_NODES);
                self.left -= only_counted * kind.room;
                self.ledger.grow(group, supply, kind, only_counted + 1);
                if supply.shared_headroom < usize::MAX {
                    self.ledger.note_taker(Site::SharedLimit, self.position);
                }
                spots.push(Spot { node: self.ledger.open(group, node), site: Site::Group(group), room: kind.room });
                return true;
            }
        }
        false
    }

    /// Goes round the spots until none takes another pod.
    fn fill(&mut self, spots: &mut Vec<Spot>) {
        loop {
            let before = self.left;
            for spot in spots.iter_mut() {
                let mut pods = spot.room.min(self.left);
                if let Some(peers) = self.peers.as_mut().filter(|_| pods > 0) {
                    let node = labels_of(spot.node, self.cluster, self.ledger);
                    pods = usize::from(peers.allow(&node) == Some(true));
                    if pods > 0 {
                        peers.add(self.waiting.pod, &node);
                    } else if peers.repel(&node) {
                        spot.room = 0;
                    }
                }
                if pods > 0 {
                    self.ledger.put(self.position, self.waiting, Placed { node: spot.node, pods });
                    self.ledger.note_taker(spot.site, self.position);
                    spot.room -= pods;
                    self.left -= pods;
                }
            }
            spots.retain(|spot| spot.room > 0);
            if self.left == 0 || self.left == before {
                return;
            }
        }
    }

    /// Each with its group's position.
    fn supplies(&self) -> impl Iterator<Item = (usize, &'t Supply<'a>)> + use<'t, 'a> {
        let waiting = self.waiting;
        self.contenders[self.position].groups.iter().zip(self.supplies).map(move |(suited, supply)| {
            (suited.position, supply.get_or_init(|| suited.group.supply(waiting, Estimate::Least)))
        })
    }
}

/// The Node, as far as the peers' filters read it.
fn labels_of<'n>(node: NodeId, cluster: &'n WorkloadCluster<'_>, ledger: &'n Ledger<'_>) -> NodeInfo<'n> {
    match node {
        NodeId::Running(position) => NodeInfo::of(&cluster.nodes[position]),
        NodeId::New(position) => ledger.new_nodes[position].info(),
    }
}

fn room_on_running(running: &RunningNode<'_>, filters: &Filters<'_>, load: Option<&Load<'_>>) -> usize {
    let Some(load) = load else { return filters.most_pods_on(&NodeInfo::of(running)) };
    // The ledger has taken the old Pods away, and the filters would do so again.
    let old_pods = filters.pod.gone.freed_on(running);
    let used: Resources = [&running.used, &load.requests].into_iter().chain(old_pods).sum();
    room_beside(load, &NodeInfo::with_usage(running, &used), filters)
}

fn room_on_new(kind: &NewNode<'_>, filters: &Filters<'_>, load: Option<&Load<'_>>) -> usize {
    let Some(load) = load else { return kind.room };
    let room_at_size = |size: &NodeResources<'_>| {
        let used: Resources = [size.usage.most, &load.requests].into_iter().sum();
        let resources = NodeResources { usage: Usage { least: &used, most: &used }, ..*size };
        room_beside(load, &NodeInfo { resources: Some(resources), ..NodeInfo::default() }, filters)
    };
    kind.sizes.iter().map(room_at_size).min().unwrap_or(0)
}

fn room_beside(load: &Load<'_>, node: &NodeInfo<'_>, filters: &Filters<'_>) -> usize {
    let mut ports = filters.pod.constraints.ports.iter();
    let is_port_taken = ports.any(|port| load.ports.iter().any(|taken| taken.clashes_with(port)));
    if is_port_taken || !filters.fit_but_for_peers(node).passes() { 0 } else { filters.most_pods_on(node) }
}
