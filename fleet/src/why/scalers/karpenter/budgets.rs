//! Whether a NodePool's budgets let one more Node go.

use model::objects::node_pool::{Budget, Closure, DisruptionReason};
use model::syntax::budget::BudgetSize;

use super::pool::KarpenterPool;
use crate::why::obstacles::Obstacle;
use crate::why::reasons::NodePoolReason;

pub(super) fn obstacles(pool: KarpenterPool<'_>, disruption: DisruptionReason) -> Vec<Obstacle<'_>> {
    let mut obstacles = closed(pool, disruption);
    if !obstacles.iter().any(|obstacle| obstacle.is_certain) {
        obstacles.extend(spent(pool, disruption));
    }
    obstacles
}

/// Karpenter counts each Node that is not Ready or is leaving as disrupted, whoever is to blame.
fn spent(pool: KarpenterPool<'_>, disruption: DisruptionReason) -> Option<Obstacle<'_>> {
    let nodes = pool.cluster.census.of_pool(pool.name())?;
    let example = *nodes.unready.first().or(nodes.leaving.first())?;
    let (unready, leaving) = (nodes.unready.len(), nodes.leaving.len());
    let obstacle = |size: BudgetSize, schedule: Option<_>| {
        let allowed = match size {
            BudgetSize::Nodes(count) => count,
            BudgetSize::Percent(_) => size.of(nodes.initialized),
        } as usize;
        // Nodes that are leaving will soon give their share back, unless they are stuck.
        let is_certain = allowed <= unready && schedule.is_none();
        let reason = NodePoolReason::BudgetSpent { allowed, unready, leaving, example, schedule, is_certain };
        (1..=unready + leaving).contains(&allowed).then(|| Obstacle::certain_if(is_certain, reason))
    };
    let budgets = &pool.view.budgets;
    if !budgets.replaces_default {
        return Some(obstacle(BudgetSize::DEFAULT, None)?.at(pool.place("/spec/disruption")));
    }
    let of_budget =
        |budget: &Budget<'_>, schedule| Some(obstacle(budget.size()?, schedule)?.at(pool.place_of(budget.path)));
    let each = budgets.covering(disruption).filter_map(|budget| of_budget(budget, budget.schedule));
    each.min_by_key(|obstacle| !obstacle.is_certain)
}

fn closed(pool: KarpenterPool<'_>, disruption: DisruptionReason) -> Vec<Obstacle<'_>> {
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
