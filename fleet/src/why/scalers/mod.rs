//! What grows and shrinks each group.
//!
//! Every kind of group stands behind [`Scaler`], and this file picks the one for each group.

// Each module uses only those above it.
mod added_labels;
mod disruption_budgets;
mod supply;

mod scaler;

mod cluster_autoscaler;
mod scaled_group;

mod cloud;
mod cluster_api;
mod karpenter;

use std::rc::Rc;

use cloud::CloudScaler;
use cluster_api::ClusterApiScaler;
use cluster_autoscaler::ClusterAutoscaler;
use disruption_budgets::Enforcer;
use karpenter::NodePoolScaler;
use model::objects::node_pool::NodePool;
pub(super) use scaled_group::ScaledGroup;
use scaler::Scaler;
pub(super) use supply::{Estimate, NewNode, Supply};

use super::drain::Drain;
use super::observed::{GroupActivity, outage_of};
use super::obstacles::{Obstacle, Obstacles};
use super::reasons::GroupReason;
use super::waiting::WaitingPod;
use super::workload_cluster::{Membership, RunningNode, WorkloadCluster};
use crate::cluster::Controller;
use crate::{ScaledKind, Scaling};

/// The kind in an answer, for a group that is no object.
const CLOUD_GROUP_KIND: &str = "NodeGroup";

/// The scalers of one cluster.
pub(super) struct Scalers<'c> {
    /// The cluster's groups in their order, and then its cloud groups.
    pub groups: Vec<ScaledGroup<'c>>,
    cluster: &'c WorkloadCluster<'c>,
    cluster_autoscaler: Rc<ClusterAutoscaler<'c>>,
    /// Set if it stops every NodePool.
    karpenter_outage: Option<Obstacle<'c>>,
    /// Each that scales some group, once.
    controllers: Vec<Controller>,
}

impl<'c> Scalers<'c> {
    pub(super) fn new(cluster: &'c WorkloadCluster<'c>) -> Self {
        let autoscaler = Rc::new(ClusterAutoscaler::new(cluster));
        let karpenter_outage = outage_of(cluster.state, Controller::Karpenter, |_| true);
        let mut activities = GroupActivity::of_all(cluster).into_iter();
        let mut groups = Vec::new();
        for (cluster_group, activity) in cluster.groups.iter().zip(&mut activities) {
            let group = cluster_group.group;
            let (scaler, outage): (Box<dyn Scaler + 'c>, _) = match &group.details.scaling {
                Scaling::ClusterApi(details) => {
                    (Box::new(ClusterApiScaler::new(cluster, cluster_group, details, Rc::clone(&autoscaler))), None)
                }
                Scaling::Karpenter(pool) => (
                    Box::new(NodePoolScaler::new(cluster, cluster_group, pool)),
                    karpenter_outage.clone().filter(|_| !is_run_by_the_cloud(pool)),
                ),
            };
            let deletion = Obstacle::certain(GroupReason::BeingDeleted).at(group.place.clone());
            let stopped = group.details.is_being_deleted.then_some(deletion).or(outage);
            let (kind, namespace, name) = (&group.subject.kind, &group.id.namespace, &group.id.name);
            groups.push(ScaledGroup { kind, namespace, name, activity, scaler, stopped });
        }
        for (group, activity) in cluster.cloud_groups.all.iter().zip(activities) {
            let scaler = Box::new(CloudScaler::new(cluster, group, activity.coming, Rc::clone(&autoscaler)));
            groups.push(ScaledGroup {
                kind: CLOUD_GROUP_KIND,
                namespace: "",
                name: group.name,
                activity,
                scaler,
                stopped: None,
            });
        }
        let mut controllers: Vec<_> = groups.iter().filter_map(|group| group.scaler.controller()).collect();
        controllers.sort_unstable();
        controllers.dedup();
        let mut pools = cluster.groups.iter().filter_map(|it| it.group.details.node_pool());
        let karpenter_outage = karpenter_outage.filter(|_| !pools.any(is_run_by_the_cloud));
        Self { groups, cluster, cluster_autoscaler: autoscaler, karpenter_outage, controllers }
    }

