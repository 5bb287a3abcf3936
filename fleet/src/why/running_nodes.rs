//! Whether a Node that already runs has room for a waiting pod.

use super::candidates::Search;
use super::filters::{Filters, Fit, Misfit, NodeInfo, Objection, PeerFilters};
use super::obstacles::Obstacle;
use super::reasons::{Reason, RunningNodeReason};
use super::scalers::Estimate;
use super::waiting::WaitingPod;
use super::workload_cluster::{RunningNode, WorkloadCluster};
use crate::cluster::Pod;
use crate::scheduling::{Resources, Taint};

/// What the running Nodes can do for a waiting pod.
#[derive(Default)]
pub(super) struct Placement<'a> {
    /// The first Node that takes it.
    pub node: Option<&'a str>,
    /// Why some Node may take the pod after all, or may not though it seems to.
    pub doubt: Option<Obstacle<'a>>,
    /// Why a Node does not take it that nearly does. No group's own reasons would say that.
    pub near_miss: Option<Obstacle<'a>>,
}

/// `is_lost` tells the Nodes that are not to be waited for.
pub(super) fn place<'a>(
    cluster: &'a WorkloadCluster<'a>,
    waiting: &'a WaitingPod<'a>,
    is_lost: impl Fn(&RunningNode<'_>) -> bool,
) -> Placement<'a> {
    let mut placement = Placement::default();
    let search =
        Search { cluster, filters: &waiting.filters, displaces_below: waiting.displaces_below(), heeds_peers: true };
    for running in search.nodes() {
        match waiting.filters.fit(&NodeInfo::of(running)) {
            Fit::Pass => {
                placement.node = Some(running.name());
                break;
            }
            // Labels are checked first, and a Node with the wrong ones is no near miss.
            Fit::Fail(Misfit::Label(_)) => {}
            Fit::Fail(_) | Fit::Unknown(_) if placement.doubt.is_some() || is_lost(running) => {}
            Fit::Fail(_) | Fit::Unknown(_) => {
                let refusal = NodeRefusal::new(cluster, waiting, &waiting.filters, running);
                placement.doubt = refusal.doubt();
                placement.near_miss = placement.near_miss.or_else(|| refusal.near_miss());
            }
        }
    }

    // What the scheduler has said of the pod outranks what was found here.
    let pod = waiting.pod;
    if let Some(node) = placement.node.take_if(|_| pod.is_unschedulable) {
        placement.doubt = Some(Obstacle::possible(RunningNodeReason::SchedulerDisagrees { node, pod }));
    } else if !pod.nominated_node.is_empty() {
        placement.doubt = Some(Obstacle::possible(RunningNodeReason::Nominated { node: &pod.nominated_node }));
    }
    placement
}

/// Enough of the running Nodes to place all the pods on, each with how many it takes but for their peers.
pub(super) fn rooms<'a>(
    cluster: &'a WorkloadCluster<'a>,
    waiting: &'a WaitingPod<'a>,
    estimate: Estimate,
    peers: Option<&PeerFilters<'_>>,
) -> Vec<(&'a RunningNode<'a>, usize)> {
    let filters = waiting.filters_of_all();
    let with_room = |running: &'a RunningNode<'a>| {
        let node = NodeInfo::of(running);
        let room = match estimate {
            Estimate::Least => filters.fit_but_for_peers(&node).passes().then(|| filters.most_pods_on(&node)),
            Estimate::Most => NodeRefusal::new(cluster, waiting, filters, running).most_room(),
        };
        Some((running, room?))
    };
    let displaces_below = if estimate == Estimate::Most { waiting.displaces_below() } else { i64::MIN };
    let search = Search { cluster, filters, displaces_below, heeds_peers: false };
    match peers {
        None => search.nodes().filter_map(with_room).take(waiting.count).collect(),
        Some(peers) => {
            let enough = peers.most_refused().map_or(usize::MAX, |refused| refused.saturating_add(waiting.count));
            search.runs().flat_map(|run| run.filter_map(with_room).take(enough)).collect()
        }
    }
}

/// A Node with the right labels that does not take the pod as things are.
struct NodeRefusal<'a> {
    cluster: &'a WorkloadCluster<'a>,
    waiting: &'a WaitingPod<'a>,
    filters: &'a Filters<'a>,
    running: &'a RunningNode<'a>,
    objections: Vec<Objection<'a>>,
}

impl<'a> NodeRefusal<'a> {
    fn new(
        cluster: &'a WorkloadCluster<'a>,
        waiting: &'a WaitingPod<'a>,
        filters: &'a Filters<'a>,
        running: &'a RunningNode<'a>,
    ) -> Self {
        Self { cluster, waiting, filters, running, objections: filters.objections(&NodeInfo::of(running)) }
    }

    /// How many of the pods it may take in a while, but for their peers. `None` if it takes none.
    fn most_room(&self) -> Option<usize> {
        let is_about_peers =
            |it: &&Objection<'_>| matches!(&it.misfit, Misfit::Other(reason) if reason.may_pass_for_a_later_replica());
        let used = self.running.used_by(|other| !self.leaves(other));
        let may_take_one = !self.objections.iter().filter(|it| !is_about_peers(it)).any(|it| self.lasts(it))
            && self.has_room_beside(&used);
        may_take_one.then(|| self.filters.most_pods_on(&NodeInfo::with_usage(self.running, &used)))
    }

