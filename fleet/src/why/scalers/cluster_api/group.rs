//! Whether cluster-autoscaler scales a group of Cluster API's, and what the group's limits allow.

use crate::autoscaler::Release;
use crate::why::obstacles::{Obstacle, Obstacles};
use crate::why::reasons::{AutoscalerReason, GroupReason, Reason};
use crate::why::workload_cluster::{ClusterGroup, RunningNode, WorkloadCluster};
use crate::{ClusterApiDetails, Fact, NodeShape, ScaledKind};

const WAITS_FOR_ROLLOUTS_SINCE: Release = Release::new(35, 0);

/// A group of Cluster API's in the cluster that is asked about.
#[derive(Clone, Copy)]
pub(super) struct ClusterApiGroup<'c> {
    pub cluster: &'c WorkloadCluster<'c>,
    pub cluster_group: &'c ClusterGroup<'c>,
    pub details: &'c ClusterApiDetails,
}

impl<'c> ClusterApiGroup<'c> {
    /// What the group and its templates say that its Nodes will have.
    pub(super) fn declared(self) -> &'c NodeShape {
        &self.cluster_group.group.details.nodes
    }

    /// An obstacle that is only possible, and points at the group.
    pub(super) fn doubt(self, reason: impl Into<Reason<'c>>) -> Obstacle<'c> {
        Obstacle::possible(reason).at(self.cluster_group.group.place.clone())
    }

    pub(super) fn why_it_is_left_alone(self) -> Obstacles<'c> {
        let mut obstacles = Obstacles::default();
        if let Some(pause) = &self.details.pause {
            obstacles.add(Obstacle::certain(GroupReason::Paused(pause.value)).at(pause.place.clone()));
        }
        obstacles.extend(self.lacks_usable_limits());

        let (autoscaler, group) = (&self.cluster.autoscaler, self.cluster_group.group);
        if !autoscaler.watches(group) {
            let discovery = &autoscaler.options.discovery;
            let reason = AutoscalerReason::DoesNotDiscover { discovery, group };
            obstacles.add(Obstacle::certain_if(autoscaler.has_known_flags(), reason).at(discovery.place.clone()));
        }
        obstacles
    }

    fn lacks_usable_limits(self) -> Option<Obstacle<'c>> {
        let ClusterApiDetails { min, max, .. } = self.details;
        if let Some(unknown) = [min, max].into_iter().find(|limit| limit.value == Fact::Unknown) {
            return Some(Obstacle::possible(GroupReason::LimitsUnknown).at(unknown.place.clone()));
        }
        if max.count() != Some(0) {
            return None;
        }
        Some(if self.details.is_scaled_by_cloud {
            self.doubt(GroupReason::ScaledByCloud)
        } else if max.value.is_unset() && min.count() == Some(0) {
            let count = self.cluster_group.group.known_count().unwrap_or(0);
            let reason = GroupReason::NoMax { min_key: &min.key, max_key: &max.key, count };
            Obstacle::certain(reason).at(self.details.annotations.clone())
        } else {
            Obstacle::certain(GroupReason::MaxIsZero { key: &max.key }).at(max.place.clone())
        })
    }

    pub(super) fn at_max(self) -> Option<Obstacle<'c>> {
        let Some(count) = self.cluster_group.count else { return Some(self.doubt(GroupReason::MayBeAtMax)) };
        let limit = &self.details.max;
        let max = limit.count().filter(|max| *max > 0 && count >= *max)?;
        Some(Obstacle::certain(GroupReason::AtMax { key: &limit.key, max, count }).at(limit.place.clone()))
    }

    pub(super) fn in_a_rollout(self, running: &RunningNode<'_>) -> Option<Obstacle<'c>> {
        let waits = self.cluster.autoscaler.release >= WAITS_FOR_ROLLOUTS_SINCE;
        (waits && self.cluster.census.is_in_a_rollout(running))
            .then(|| Obstacle::certain(AutoscalerReason::WaitsForRollout).at(self.cluster_group.group.place.clone()))
    }

    /// The autoscaler drains such a Node, and then fails to delete it.
    pub(super) fn without_a_machine(self, running: &RunningNode<'_>) -> Option<Obstacle<'c>> {
        let group = self.cluster_group.group;
        if group.id.kind != ScaledKind::MachinePool || self.cluster.census.shows_machine_of(running) {
            return None;
        }
        Some(if self.details.is_pool_without_machines || self.cluster.state.sight.is_listed("Machine") {
            Obstacle::certain(AutoscalerReason::NeedsMachine).at(group.place.clone())
        } else {
            self.doubt(AutoscalerReason::MachineNotShown)
        })
    }

    pub(super) fn at_min(self) -> Option<Obstacle<'c>> {
        let limit = &self.details.min;
        let min = limit.count()?;
        match self.cluster_group.count {
            Some(count) if count <= min => {
                Some(Obstacle::certain(GroupReason::AtMin { key: &limit.key, min, count }).at(limit.place.clone()))
            }
            None if self.cluster_group.nodes.len() <= min => Some(Obstacle::possible(GroupReason::MayBeAtMin)),
            _ => None,
        }
    }
}
