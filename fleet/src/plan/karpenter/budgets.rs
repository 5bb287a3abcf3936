//! Budgets that let no drifted Node go, and the end of those.

use model::Change;
use model::objects::node_pool::{Closure, DisruptionReason};

use super::pool::DeclaredPool;
use crate::Sourced;
use crate::plan::builder::{ChangeBuilder, Extent, Held};
use crate::plan::outcome::cause::Blocker;
use crate::plan::outcome::node_pool_cause::{DriftBlock, NodePoolBlocker, NodePoolCause};
use crate::plan::outcome::{Cause, Effect};
use crate::plan::planner::Planner;
use crate::snapshot::PoolNode;

/// `nodes` are set if a dump has them. The causes of new drift must be there by now.
pub(super) fn add(
    planner: &Planner<'_>,
    pools: Change<&DeclaredPool<'_>>,
    nodes: Option<&[PoolNode]>,
    change: &mut ChangeBuilder,
) {
    if let Some(block) = drift_block(pools.after) {
        change.hold(Held::Rollout, Blocker::NodePool(NodePoolBlocker::Budget(block.value)), block.place);
    } else if let Some(ended) = drift_block(pools.before) {
        // Only a NodeClaim says whether its Node has drifted.
        let node_claims = nodes.filter(|_| !planner.input.live.gaps.lacks_kind("NodeClaim"));
        add_release(pools.after, ended.value, node_claims, change);
    }
}

/// What keeps the pool's drifted Nodes at all times.
fn drift_block(pool: &DeclaredPool<'_>) -> Option<Sourced<DriftBlock>> {
    match pool.view.budgets.closure(DisruptionReason::Drifted)? {
        Closure::Unparsable(budget) => {
            Some(Sourced { value: DriftBlock::UnparsableSchedule, place: pool.place(&budget.path.field("schedule")) })
        }
        Closure::Always(budget) | Closure::AroundTheClock(budget) => {
            Some(Sourced { value: DriftBlock::BudgetOfZero, place: pool.place(&budget.path.field("nodes")) })
        }
        Closure::AtTimes(_) => None,
    }
}

/// Adds the Nodes that drifted earlier, and may go now.
fn add_release(
    pool: &DeclaredPool<'_>,
    ended: DriftBlock,
    node_claims: Option<&[PoolNode]>,
    change: &mut ChangeBuilder,
) {
    let has_new_drift = change.is_caused(Effect::Replace);
    if has_new_drift && change.extent == Extent::AllMachines {
        return;
    }
    let place = pool.place(&pool.view.budgets.path);
    let Some(node_claims) = node_claims.filter(|_| !has_new_drift) else {
        return change.add(Cause::NodePool(NodePoolCause::DriftMayBeReleased(ended)), place);
    };
    change.drifting = node_claims.iter().filter(|claim| claim.has_drifted).map(|claim| claim.name.clone()).collect();
    if !change.drifting.is_empty() {
        change.extent = Extent::SomeNodes { count: change.drifting.len().try_into().ok() };
        change.add(Cause::NodePool(NodePoolCause::DriftReleased(ended)), place);
    }
}
