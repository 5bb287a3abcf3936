//! PodDisruptionBudgets, which hold under every controller.

use crate::Place;
use crate::cluster::Pod;
use crate::why::obstacles::Obstacle;
use crate::why::reasons::EvictionReason;
use crate::why::workload_cluster::WorkloadCluster;

/// Who applies a budget.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Enforcer {
    /// It honours `unhealthyPodEvictionPolicy`, and so does Karpenter's own check.
    ApiServer,
    /// Its own check, before it tries an eviction, does not.
    ClusterAutoscaler,
}

/// Why the pod's budgets do not let it be evicted.
pub(super) fn refusal<'a>(cluster: &WorkloadCluster<'a>, pod: &'a Pod, enforcer: Enforcer) -> Option<Obstacle<'a>> {
    let mut budgets = cluster.budgets_over(pod);
    let budget = budgets.next()?;
    if let Some(second) = budgets.next() {
        let reason = EvictionReason::TwoBudgets { pod, first: budget, second };
        return Some(Obstacle::certain(reason).at(Place::new(budget.object, "/spec/selector")));
    }
    if enforcer == Enforcer::ApiServer && pod.is_unready && budget.always_lets_unready_pods_go() {
        return None;
    }
    let obstacle = match budget.allows_eviction() {
        Some(true) => return None,
        Some(false) => Obstacle::certain(EvictionReason::BudgetAllowsNone { pod, budget }),
        None => Obstacle::possible(EvictionReason::BudgetStatusMissing { pod, budget }),
    };
    Some(obstacle.at(budget.place_of_limit()))
}