    /// `None` if its group is not among the cluster's.
    pub(super) fn group_of(&self, running: &RunningNode<'_>) -> Option<&ScaledGroup<'c>> {
        match running.membership {
            Membership::Group(position) => Some(&self.groups[position]),
            Membership::CloudGroup(position) => Some(&self.groups[self.cluster.groups.len() + position]),
            _ => None,
        }
    }

    /// Whether it is not Ready, in a group whose new machines fail.
    pub(super) fn has_failed_to_start(&self, running: &RunningNode<'_>) -> bool {
        running.node.is_unready() && self.group_of(running).is_some_and(|group| group.activity.failure.is_some())
    }

    /// Those of each group's obstacles to growth that all share, because one controller scales them all.
    pub(super) fn obstacles_in_every_group<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Obstacles<'a> {
        match self.controllers[..] {
            [Controller::ClusterAutoscaler] => {
                let mut obstacles = self.cluster_autoscaler.stopped.clone();
                obstacles.extend(self.cluster_autoscaler.why_it_passes_over(waiting));
                obstacles
            }
            [Controller::Karpenter] => self.karpenter_outage.iter().cloned().collect(),
            _ => Obstacles::default(),
        }
    }

    /// What holds a Node whose group is not in the input, if it is at least known what scales that.
    pub(super) fn obstacles_whatever_the_group<'a>(
        &'a self,
        running: &'a RunningNode<'a>,
        drain: &Drain<'a>,
    ) -> Obstacles<'a> {
        match running.membership {
            Membership::GroupNotInInput { kind: ScaledKind::NodePool, .. } => {
                karpenter::obstacles_in_any_pool(self.cluster, running)
            }
            Membership::GroupNotInInput { .. } | Membership::OnlyOwnerNamed(_) => {
                self.cluster_autoscaler.obstacles_in_any_group(running)
            }
            Membership::Foreign if self.cluster.unknown_group_of(running).is_none() => Obstacles::default(),
            Membership::Foreign if self.cluster.has_cluster_api_groups => {
                self.cluster_autoscaler.obstacles_in_any_group(running)
            }
            Membership::Foreign => {
                let autoscaler: &ClusterAutoscaler<'a> = &self.cluster_autoscaler;
                autoscaler.obstacles_to_removal(running, autoscaler.stopped.clone(), None, drain)
            }
            Membership::Group(_) | Membership::CloudGroup(_) | Membership::ControlPlane | Membership::Virtual => {
                Obstacles::default()
            }
        }
    }

    /// What keeps the drain of a Node from ending, whoever has begun it.
    pub(super) fn obstacles_to_leaving<'a>(&'a self, running: &'a RunningNode<'a>) -> Obstacles<'a> {
        let evicted = running.pods.iter().filter(|pod| pod.is_running && !pod.is_daemon() && !pod.is_mirror());
        let staying = evicted.filter(|pod| !pod.metadata.is_being_deleted());
        staying.filter_map(|pod| disruption_budgets::refusal(self.cluster, pod, Enforcer::ApiServer)).collect()
    }

    /// Pods of a lower priority give up their room to one from a drained Node. Karpenter counts on none to do so.
    pub(super) fn expendable_below(&self) -> i64 {
        let is_autoscaled = self.controllers.contains(&Controller::ClusterAutoscaler);
        if is_autoscaled { self.cluster.autoscaler.options.expendable_pods_priority_cutoff } else { i64::MIN }
    }
}

/// EKS Auto Mode has a Karpenter of its own, out of sight.
fn is_run_by_the_cloud(pool: &NodePool<'_>) -> bool {
    pool.node_class().group == "eks.amazonaws.com"
}
