//! What keeps Karpenter from removing a Node.

use std::time::Duration;

use model::objects::node_pool::DisruptionReason;
use model::syntax::duration;

use super::balance::Balance;
use super::node_report::NodeReport;
use super::pool::KarpenterPool;
use super::{budgets, evictions};
use crate::cluster::{DISRUPTED_TAINT, DO_NOT_DISRUPT, Pod};
use crate::scheduling::Taint;
use crate::why::drain::Drain;
use crate::why::obstacles::{Obstacle, Obstacles};
use crate::why::reasons::{DrainReason, EvictionReason, NodePoolReason, NodeReason, Reason};
use crate::why::scalers::disruption_budgets::{self, Enforcer};
use crate::why::workload_cluster::{RunningNode, WorkloadCluster};

const CONSOLIDATE_AFTER: &str = "/spec/disruption/consolidateAfter";

/// All that is worked out once for a NodePool, whatever the Node.
pub(super) struct Consolidator<'c> {
    pool: KarpenterPool<'c>,
    balance: Option<Balance>,
}

impl<'c> Consolidator<'c> {
    pub(super) fn new(pool: KarpenterPool<'c>) -> Self {
        Self { pool, balance: Balance::of(pool) }
    }

    pub(super) fn obstacles(&self, running: &'c RunningNode<'c>, drain: &Drain<'c>) -> Obstacles<'c> {
        let pool = self.pool;
        let mut obstacles = Obstacles::default();
        if pool.view.is_static() {
            obstacles.add(Obstacle::certain(NodePoolReason::StaticDoesNotShrink).at(pool.place("/spec/replicas")));
            return obstacles;
        }
        let moving: Vec<_> = running.pods.iter().copied().filter(|pod| evictions::needs_another_node(pod)).collect();
        // A Node counts as empty if its evictions cost nothing.
        let occupant = moving.iter().copied().find(|pod| evictions::cost_of(pod) > 0.0);
        let disruption = if occupant.is_some() { DisruptionReason::Underutilized } else { DisruptionReason::Empty };
        let report = NodeReport::new(pool.cluster, running);

        obstacles.extend(turned_off(pool, occupant));
        obstacles.extend(budgets::obstacles(pool, disruption));
        let in_any_pool = obstacles_in_any_pool(pool.cluster, running);
        if !obstacles.has_certain() && !in_any_pool.has_certain() {
            let of_drain = drain.obstacle(running, &moving);
            let pods_cannot_move = of_drain.as_ref().is_some_and(|obstacle| obstacle.is_certain);
            obstacles.extend(report.refusal(disruption, pods_cannot_move));
            obstacles.extend(
                of_drain
                    .map(unless_replaced)
                    .or_else(|| occupant.and_then(|_| self.preferences(running, &moving, drain))),
            );
            obstacles.extend(report.not_consolidatable().map(|it| it.at(pool.place(CONSOLIDATE_AFTER))));
            obstacles.extend(occupant.and(self.balance.as_ref()).and_then(|balance| balance.obstacle(pool, running)));
        }
        // Drift needs no consolidation and has budgets of its own, but what holds in any pool holds against it too.
        if let Some(drift) = report.drift() {
            obstacles.cast_doubt(drift);
        }
        obstacles.append(in_any_pool);
        obstacles
    }

    /// Karpenter gives up a preference only if not even a new Node would meet it, unless it is told to ignore them.
    fn preferences(&self, running: &RunningNode<'_>, moving: &[&'c Pod], drain: &Drain<'c>) -> Option<Obstacle<'c>> {
        let choosy: Vec<_> = moving.iter().copied().filter(|pod| pod.with_preferences.is_some()).collect();
        if choosy.is_empty() || drain.keeps_preferences(running, moving) {
            return None;
        }
        let alone = choosy.iter().copied().find(|pod| !drain.keeps_preferences(running, &[pod]));
        let pod = alone.unwrap_or(choosy[0]);
        let place = self.pool.cluster.owners.editable(pod).place_in_spec("");
        Some(Obstacle::possible(NodePoolReason::KeepsPreferences { pod }).at(place))
    }
}

/// What holds a Node whatever its NodePool says.
pub(in crate::why::scalers) fn obstacles_in_any_pool<'a>(
    cluster: &WorkloadCluster<'a>,
    running: &'a RunningNode<'a>,
) -> Obstacles<'a> {
    let mut obstacles = Obstacles::from_iter(NodeReport::new(cluster, running).out_of_reach());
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

/// `occupant` is a pod that keeps the Node from counting as empty.
fn turned_off<'a>(pool: KarpenterPool<'_>, occupant: Option<&'a Pod>) -> Option<Obstacle<'a>> {
    if !pool.view.is_disrupted_for(DisruptionReason::Empty) {
        let place = pool.place(CONSOLIDATE_AFTER);
        return Some(Obstacle::certain(NodePoolReason::NeverConsolidates).at(place));
    }
    let occupant = occupant.filter(|_| !pool.view.is_disrupted_for(DisruptionReason::Underutilized))?;
    let place = pool.place("/spec/disruption/consolidationPolicy");
    Some(Obstacle::certain(NodePoolReason::RemovesOnlyEmpty { occupant }).at(place))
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
