//! Whether the pods of a Node that is drained have room on the others.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

use model::syntax::resource::CPU;

use super::filters::{Filters, NodeInfo, PodInfo};
use super::obstacles::Obstacle;
use super::reasons::{DrainReason, Immobility};
use super::workload_cluster::{RunningNode, WorkloadCluster};
use crate::cluster::Pod;
use crate::scheduling::{PodConstraints, Resources};

/// More than a Node has pods by default, so that each of them could get a Node of its own.
const MAX_DESTINATIONS: usize = 112;

/// Tries out the drain of one Node after another. Each is tried as if it were the only one.
pub(super) struct Drain<'c> {
    cluster: &'c WorkloadCluster<'c>,
    /// By the position of each Node, what the pods request that will stay on it.
    used: Vec<Resources>,
    /// Pods with equal constraints share one copy of them, so its address stands for all those pods.
    destinations: RefCell<HashMap<*const PodConstraints, Rc<[usize]>>>,
}

struct MovingPod<'c> {
    pod: &'c Pod,
    filters: Filters<'c>,
    /// The positions of the first Nodes that may take it. Its own may be among them.
    destinations: Rc<[usize]>,
}

impl<'c> Drain<'c> {
    /// `makes_way` tells the pods that give up their room to one that moves.
    pub(super) fn new(cluster: &'c WorkloadCluster<'c>, makes_way: impl Fn(&Pod) -> bool) -> Self {
        let stays = |pod: &Pod| !pod.metadata.is_being_deleted() && !makes_way(pod);
        let used = cluster.nodes.iter().map(|running| running.used_by(stays)).collect();
        Self { cluster, used, destinations: RefCell::default() }
    }

    /// `None` if all these pods can leave the Node.
    pub(super) fn obstacle(&self, from: &RunningNode<'_>, pods: &[&'c Pod]) -> Option<Obstacle<'c>> {
        let moving: Vec<_> = pods.iter().map(|pod| self.prepare(pod)).collect();
        let place_in_spec = |pod, pointer| self.cluster.owners.editable(pod).place_in_spec(pointer);

        if let Some(stuck) = moving.iter().find(|it| it.destinations.iter().all(|to| *to == from.position)) {
            let reason = DrainReason::CannotMove { pod: stuck.pod, cause: self.immobility(stuck, from) };
            return Some(Obstacle::certain(reason).at(place_in_spec(stuck.pod, "")));
        }
        for MovingPod { pod, filters, .. } in &moving {
            if let Some(part) = filters.unjudged().next() {
                let reason = DrainReason::Unjudged { pod, part };
                return Some(Obstacle::possible(reason).at(place_in_spec(pod, part.pointer())));
            }
        }
        (!self.all_fit_at_once(moving, from)).then(|| Obstacle::possible(DrainReason::MayNotAllFit))
    }

    fn prepare(&self, pod: &'c Pod) -> MovingPod<'c> {
        let filters = Filters::prepare(&PodInfo::as_it_is(pod), self.cluster);
        let mut known = self.destinations.borrow_mut();
        let destinations =
            known.entry(Rc::as_ptr(&pod.constraints)).or_insert_with(|| self.find_destinations(&filters));
        MovingPod { pod, filters, destinations: Rc::clone(destinations) }
    }

    fn find_destinations(&self, filters: &Filters<'_>) -> Rc<[usize]> {
        let may_take = |to: &&RunningNode<'_>| !filters.fit(&NodeInfo::with_usage(to, &self.used[to.position])).fails();
        self.cluster.staying_nodes().filter(may_take).map(|to| to.position).take(MAX_DESTINATIONS).collect()
    }

    fn immobility(&self, stuck: &MovingPod<'_>, from: &RunningNode<'_>) -> Immobility {
        let mut others = self.cluster.staying_nodes().filter(|other| other.position != from.position);
        if others.all(|other| stuck.filters.fit(&NodeInfo::of(other).whatever_its_room()).fails()) {
            Immobility::NoOtherNodeAllowed
        } else {
            Immobility::NoRoom
        }
    }

    /// Tries one order: the pods with the fewest destinations first, then the largest. If that fails, another may work.
    fn all_fit_at_once(&self, mut moving: Vec<MovingPod<'_>>, from: &RunningNode<'_>) -> bool {
        moving.sort_by_key(|it| (it.destinations.len(), Reverse(it.pod.constraints.requests.of(CPU))));
        let mut used_after_moves = HashMap::<usize, Resources>::new();
        for MovingPod { pod, filters, destinations } in &moving {
            let takes = |to: &usize| {
                let used = used_after_moves.get(to).unwrap_or(&self.used[*to]);
                *to != from.position && filters.fit(&NodeInfo::with_usage(&self.cluster.nodes[*to], used)).passes()
            };
            let Some(to) = destinations.iter().copied().find(takes) else { return false };
            used_after_moves.entry(to).or_insert_with(|| self.used[to].clone()).add(&pod.constraints.requests);
        }
        true
    }
}
