//! A NodePool, which Karpenter scales.

// Each module uses only those above it.
mod evictions;
mod node_report;
mod pool;
mod term_result;

mod balance;
mod budgets;
mod labels;
mod limits;
mod resources;

mod new_node;

mod catalogue;
mod consolidation;

mod provisioning;

use std::cell::OnceCell;

use consolidation::Consolidator;
pub(super) use consolidation::obstacles_in_any_pool;
use model::objects::node_pool::NodePool;
use pool::KarpenterPool;
use provisioning::Provisioner;

use super::scaler::Scaler;
use super::supply::{Estimate, Supply};
use crate::cluster::Controller;
use crate::why::drain::Drain;
use crate::why::obstacles::Obstacles;
use crate::why::waiting::WaitingPod;
use crate::why::workload_cluster::{ClusterGroup, RunningNode, WorkloadCluster};

pub(super) struct NodePoolScaler<'c> {
    pool: KarpenterPool<'c>,
    /// Made when the first pod asks.
    provisioner: OnceCell<Provisioner<'c>>,
    consolidator: OnceCell<Consolidator<'c>>,
}

impl<'c> NodePoolScaler<'c> {
    pub(super) fn new(
        cluster: &'c WorkloadCluster<'c>,
        cluster_group: &'c ClusterGroup<'c>,
        view: &'c NodePool<'c>,
    ) -> Self {
        Self {
            pool: KarpenterPool { cluster, cluster_group, view },
            provisioner: OnceCell::new(),
            consolidator: OnceCell::new(),
        }
    }
}

impl Scaler for NodePoolScaler<'_> {
    fn controller(&self) -> Option<Controller> {
        Some(Controller::Karpenter)
    }

    fn obstacles_to_growth<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Obstacles<'a> {
        self.provisioner.get_or_init(|| Provisioner::new(self.pool)).obstacles(waiting)
    }

    fn supply<'a>(&'a self, waiting: &'a WaitingPod<'a>, estimate: Estimate) -> Supply<'a> {
        self.provisioner.get_or_init(|| Provisioner::new(self.pool)).supply(waiting, estimate)
    }

    fn obstacles_to_removal<'a>(&'a self, running: &'a RunningNode<'a>, drain: &Drain<'a>) -> Obstacles<'a> {
        self.consolidator.get_or_init(|| Consolidator::new(self.pool)).obstacles(running, drain)
    }
}
