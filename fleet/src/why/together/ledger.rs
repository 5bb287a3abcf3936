//! What the workloads that have been placed so far have taken.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::scheduling::{HostPort, Resources};
use crate::why::replicas::NamedNewNode;
use crate::why::scalers::{NewNode, Supply};
use crate::why::waiting::WaitingPod;
use crate::why::workload_cluster::OwnerName;

/// Later workloads try only so many of a group's new Nodes, which keeps the cost of each bounded.
pub(super) const MAX_OPEN_NODES: usize = 256;

#[derive(Default)]
pub(super) struct Ledger<'a> {
    pub new_nodes: Vec<NamedNewNode<'a>>,
    /// For each contender, the Nodes that have its pods.
    pub placed: Vec<Vec<Placed>>,
    /// How many times a running Node has been given pods.
    pub uses_of_running_nodes: usize,
    loads: HashMap<NodeId, Load<'a>>,
    groups: HashMap<usize, GrownGroup>,
    added_under_shared_limit: usize,
    takers: HashMap<Site, Takers>,
    /// The workloads whose old Pods have gone.
    replaced: HashSet<OwnerName<'a>>,
}

/// A position among the cluster's Nodes, or among the new ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum NodeId {
    Running(usize),
    New(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub node: NodeId,
    pub pods: usize,
}

/// Something of which workloads can take too much.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Site {
    RunningNode(usize),
    /// For a search that has given up before it has tried each of them.
    AnyRunningNode,
    Group(usize),
    /// The autoscaler's limits on the whole cluster.
    SharedLimit,
}

/// What has changed on one Node.
#[derive(Default)]
pub(super) struct Load<'a> {
    /// Those of the new pods, less those of the Pods that they replace.
    pub requests: Resources,
    pub ports: Vec<&'a HostPort>,
}

#[derive(Default)]
struct GrownGroup {
    added: usize,
    /// The least headroom among the kinds that it has added.
    headroom: Option<usize>,
    /// The positions of its latest new Nodes.
    open: VecDeque<usize>,
}

#[derive(Default)]
struct Takers {
    contenders: Vec<usize>,
    /// How many of the first have been found to compete.
    contested: usize,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(contenders: usize) -> Self {
        Self { placed: vec![Vec::new(); contenders], ..Self::default() }
    }

    pub(super) fn load_on(&self, node: NodeId) -> Option<&Load<'a>> {
        self.loads.get(&node)
    }

    pub(super) fn put(&mut self, contender: usize, waiting: &'a WaitingPod<'a>, placed: Placed) {
        let load = self.loads.entry(placed.node).or_default();
        load.requests.add_times(&waiting.constraints.requests, placed.pods as i64);
        load.ports.extend(&waiting.constraints.ports);
        self.placed[contender].push(placed);
        if matches!(placed.node, NodeId::Running(_)) {
            self.uses_of_running_nodes += 1;
            self.note_taker(Site::AnyRunningNode, contender);
        }
    }

    /// Frees the room of the Pods that the workload replaces.
    pub(super) fn remove_old_pods(&mut self, waiting: &'a WaitingPod<'a>) {
        let mut gone = waiting.filters_of_all().pod.gone.iter().peekable();
        if gone.peek().is_some() && self.replaced.insert(waiting.owner) {
            for old in gone {
                let load = self.loads.entry(NodeId::Running(old.node)).or_default();
                load.requests.add_times(&old.pod.constraints.requests, -1);
            }
        }
    }

    /// How many more such Nodes the group may add.
    pub(super) fn headroom(&self, group: usize, supply: &Supply<'_>, kind: &NewNode<'_>) -> usize {
        let own = self.groups.get(&group).map_or(kind.headroom, |grown| {
            kind.headroom.min(grown.headroom.unwrap_or(usize::MAX)).saturating_sub(grown.added)
        });
        own.min(supply.shared_headroom.saturating_sub(self.added_under_shared_limit))
    }

    /// Counts so many new Nodes against the limits.
    pub(super) fn grow(&mut self, group: usize, supply: &Supply<'_>, kind: &NewNode<'_>, nodes: usize) {
        let grown = self.groups.entry(group).or_default();
        grown.added = grown.added.saturating_add(nodes);
        grown.headroom = Some(kind.headroom.min(grown.headroom.unwrap_or(usize::MAX)));
        if supply.shared_headroom < usize::MAX {
            self.added_under_shared_limit = self.added_under_shared_limit.saturating_add(nodes);
        }
    }

    /// The next new Node, if it is of this kind.
    pub(super) fn next_node(&self, kind: &NewNode<'a>) -> NamedNewNode<'a> {
        NamedNewNode::new(kind.labels, self.new_nodes.len())
    }

    /// Lets later workloads use what is left of a new Node.
    pub(super) fn open(&mut self, group: usize, node: NamedNewNode<'a>) -> NodeId {
        let (open, position) = (&mut self.groups.entry(group).or_default().open, self.new_nodes.len());
        if open.len() == MAX_OPEN_NODES {
            open.pop_front();
        }
        open.push_back(position);
        self.new_nodes.push(node);
        NodeId::New(position)
    }

    /// The latest comes first.
    pub(super) fn open_nodes(&self, group: usize) -> impl Iterator<Item = usize> {
        self.groups.get(&group).into_iter().flat_map(|grown| grown.open.iter().rev().copied())
    }

    pub(super) fn note_taker(&mut self, site: Site, contender: usize) {
        let takers = &mut self.takers.entry(site).or_default().contenders;
        if takers.last() != Some(&contender) {
            takers.push(contender);
        }
    }

    pub(super) fn takers_of(&self, site: Site) -> &[usize] {
        self.takers.get(&site).map_or(&[], |takers| &takers.contenders)
    }

    /// Its takers, without those that an earlier call has given.
    pub(super) fn newly_contested(&mut self, site: Site) -> Vec<usize> {
        let Some(Takers { contenders, contested }) = self.takers.get_mut(&site) else { return Vec::new() };
        contenders[std::mem::replace(contested, contenders.len())..].to_vec()
    }
}
