//! A group of Cluster API's, which cluster-autoscaler scales.

// Each module uses only those above it.
mod group;

mod template_at_zero;

mod scale_from_zero;

mod next_node;

use std::cell::OnceCell;
use std::rc::Rc;

use group::ClusterApiGroup;
use next_node::NextNodes;

use super::cluster_autoscaler::{ClusterAutoscaler, GroupThresholds};
use super::scaler::Scaler;
use super::supply::{Estimate, Supply};
use crate::ClusterApiDetails;
use crate::cluster::Controller;
use crate::why::drain::Drain;
use crate::why::obstacles::{Obstacle, Obstacles};
use crate::why::reasons::GroupReason;
use crate::why::waiting::WaitingPod;
use crate::why::workload_cluster::{ClusterGroup, RunningNode, WorkloadCluster};

pub(super) struct ClusterApiScaler<'c> {
    group: ClusterApiGroup<'c>,
    autoscaler: Rc<ClusterAutoscaler<'c>>,
    /// Why the autoscaler neither grows nor shrinks the group, or may not.
    left_alone: Obstacles<'c>,
    /// Worked out when the first pod asks.
    next_nodes: OnceCell<NextNodes<'c>>,
}

impl<'c> ClusterApiScaler<'c> {
    pub(super) fn new(
        cluster: &'c WorkloadCluster<'c>,
        cluster_group: &'c ClusterGroup<'c>,
        details: &'c ClusterApiDetails,
        autoscaler: Rc<ClusterAutoscaler<'c>>,
    ) -> Self {
        let group = ClusterApiGroup { cluster, cluster_group, details };
        Self { group, autoscaler, left_alone: group.why_it_is_left_alone(), next_nodes: OnceCell::new() }
    }

    fn next_nodes(&self) -> &NextNodes<'c> {
        self.next_nodes.get_or_init(|| NextNodes::new(self.group, self.is_scaled()))
    }

    /// How many Nodes it may gain. At the most, each of its Nodes that the input does not show is an empty one.
    fn headroom(&self, estimate: Estimate) -> usize {
        let ClusterApiGroup { cluster_group, details, .. } = self.group;
        match (estimate, details.max.count().zip(cluster_group.count)) {
            (Estimate::Least, known) => known.map_or(0, |(max, count)| max.saturating_sub(count)),
            (Estimate::Most, Some((max, count))) if !details.is_scaled_by_cloud => {
                max.max(count).saturating_sub(cluster_group.nodes.len())
            }
            (Estimate::Most, _) => usize::MAX,
        }
    }

    fn is_scaled(&self) -> bool {
        !self.left_alone.has_certain()
    }

    /// What stands in the way of both growing and shrinking.
    fn obstacles_to_scaling(&self) -> Obstacles<'c> {
        let mut obstacles = self.autoscaler.stopped.clone();
        obstacles.append(self.left_alone.clone());
        obstacles
    }

    /// Why the group gets no new Node, even if that would take the pod.
    fn obstacles_to_any_node<'a>(&'a self, waiting: &'a WaitingPod<'a>, next_nodes: &NextNodes<'_>) -> Obstacles<'a> {
        let mut obstacles: Obstacles<'a> = self.obstacles_to_scaling();
        if self.is_scaled() {
            obstacles.extend(self.group.at_max());
            obstacles.append(self.autoscaler.totals_passed_by_one_more(|resource| next_nodes.least_capacity(resource)));
        }
        obstacles.extend(self.autoscaler.why_it_passes_over(waiting));
        obstacles.extend(self.autoscaler.doubt_about_gpu_total(waiting));
        obstacles
    }

    /// A group that cannot grow may yet have a Node for the pod, which the input does not show.
    fn nodes_out_of_sight(&self, waiting: &WaitingPod<'_>) -> Option<Obstacle<'c>> {
        let ClusterApiGroup { cluster, cluster_group, .. } = self.group;
        let running = cluster_group.nodes.len();
        if cluster_group.count.is_some_and(|wanted| wanted <= running) {
            return None;
        }
        let reason = if cluster.shows_nodes() && !cluster.has_stray_nodes {
            GroupReason::NodeMayBeComing { wanted: cluster_group.count.unwrap_or(1), running }
        } else if waiting.pod.is_unschedulable {
            // The scheduler has seen those Nodes.
            return None;
        } else {
            GroupReason::NodesNotShown
        };
        Some(self.group.doubt(reason))
    }
}

impl Scaler for ClusterApiScaler<'_> {
    fn controller(&self) -> Option<Controller> {
        Some(Controller::ClusterAutoscaler)
    }

    fn obstacles_to_growth<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Obstacles<'a> {
        let next_nodes: &NextNodes<'a> = self.next_nodes();
        let mut obstacles = next_nodes.obstacles(waiting);
        let mut to_any_node = self.obstacles_to_any_node(waiting, next_nodes);
        if !obstacles.has_certain()
            && to_any_node.has_certain()
            && let Some(doubt) = self.nodes_out_of_sight(waiting)
        {
            to_any_node.cast_doubt(doubt);
        }
        obstacles.append(to_any_node);
        obstacles
    }

    fn supply<'a>(&'a self, waiting: &'a WaitingPod<'a>, estimate: Estimate) -> Supply<'a> {
        let next_nodes: &NextNodes<'a> = self.next_nodes();
        Supply {
            kinds: vec![next_nodes.next_node(waiting, estimate, self.headroom(estimate))],
            most_pods: usize::MAX,
            shared_headroom: self.autoscaler.headroom_under_totals(|resource| next_nodes.least_capacity(resource)),
        }
    }

    fn obstacles_to_removal<'a>(&'a self, running: &'a RunningNode<'a>, drain: &Drain<'a>) -> Obstacles<'a> {
        let details = self.group.details;
        let mut of_group = self.obstacles_to_scaling();
        let is_left_to_the_cloud = details.is_scaled_by_cloud && !self.left_alone.is_clear();
        if !self.is_scaled() || is_left_to_the_cloud {
            // cluster-autoscaler's rules do not apply.
            return of_group;
        }
        of_group.extend(self.group.at_min());
        of_group.extend(self.group.in_a_rollout(running).or_else(|| self.group.without_a_machine(running)));
        let thresholds =
            GroupThresholds { general: &details.threshold, gpu: &details.gpu_threshold, place: &details.annotations };
        self.autoscaler.obstacles_to_removal(running, of_group, Some(&thresholds), drain)
    }
}
