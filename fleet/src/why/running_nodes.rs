//! Whether a Node that already runs has room for a waiting pod.

use model::nodes::start_up_taints::is_removed_on_joining;

use super::filters::{Fit, Misfit, NodeInfo, Objection};
use super::obstacles::Obstacle;
use super::reasons::RunningNodeReason;
use super::waiting::WaitingPod;
use super::workload_cluster::{RunningNode, WorkloadCluster};
use crate::cluster::Pod;
use crate::scheduling::{Resources, Taint};

/// What the running Nodes can do for a waiting pod.
#[derive(Default)]
pub(super) struct Placement<'a> {
    /// The first Node that takes it.
    pub node: Option<&'a str>,
    /// How many of the pods have room. The search ends once all do.
    pub count: usize,
    /// Why some Node may take the pod after all, or may not though it seems to.
    pub doubt: Option<Obstacle<'a>>,
    /// Why a Node does not take it that nearly does. No group's own reasons would say that.
    pub near_miss: Option<Obstacle<'a>>,
}

pub(super) fn place<'a>(cluster: &'a WorkloadCluster<'a>, waiting: &'a WaitingPod<'a>) -> Placement<'a> {
    let mut placement = Placement::default();
    for running in cluster.staying_nodes() {
        match waiting.filters.fit(&NodeInfo::of(running)) {
            Fit::Pass => {
                placement.node.get_or_insert(running.name());
                placement.count += waiting.filters.most_pods_on(running);
                if placement.count >= waiting.count {
                    break;
                }
            }
            // Labels are checked first, and a Node with the wrong ones is no near miss.
            Fit::Fail(Misfit::Label(_)) => {}
            Fit::Fail(_) | Fit::Unknown(_) if placement.doubt.is_some() => {}
            Fit::Fail(_) | Fit::Unknown(_) => {
                let objections = waiting.filters.objections(&NodeInfo::of(running));
                let refusal = NodeRefusal { cluster, waiting, running, objections };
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

/// A Node with the right labels that does not take the pod as things are.
struct NodeRefusal<'a> {
    cluster: &'a WorkloadCluster<'a>,
    waiting: &'a WaitingPod<'a>,
    running: &'a RunningNode<'a>,
    objections: Vec<Objection<'a>>,
}

impl<'a> NodeRefusal<'a> {
    /// Why this Node, or one like it, may take the pod in a while.
    fn doubt(&self) -> Option<Obstacle<'a>> {
        if self.objections.iter().any(|objection| self.lasts(objection)) {
            return None;
        }
        let node = self.running.name();
        if !self.objections.iter().any(Objection::is_about_resources) {
            return self.objections.iter().find_map(|objection| match &objection.misfit {
                Misfit::Taint(taint) => Some(Obstacle::possible(RunningNodeReason::TaintMayPass { node, taint })),
                Misfit::Other(reason) => Some(Obstacle::possible(reason.clone())),
                Misfit::Label(_) | Misfit::Resource { .. } => None,
            });
        }
        if self.has_room_once_others_leave() {
            return Some(Obstacle::possible(RunningNodeReason::RoomOnceOthersLeave { node, pod: self.waiting.pod }));
        }
        let group = self.cluster.unknown_group_of(self.running)?;
        let new_node_would_help =
            !self.waiting.is_of_daemon_set() && self.has_room_beside(&self.running.used_by_daemons);
        new_node_would_help.then(|| Obstacle::possible(RunningNodeReason::AnotherMayBeAdded { node, group }))
    }

    /// Whether the objection holds until someone acts.
    fn lasts(&self, objection: &Objection<'_>) -> bool {
        match objection.misfit {
            Misfit::Resource { .. } => false,
            Misfit::Taint(taint) => objection.is_certain && !self.is_passing(taint),
            Misfit::Label(_) | Misfit::Other(_) => objection.is_certain,
        }
    }

    fn is_passing(&self, taint: &Taint) -> bool {
        self.running.node.is_starting_under_karpenter()
            || self.cluster.autoscaler.options.ignores_taint(&taint.key)
            || is_removed_on_joining(&taint.key)
    }

    fn has_room_once_others_leave(&self) -> bool {
        let waiting = self.waiting;
        // The scheduler has tried preemption before it calls a Pod unschedulable.
        let may_preempt = !waiting.never_preempts && !waiting.pod.is_unschedulable;
        let may_be_lower = |other: &Pod| waiting.priority.is_none_or(|own| other.priority.unwrap_or(0) < own);
        let leaves = |other: &Pod| other.metadata.is_being_deleted() || (may_preempt && may_be_lower(other));
        self.running.pods.iter().any(|other| leaves(other))
            && self.has_room_beside(&self.running.used_by(|other| !leaves(other)))
    }

    fn has_room_beside(&self, used: &Resources) -> bool {
        let objections = self.waiting.filters.objections(&NodeInfo::with_usage(self.running, used));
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
        objections.next().is_none().then(|| Obstacle::certain(reason.clone()))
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
