//! Whether the pods of a Node that is drained have room on the others.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

use model::syntax::resource::CPU;

use super::candidates::Search;
use super::claims::Claims;
use super::filters::{Filters, Fit, GonePod, GonePods, Misfit, NodeInfo, PeerFilters, PodInfo};
use super::obstacles::Obstacle;
use super::reasons::{DrainReason, Immobility, PeerReason, Reason};
use super::workload_cluster::{RunningNode, WorkloadCluster};
use crate::cluster::Pod;
use crate::scheduling::{NodeAffinity, PodConstraints, Resources};

/// More than a Node has pods by default, so that each of them could get a Node of its own.
const MAX_DESTINATIONS: usize = 112;

/// Tries out the drain of one Node after another. Each is tried as if it were the only one.
pub(super) struct Drain<'c> {
    cluster: &'c WorkloadCluster<'c>,
    /// Pods of a lower priority give up their room to one that moves.
    expendable_below: i64,
    /// By the position of each Node, what the pods request that will stay on it.
    used: Vec<Resources>,
    destinations: RefCell<HashMap<DestinationKey, Destinations>>,
}

/// All that the search for a pod's destinations goes by.
#[derive(PartialEq, Eq, Hash)]
struct DestinationKey {
    /// Pods with equal constraints share one copy of them, so its address stands for all those pods.
    constraints: *const PodConstraints,
    volumes: Vec<Vec<NodeAffinity>>,
    /// For a pod with peers, how many Nodes of each class are taken.
    of_each_class: Option<usize>,
}

/// Nodes that may take a pod but for its peers. Its own may be among them.
#[derive(Clone)]
struct Destinations {
    positions: Rc<[usize]>,
    /// Whether a Node that is left out would be refused if all of these are.
    are_enough: bool,
}

struct MovingPod<'c> {
    pod: &'c Pod,
    filters: Filters<'c>,
    destinations: Destinations,
    /// What is not known of its claims.
    doubt: Option<Obstacle<'c>>,
}

impl<'c> Drain<'c> {
    pub(super) fn new(cluster: &'c WorkloadCluster<'c>, expendable_below: i64) -> Self {
        let is_expendable = |pod: &Pod| pod.priority.is_some_and(|priority| i64::from(priority) < expendable_below);
        let stays = |pod: &Pod| !pod.metadata.is_being_deleted() && !is_expendable(pod);
        let used = cluster.nodes.iter().map(|running| running.used_by(stays)).collect();
        Self { cluster, expendable_below, used, destinations: RefCell::default() }
    }

