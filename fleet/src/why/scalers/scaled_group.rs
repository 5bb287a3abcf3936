//! A group of any kind: what its scaler would do, corrected by what has happened.

use super::scaler::Scaler;
use super::supply::{Estimate, Supply};
use crate::cluster::Controller;
use crate::why::drain::Drain;
use crate::why::observed::{GroupActivity, removal_history};
use crate::why::obstacles::{Obstacle, Obstacles};
use crate::why::reasons::{GroupReason, NodePoolReason, ObservedReason, Reason};
use crate::why::waiting::WaitingPod;
use crate::why::workload_cluster::{RunningNode, WorkloadCluster};

pub(in crate::why) struct ScaledGroup<'c> {
    pub kind: &'c str,
    pub namespace: &'c str,
    pub name: &'c str,
    pub activity: GroupActivity<'c>,
    pub(super) scaler: Box<dyn Scaler + 'c>,
    /// Why it neither grows nor shrinks, whatever its scaler would do.
    pub(super) stopped: Option<Obstacle<'c>>,
}

impl<'c> ScaledGroup<'c> {
    pub(in crate::why) fn obstacles_to_growth(&'c self, waiting: &'c WaitingPod<'c>) -> Obstacles<'c> {
        let mut obstacles = self.scaler.obstacles_to_growth(waiting);
        if !obstacles.has_certain() {
            // Karpenter may choose another instance type for a pod that it has not tried.
            let was_tried = waiting.pod.is_unschedulable && waiting.pod.waits_since <= self.activity.failed_at;
            let may_differ = self.scaler.controller() == Some(Controller::Karpenter) && !was_tried;
            obstacles.extend(self.activity.failure.clone().map(|it| if may_differ { it.only_possible() } else { it }));
        }
        let count = self.activity.coming;
        for doubt in obstacles.possible.iter_mut().filter(|doubt| count > 0 && is_about_missing_nodes(&doubt.reason)) {
            doubt.reason = ObservedReason::OnTheirWay { count }.into();
        }
        obstacles.extend(self.stopped.clone());
        obstacles
    }

    pub(in crate::why) fn supply(&'c self, waiting: &'c WaitingPod<'c>, estimate: Estimate) -> Supply<'c> {
        let mut supply = self.scaler.supply(waiting, estimate);
        // Its count has the machines that are on their way, and those are still empty.
        if estimate == Estimate::Least && self.scaler.controller() == Some(Controller::ClusterAutoscaler) {
            supply.kinds.iter_mut().for_each(|kind| kind.headroom = kind.headroom.saturating_add(self.activity.coming));
        }
        supply
    }

    pub(in crate::why) fn obstacles_to_removal(
        &'c self,
        cluster: &WorkloadCluster<'c>,
        running: &'c RunningNode<'c>,
        drain: &Drain<'c>,
    ) -> Obstacles<'c> {
        let mut obstacles = self.scaler.obstacles_to_removal(running, drain);
        obstacles.extend(self.stopped.clone());
        if !obstacles.has_certain() && self.scaler.controller() == Some(Controller::ClusterAutoscaler) {
            let history = removal_history(cluster, running, self.activity.status);
            obstacles.extend(history.filter(|it| it.is_certain || obstacles.is_clear()));
        }
        obstacles
    }
}

fn is_about_missing_nodes(reason: &Reason<'_>) -> bool {
    matches!(
        reason,
        Reason::Group(GroupReason::NodeMayBeComing { .. }) | Reason::NodePool(NodePoolReason::NodesNotShown { .. })
    )
}
