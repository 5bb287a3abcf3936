//! How fast machines are replaced.

use model::manifest::{RollingUpdate, RolloutStrategy, is_kubeadm};
use model::objects::node_pool::{Budget, Budgets, DisruptionReason};
use model::syntax::budget::BudgetSize;

/// More windows than this would not fit on a line.
const MOST_WINDOWS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub enum Pace {
    OneAtATime,
    /// A provider replaces the machines, by rules of its own.
    ByProvider,
    /// `at_once` is `None` where it takes a count that is not known.
    Rolling {
        settings: RollingUpdate,
        at_once: Option<i32>,
    },
    Budgets(BudgetPace),
}

/// What a NodePool's budgets allow for drift.
#[derive(Clone, Debug, PartialEq)]
pub struct BudgetPace {
    /// The `nodes` of each budget that has no schedule, as it is written.
    pub sizes: Vec<String>,
    /// The fewest Nodes that any of those allows, if that is known and is not simply what is written.
    pub at_once: Option<u32>,
    /// The first budgets that have a schedule.
    pub windows: Vec<BudgetWindow>,
}

/// A budget that has a schedule, as it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct BudgetWindow {
    pub nodes: String,
    pub schedule: String,
    pub duration: String,
}

impl Pace {
    /// Of a MachineDeployment with this many replicas.
    pub(in crate::plan) fn of_strategy(strategy: RolloutStrategy<'_>, replicas: Option<i32>) -> Self {
        let settings = strategy.rolling_update();
        let at_once = match (settings.surge(replicas), settings.unavailable(replicas)) {
            (Some(1), Some(0)) => return Self::OneAtATime,
            (Some(surge), Some(unavailable)) => Some(surge.saturating_add(unavailable).max(1)),
            _ => None,
        };
        Self::Rolling { settings, at_once }
    }

    pub(in crate::plan) fn of_control_plane(kind: &str) -> Self {
        if is_kubeadm(kind) { Self::OneAtATime } else { Self::ByProvider }
    }

    /// Of a NodePool with this many Nodes.
    pub(in crate::plan) fn of_budgets(budgets: &Budgets<'_>, nodes: Option<i32>) -> Self {
        let for_drift = || budgets.covering(DisruptionReason::Drifted);
        let mut sizes: Vec<_> = for_drift().filter(|it| it.schedule.is_none()).map(written_size).collect();
        if !budgets.replaces_default {
            sizes.push(BudgetSize::DEFAULT.to_string());
        }
        let parsed: Option<Vec<_>> = sizes.iter().map(|size| BudgetSize::parse(size)).collect();
        let at_once = match parsed.as_deref() {
            None | Some([BudgetSize::Nodes(_)]) => None,
            // A `None` is the least of all, so one size that is not known leaves the result unknown.
            Some(parsed) => parsed.iter().map(|size| nodes_allowed(*size, nodes)).min().flatten(),
        };
        let window = |budget: &Budget<'_>| {
            Some(BudgetWindow {
                schedule: budget.schedule?.to_owned(),
                nodes: written_size(budget),
                duration: budget.duration.unwrap_or_default().to_owned(),
            })
        };
        let windows = for_drift().filter_map(window).take(MOST_WINDOWS).collect();
        Self::Budgets(BudgetPace { sizes, at_once, windows })
    }
}

fn written_size(budget: &Budget<'_>) -> String {
    budget.nodes.map_or_else(|| BudgetSize::DEFAULT.to_string(), str::to_owned)
}

/// `None` for a share of a pool whose size is not known, or is 0.
fn nodes_allowed(size: BudgetSize, nodes: Option<i32>) -> Option<u32> {
    match size {
        BudgetSize::Nodes(count) => Some(count),
        BudgetSize::Percent(0) => Some(0),
        BudgetSize::Percent(_) => Some(size.of(u32::try_from(nodes?).ok().filter(|nodes| *nodes > 0)?)),
    }
}