    /// `None` if all these pods can leave the Node.
    pub(super) fn obstacle(&self, from: &RunningNode<'_>, pods: &[&'c Pod]) -> Option<Obstacle<'c>> {
        let gone = Rc::new(pods.iter().map(|&pod| GonePod { pod, node: from.position }).collect());
        let moving: Vec<_> = pods.iter().map(|pod| self.prepare(PodInfo::as_it_is(pod), &gone, pods.len())).collect();
        let place_in_spec = |pod, pointer| self.cluster.owners.editable(pod).place_in_spec(pointer);

        let stuck = moving.iter().filter_map(|it| Some((it.pod, self.immobility(it, from)?)));
        // The autoscalers differ, by version too, on whether the drained Node still counts as a domain.
        if let Some((pod, cause)) = stuck.min_by_key(|(_, cause)| matches!(cause, Immobility::Spread)) {
            let is_certain = !matches!(cause, Immobility::Spread);
            return Some(
                Obstacle::certain_if(is_certain, DrainReason::CannotMove { pod, cause }).at(place_in_spec(pod, "")),
            );
        }
        for MovingPod { pod, filters, doubt, .. } in &moving {
            if let Some(part) = filters.unjudged(self.cluster).next() {
                let reason = DrainReason::Unjudged { pod, part };
                return Some(Obstacle::possible(reason).at(place_in_spec(pod, part.pointer())));
            }
            if let Some(doubt) = doubt {
                return Some(doubt.clone().only_possible().at(place_in_spec(pod, "/volumes")));
            }
        }
        (!self.all_fit_at_once(moving, from)).then(|| Obstacle::possible(DrainReason::MayNotAllFit))
    }

    /// Whether they can all leave it and keep what they prefer.
    pub(super) fn keeps_preferences(&self, from: &RunningNode<'_>, pods: &[&'c Pod]) -> bool {
        let gone = Rc::new(pods.iter().map(|&pod| GonePod { pod, node: from.position }).collect());
        let moving = pods.iter().map(|pod| self.prepare(PodInfo::with_preferences(pod), &gone, pods.len()));
        self.all_fit_at_once(moving.collect(), from)
    }

    fn prepare(&self, info: PodInfo<'c>, gone: &Rc<GonePods<'c>>, moving: usize) -> MovingPod<'c> {
        let pod = info.pod;
        let Claims { needs, obstacles } = Claims::of(self.cluster, pod, &pod.metadata.name);
        let volumes = needs.iter().map(|need| need.choices.clone()).collect();
        let info = PodInfo { volumes: needs.into(), gone: Rc::clone(gone), ..info };
        let filters = Filters::prepare(info, self.cluster);

        let enough =
            |peers: &PeerFilters<'_>| peers.most_refused().map_or(MAX_DESTINATIONS, |refused| refused + moving + 1);
        let of_each_class = filters.peers.as_ref().map(|peers| enough(peers).next_power_of_two().min(MAX_DESTINATIONS));
        let key = DestinationKey { constraints: Rc::as_ptr(&filters.pod.constraints), volumes, of_each_class };
        let mut known = self.destinations.borrow_mut();
        let destinations =
            known.entry(key).or_insert_with(|| self.find_destinations(&filters.pod, of_each_class)).clone();
        MovingPod { pod, filters, destinations, doubt: obstacles.into_deciding().into_iter().next() }
    }

    /// They serve every drain, so no pod counts as gone.
    fn find_destinations(&self, pod: &PodInfo<'c>, of_each_class: Option<usize>) -> Destinations {
        let filters = Filters::without_peers(PodInfo { gone: Rc::default(), ..pod.clone() }, self.cluster);
        let may_take = |to: &&RunningNode<'_>| !filters.fit(&NodeInfo::with_usage(to, &self.used[to.position])).fails();
        let search = self.search(&filters, self.expendable_below);
        let Some(most) = of_each_class else {
            let positions = search.nodes().filter(may_take).map(|to| to.position).take(MAX_DESTINATIONS).collect();
            return Destinations { positions, are_enough: true };
        };
        let (mut positions, mut are_enough) = (Vec::new(), true);
        for run in search.runs() {
            let before = positions.len();
            positions.extend(run.filter(may_take).map(|to| to.position).take(most));
            are_enough &= positions.len() - before < MAX_DESTINATIONS;
        }
        Destinations { positions: positions.into(), are_enough }
    }

    fn search<'a>(&self, filters: &'a Filters<'a>, displaces_below: i64) -> Search<'a>
    where
        'c: 'a,
    {
        Search { cluster: self.cluster, filters, displaces_below, heeds_peers: false }
    }

    /// `None` if some other Node may take the pod.
    fn immobility(&self, moving: &MovingPod<'c>, from: &RunningNode<'_>) -> Option<Immobility<'c>> {
        let others = moving.destinations.positions.iter().filter(|to| **to != from.position);
        let mut cause = None;
        for to in others {
            let objection =
                moving.filters.peers.as_ref()?.gravest_objection(&NodeInfo::of(&self.cluster.nodes[*to]))?;
            match objection.misfit {
                _ if !objection.is_certain || !moving.destinations.are_enough => return None,
                Misfit::Other(Reason::Peers(PeerReason::Skewed { .. })) => cause = Some(Immobility::Spread),
                _ => cause = cause.or(Some(Immobility::PodAffinity)),
            }
        }
        Some(cause.unwrap_or_else(|| self.why_no_destination(moving, from)))
    }

    /// By the Node that gets furthest through the filters. The first two of each class speak for it.
    fn why_no_destination(&self, moving: &MovingPod<'c>, from: &RunningNode<'_>) -> Immobility<'c> {
        let filters = &moving.filters;
        let runs = self.search(filters, i64::MAX).runs();
        let others = runs.flat_map(|run| run.take(2)).filter(|other| other.position != from.position);
        let volume = filters.pod.volumes.first().map(|need| Immobility::Volume { claim: need.claim });
        let cause_on = |other| match filters.fit_but_for_peers(&NodeInfo::of(other).whatever_its_room()) {
            Fit::Pass | Fit::Unknown(_) => Immobility::NoRoom,
            Fit::Fail(Misfit::Label(_)) => Immobility::Selector,
            Fit::Fail(Misfit::Other(Reason::Port(_))) => Immobility::HostPort,
            Fit::Fail(Misfit::Other(Reason::Volume(_))) => volume.unwrap_or(Immobility::Selector),
            Fit::Fail(_) => Immobility::Taints,
        };
        others.map(cause_on).min().unwrap_or_else(|| {
            let is_alone = self.cluster.staying_nodes().all(|other| other.position == from.position);
            let selects = !filters.pod.constraints.affinity.allows_all();
            if is_alone { Immobility::NoOtherNode } else { volume.filter(|_| !selects).unwrap_or(Immobility::Selector) }
        })
    }

    /// Tries one order: the pods with the fewest destinations first, then the largest, and last those that follow
    /// other pods. If that fails, another may work.
    fn all_fit_at_once(&self, mut moving: Vec<MovingPod<'c>>, from: &RunningNode<'_>) -> bool {
        moving.sort_by_key(|MovingPod { pod, destinations, .. }| {
            let constraints = &pod.constraints;
            (
                !constraints.peers.affinity.is_empty(),
                destinations.positions.len(),
                Reverse(constraints.requests.of(CPU)),
            )
        });
        let mut used_after_moves = HashMap::<usize, Resources>::new();
        let mut moved = Vec::<GonePod<'c>>::new();
        for MovingPod { pod, mut filters, destinations, .. } in moving {
            if let Some(peers) = &mut filters.peers {
                moved
                    .iter()
                    .for_each(|earlier| peers.add(earlier.pod, &NodeInfo::of(&self.cluster.nodes[earlier.node])));
            }
            let takes = |to: &usize| {
                let used = used_after_moves.get(to).unwrap_or(&self.used[*to]);
                let other = &self.cluster.nodes[*to];
                // Karpenter counts on no Node that it has not initialized.
                *to != from.position
                    && !other.node.is_starting_under_karpenter()
                    && filters.fit(&NodeInfo::with_usage(other, used)).passes()
            };
            let Some(to) = destinations.positions.iter().copied().find(takes) else { return false };
            used_after_moves.entry(to).or_insert_with(|| self.used[to].clone()).add(&pod.constraints.requests);
            moved.push(GonePod { pod, node: to });
        }
        true
    }
}
