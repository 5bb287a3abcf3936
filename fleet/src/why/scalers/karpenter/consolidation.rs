//! What keeps Karpenter from removing a Node.

use std::time::Duration;

use model::objects::node_pool::{Budget, Closure, DisruptionReason};
use model::syntax::duration;

use super::pool::KarpenterPool;
use crate::cluster::{DISRUPTED_TAINT, DO_NOT_DISRUPT, Pod};
use crate::scheduling::Taint;
use crate::why::drain::Drain;
use crate::why::obstacles::{Obstacle, Obstacles};
use crate::why::reasons::{DrainReason, EvictionReason, NodePoolReason, NodeReason, Reason};
use crate::why::scalers::disruption_budgets::{self, Enforcer};
use crate::why::workload_cluster::{RunningNode, WorkloadCluster};

pub(super) fn obstacles<'a>(pool: KarpenterPool<'a>, running: &'a RunningNode<'a>, drain: &Drain<'a>) -> Obstacles<'a> {
    let mut obstacles = Obstacles::default();
    if pool.view.is_static() {
        obstacles.add(Obstacle::certain(NodePoolReason::StaticDoesNotShrink).at(pool.place("/spec/replicas")));
        return obstacles;
    }
    let moving: Vec<_> = running.pods.iter().copied().filter(|pod| needs_another_node(pod)).collect();
    let occupant = moving.iter().copied().find(|pod| is_costly_to_evict(pod));
    let disruption = if occupant.is_some() { DisruptionReason::Underutilized } else { DisruptionReason::Empty };

    obstacles.extend(turned_off(pool, occupant));
    obstacles.extend(closed_budgets(pool, disruption));
    // Drift needs no consolidation and has budgets of its own, but what follows holds against it too.
    if has_drifted(pool.cluster, running) {
        obstacles.cast_doubt(Obstacle::possible(NodePoolReason::NodeHasDrifted));
    }
    obstacles.append(obstacles_in_any_pool(pool.cluster, running));
    if !obstacles.has_certain() {
        obstacles.extend(drain.obstacle(running, &moving).map(unless_replaced));
    }
    obstacles
}

/// What holds a Node whatever its NodePool says.
pub(in crate::why::scalers) fn obstacles_in_any_pool<'a>(
    cluster: &WorkloadCluster<'a>,
    running: &RunningNode<'a>,
) -> Obstacles<'a> {
    let mut obstacles = Obstacles::default();
    if running.node.metadata.annotations.do_not_disrupt == "true" {
        let reason = NodeReason::Annotated { node: running.name(), key: DO_NOT_DISRUPT };
        obstacles.add(Obstacle::certain(reason).at(running.place("/metadata/annotations").child(DO_NOT_DISRUPT)));
    }
    let disrupted = Taint::no_schedule(DISRUPTED_TAINT);
    for &pod in running.pods.iter().filter(|pod| !pod.metadata.is_being_deleted()) {
        obstacles.extend(protected(cluster, pod));
        // Karpenter evicts neither of these, and leaves them on the Node until it is gone.
        if !pod.is_owned_by("Node") && !pod.constraints.tolerates(&disrupted) {
            obstacles.extend(disruption_budgets::refusal(cluster, pod, Enforcer::ApiServer));
        }
    }
    obstacles
}

/// A pod that a Node owns stands for a static pod.
fn needs_another_node(pod: &Pod) -> bool {
    !pod.is_owned_by("DaemonSet") && !pod.is_owned_by("Node") && !pod.metadata.is_being_deleted()
}

/// Karpenter's cost of an eviction starts at 1. A Node counts as empty if a very low priority or deletion cost cancels
/// that out for each of its pods.
fn is_costly_to_evict(pod: &Pod) -> bool {
    const DELETION_COST_SCALE: f64 = (1 << 27) as f64;
    const PRIORITY_SCALE: f64 = (1 << 25) as f64;
    let deletion_cost = pod.metadata.annotations.deletion_cost.parse().unwrap_or(0.0);
    1.0 + deletion_cost / DELETION_COST_SCALE + f64::from(pod.priority.unwrap_or(0)) / PRIORITY_SCALE > 0.0
}