    /// Why this Node, or one like it, may take the pod in a while.
    fn doubt(&self) -> Option<Obstacle<'a>> {
        let node = self.running.name();
        if self.objections.iter().any(|objection| self.lasts(objection)) {
            let mut lasting = self.objections.iter().filter(|objection| self.lasts(objection));
            return lasting.all(is_about_other_pods).then(|| self.another_may_be_added()).flatten();
        }
        if !self.objections.iter().any(Objection::is_about_resources) {
            return self.objections.iter().find_map(|objection| match &objection.misfit {
                Misfit::Taint(taint) => Some(Obstacle::possible(RunningNodeReason::TaintMayPass { node, taint })),
                Misfit::Other(_) if objection.is_certain => {
                    Some(Obstacle::possible(RunningNodeReason::RoomOnceOthersLeave { node, pod: self.waiting.pod }))
                }
                Misfit::Other(reason) => Some(self.waiting.obstacle(reason.clone(), false)),
                Misfit::Label(_) | Misfit::Resource { .. } => None,
            });
        }
        if self.has_room_once_others_leave() {
            return Some(Obstacle::possible(RunningNodeReason::RoomOnceOthersLeave { node, pod: self.waiting.pod }));
        }
        self.another_may_be_added()
    }

    fn another_may_be_added(&self) -> Option<Obstacle<'a>> {
        let (node, group) = (self.running.name(), self.cluster.may_gain_node_like(self.running)?);
        let new_node_would_help =
            !self.waiting.is_of_daemon_set() && self.has_room_beside(&self.running.used_by_daemons);
        new_node_would_help.then(|| Obstacle::possible(RunningNodeReason::AnotherMayBeAdded { node, group }))
    }

    /// Whether the objection holds until someone acts.
    fn lasts(&self, objection: &Objection<'_>) -> bool {
        match objection.misfit {
            Misfit::Resource { .. } => false,
            Misfit::Taint(taint) => objection.is_certain && !self.cluster.taint_may_pass(self.running, taint),
            Misfit::Other(_) if is_about_other_pods(objection) => {
                objection.is_certain && !self.may_lose_rival(objection)
            }
            Misfit::Label(_) | Misfit::Other(_) => objection.is_certain,
        }
    }

    /// Whether the pod is ending, or may be preempted.
    fn leaves(&self, other: &Pod) -> bool {
        let is_lower = i64::from(other.priority.unwrap_or(0)) < self.waiting.displaces_below();
        (is_lower || other.metadata.is_being_deleted()) && !self.filters.pod.gone.has(other, self.running)
    }

    /// Whether a pod leaves this Node that the objection may be about.
    fn may_lose_rival(&self, objection: &Objection<'_>) -> bool {
        let is_rival = |other: &Pod| match objection.misfit {
            Misfit::Other(Reason::Port(_)) => !other.constraints.ports.is_empty(),
            _ => !other.metadata.is_being_deleted(),
        };
        self.running.pods.iter().any(|other| self.leaves(other) && is_rival(other))
    }

    fn has_room_once_others_leave(&self) -> bool {
        self.running.pods.iter().any(|other| self.leaves(other))
            && self.has_room_beside(&self.running.used_by(|other| !self.leaves(other)))
    }

    fn has_room_beside(&self, used: &Resources) -> bool {
        let objections = self.filters.objections(&NodeInfo::with_usage(self.running, used));
        !objections.iter().any(Objection::is_about_resources)
    }

    fn near_miss(&self) -> Option<Obstacle<'a>> {
        self.sole_reason().or_else(|| self.full_for_daemon_set())
    }

    /// A reason such as a cordon, if lifting it alone would help.
    fn sole_reason(&self) -> Option<Obstacle<'a>> {
        // A cordon brings this taint, and takes it away again.
        let is_cordons_taint =
            |it: &&Objection<'_>| matches!(it.misfit, Misfit::Taint(taint) if taint.key == Taint::UNSCHEDULABLE);
        let mut objections = self.objections.iter().filter(|objection| !is_cordons_taint(objection));
        let Objection { misfit: Misfit::Other(reason), is_certain: true } = objections.next()? else { return None };
        objections.next().is_none().then(|| self.waiting.obstacle(reason.clone(), true))
    }

    /// A DaemonSet's pod selects its Node by name, so this is the only Node that it can have.
    fn full_for_daemon_set(&self) -> Option<Obstacle<'a>> {
        if !self.waiting.is_of_daemon_set() {
            return None;
        }
        let resource = self.objections.iter().find_map(|objection| match objection.misfit {
            Misfit::Resource { name, .. } => Some(name),
            _ => None,
        })?;
        let reason = RunningNodeReason::FullForDaemonSet {
            node: self.running.name(),
            resource,
            wanted: self.waiting.constraints.requests.of(resource),
            left: self.running.left_of(resource),
        };
        Some(Obstacle::certain(reason).at(self.waiting.place("")))
    }
}

/// Whether it would go with the pods that are in the way.
fn is_about_other_pods(objection: &Objection<'_>) -> bool {
    matches!(&objection.misfit, Misfit::Other(reason) if reason.may_pass_for_a_later_replica() || matches!(reason, Reason::Port(_)))
}
