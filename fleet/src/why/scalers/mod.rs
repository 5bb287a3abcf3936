//! What grows and shrinks each group.
//!
//! Every kind of group stands behind [`Scaler`], and this file picks the one for each group.

// Each module uses only those above it.
mod added_labels;
mod disruption_budgets;
mod scaler;

mod cluster_autoscaler;

mod cluster_api;
mod karpenter;

use std::rc::Rc;

use cluster_api::ClusterApiScaler;
use cluster_autoscaler::ClusterAutoscaler;
use karpenter::NodePoolScaler;
use scaler::{Controller, Scaler};

use super::obstacles::Obstacles;
use super::waiting::WaitingPod;
use super::workload_cluster::{ClusterGroup, Membership, RunningNode, WorkloadCluster};
use crate::cluster::Pod;
use crate::{ScaledKind, Scaling};

/// The scalers of one cluster.
pub(super) struct Scalers<'c> {
    cluster: &'c WorkloadCluster<'c>,
    cluster_autoscaler: Rc<ClusterAutoscaler<'c>>,
    /// In the order of the cluster's groups.
    of_groups: Vec<Box<dyn Scaler + 'c>>,
    /// Each that scales some group, once.
    controllers: Vec<Controller>,
}

impl<'c> Scalers<'c> {
    pub(super) fn new(cluster: &'c WorkloadCluster<'c>) -> Self {
        let cluster_autoscaler = Rc::new(ClusterAutoscaler::new(cluster));
        let scaler_of = |group: &'c ClusterGroup<'c>| -> Box<dyn Scaler + 'c> {
            match &group.group.details.scaling {
                Scaling::ClusterApi(details) => {
                    Box::new(ClusterApiScaler::new(cluster, group, details, Rc::clone(&cluster_autoscaler)))
                }
                Scaling::Karpenter(pool) => Box::new(NodePoolScaler::new(cluster, group, pool)),
            }
        };
        let of_groups: Vec<_> = cluster.groups.iter().map(scaler_of).collect();
        let mut controllers: Vec<_> = of_groups.iter().map(|scaler| scaler.controller()).collect();
        controllers.sort_unstable();
        controllers.dedup();
        Self { cluster, cluster_autoscaler, of_groups, controllers }
    }

    /// For a position among the cluster's groups.
    pub(super) fn of_group(&self, position: usize) -> &dyn Scaler {
        &*self.of_groups[position]
    }

    /// Those of each group's obstacles to growth that all share, because one controller scales them all.
    pub(super) fn obstacles_in_every_group<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Obstacles<'a> {
        if self.controllers != [Controller::ClusterAutoscaler] {
            return Obstacles::default();
        }
        let mut obstacles = self.cluster_autoscaler.stopped.clone();
        obstacles.extend(self.cluster_autoscaler.why_it_passes_over(waiting));
        obstacles
    }

    /// What holds a Node whose group is not in the input, if it is at least known what scales that.
    pub(super) fn obstacles_whatever_the_group<'a>(&'a self, running: &'a RunningNode<'a>) -> Obstacles<'a> {
        match running.membership {
            Membership::GroupNotInInput { kind: ScaledKind::NodePool, .. } => {
                karpenter::obstacles_in_any_pool(self.cluster, running)
            }
            Membership::GroupNotInInput { .. } | Membership::OnlyOwnerNamed(_) => {
                self.cluster_autoscaler.obstacles_in_any_group(running)
            }
            Membership::Group(_) | Membership::ControlPlane | Membership::Foreign => Obstacles::default(),
        }
    }

    /// Whether a pod gives up its room to one that moves from a drained Node. Karpenter counts on none to do so.
    pub(super) fn is_expendable(&self, pod: &Pod) -> bool {
        self.controllers.contains(&Controller::ClusterAutoscaler)
            && self.cluster.autoscaler.options.is_expendable(pod.priority)
    }
}