/// `occupant` is a pod that keeps the Node from counting as empty.
fn turned_off<'a>(pool: KarpenterPool<'_>, occupant: Option<&'a Pod>) -> Option<Obstacle<'a>> {
    if !pool.view.is_disrupted_for(DisruptionReason::Empty) {
        let place = pool.place("/spec/disruption/consolidateAfter");
        return Some(Obstacle::certain(NodePoolReason::NeverConsolidates).at(place));
    }
    let occupant = occupant.filter(|_| !pool.view.is_disrupted_for(DisruptionReason::Underutilized))?;
    let place = pool.place("/spec/disruption/consolidationPolicy");
    Some(Obstacle::certain(NodePoolReason::RemovesOnlyEmpty { occupant }).at(place))
}

fn closed_budgets(pool: KarpenterPool<'_>, disruption: DisruptionReason) -> Vec<Obstacle<'_>> {
    let budgets = &pool.view.budgets;
    match budgets.closure(disruption) {
        None => Vec::new(),
        Some(Closure::Unparsable(budget)) => {
            let reason = NodePoolReason::BudgetUnparsable { schedule: budget.schedule.unwrap_or_default() };
            vec![Obstacle::certain(reason).at(pool.place_of(budget.path))]
        }
        Some(Closure::AroundTheClock(first)) => {
            vec![Obstacle::certain(NodePoolReason::BudgetsLeaveNoGap { disruption }).at(pool.place_of(first.path))]
        }
        // Each of these holds the Node by itself, so each is named.
        Some(Closure::Always(_) | Closure::AtTimes(_)) => {
            let of_zero = budgets.covering(disruption).filter(|budget| budget.allows_none());
            of_zero.map(|budget| budget_of_zero(budget, disruption).at(pool.place_of(budget.path))).collect()
        }
    }
}

fn budget_of_zero<'a>(budget: &Budget<'a>, disruption: DisruptionReason) -> Obstacle<'a> {
    match budget.schedule {
        Some(schedule) => Obstacle::possible(NodePoolReason::BudgetAllowsNoneAtTimes { disruption, schedule }),
        None => Obstacle::certain(NodePoolReason::BudgetAllowsNone { disruption }),
    }
}

fn has_drifted(cluster: &WorkloadCluster<'_>, running: &RunningNode<'_>) -> bool {
    let mut owners = running.node.metadata.owner_references.iter();
    owners.find_map(|owner| cluster.state.node_claims.get(&owner.name)).is_some_and(|claim| claim.has_drifted())
}

/// The annotation is `true`, or how long the pod is to run undisturbed.
fn protected<'a>(cluster: &WorkloadCluster<'a>, pod: &'a Pod) -> Option<Obstacle<'a>> {
    let annotation = &pod.metadata.annotations.do_not_disrupt;
    let reason = if annotation == "true" {
        EvictionReason::DoNotDisrupt { pod }
    } else {
        let nanoseconds = duration::parse(annotation).filter(|nanoseconds| *nanoseconds > 0)?;
        let has_run_for = cluster.state.now.since(pod.started);
        if has_run_for.is_some_and(|time| time >= Duration::from_nanos(nanoseconds as u64)) {
            return None;
        }
        EvictionReason::DoNotDisruptYet { pod }
    };
    Some(Obstacle::certain(reason).at(cluster.owners.place_of_annotation(pod, DO_NOT_DISRUPT)))
}

/// A pod with nowhere to go does not surely hold its Node, as Karpenter may launch a cheaper one for it.
fn unless_replaced(obstacle: Obstacle<'_>) -> Obstacle<'_> {
    match obstacle.reason {
        Reason::Drain(DrainReason::CannotMove { pod, cause }) => {
            Obstacle::possible(DrainReason::CannotMoveUnlessReplaced { pod, cause }).at(obstacle.place)
        }
        _ => obstacle,
    }
}
