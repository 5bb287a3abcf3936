//! The most disruption that an owner allows.

use super::budget_gaps::{Activity, Gap};
use crate::objects::node_pool::NodePool;
use crate::rules::{Context, Observation, Report, rule};
use crate::syntax::budget::Size;

/// The excess where no budget applies. It is above that of any budget.
const UNLIMITED: i64 = 1 << 40;

rule! {
    /// A NodePool allows more disruption than `limits.maxDisruption`.
    ///
    /// Karpenter obeys the strictest of the budgets that apply. So for every time, and every reason for which the pool is
    /// disrupted, one of them must be within the ceiling. A pool with no budgets has Karpenter's default of 10%. One more
    /// budget with the ceiling's own value always passes.
    ///
    /// | ceiling | budget | passes if |
    /// | --- | --- | --- |
    /// | a count | a percentage | That share of the pool's `limits.nodes` or static count, rounded up, is within the ceiling. With neither, the pool can grow until it is not. |
    /// | a percentage | a count | It is within that share of a static count. Any other pool can shrink to the budget's own size, so as a rule only 0 and 1 pass. |
    ///
    /// Budgets do not hold back expiry, interruption, repair or a lower static count, and so neither does this rule.
    CEILING = ceiling {
        id: "karpenter-budget-ceiling",
        default: Deny,
        judges: [NodePool],
        turned_on_by: |settings| settings.limits.max_disruption.is_some()
    }
}

/// The most that the budgets allow for one reason, where that is above the ceiling.
struct Worst {
    reason: &'static str,
    excess: i64,
    /// The strictest budget at that time, if any applies.
    size: Option<Size>,
    when: Gap,
}

/// A budget, ready to be compared with the ceiling.
struct Rated<'b> {
    excess: i64,
    size: Size,
    activity: &'b Activity,
}

fn ceiling(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some(pool), Some(ceiling)) = (&cx.object.node_pool, cx.settings.limits.disruption_ceiling()) else { return };
    let sizes: Option<Vec<_>> = pool.budgets.iter().map(|budget| budget.size()).collect();
    let Some((sizes, activities)) = sizes.zip(Activity::of_each(&pool.budgets)) else { return };
    if !cx.is_readable || ceiling == Size::Percent(100) {
        return;
    }
    let rate = |size, activity| Rated { excess: excess(size, ceiling, pool), size, activity };
    let worst_for = |reason| {
        let budgets = pool.budgets.iter().zip(&sizes).zip(&activities).filter(|((it, _), _)| it.covers(reason));
        let mut rated: Vec<_> = budgets.map(|((_, size), activity)| rate(*size, activity)).collect();
        rated.extend((!pool.replaces_default_budget).then(|| rate(Size::DEFAULT, &Activity::Always)));
        Worst::among(&rated, reason)
    };
    let above: Vec<_> = pool.reasons().filter_map(worst_for).collect();
    let Some(worst) = above.iter().rev().max_by_key(|it| it.excess) else { return };

    let what = match worst.size {
        None => "no budget limits disruption".to_owned(),
        Some(size) if !pool.replaces_default_budget => format!("Karpenter's default budget of {size} applies"),
        Some(size) => format!("the strictest budget is {size}"),
    };
    let is_for_all = above.iter().filter(|it| it.excess == worst.excess).count() == pool.reasons().count();
    let reason = if is_for_all { String::new() } else { format!(" for {}", worst.reason) };
    let when = if worst.when == Gap::Always { String::new() } else { format!(" {}", worst.when) };
    let verb = match (worst.size, ceiling) {
        (Some(Size::Percent(_)), Size::Nodes(_)) => "in a large pool is",
        (Some(Size::Nodes(_)), Size::Percent(_)) if !pool.is_static() => "in a small pool is",
        _ => "is",
    };
    let judged: String = above.iter().map(|it| format!("{} {};", it.reason, it.excess)).collect();
    report.add(Observation {
        // Their sum, so that an improvement for one reason is a step, and no reason gets worse behind another.
        excess: Some(above.iter().map(|it| it.excess).sum()),
        ..Observation::new(
            &pool.budgets_path,
            &[&judged],
            format_args!("{what}{reason}{when}, which {verb} above the ceiling of {ceiling} (limits.maxDisruption)."),
            format_args!("Add the budget {{nodes: \"{ceiling}\"}}."),
        )
    });
}

impl Worst {
    fn among(budgets: &[Rated<'_>], reason: &'static str) -> Option<Self> {
        let gap_within = |most| Gap::among(&mut budgets.iter().filter(|it| it.excess <= most).map(|it| it.activity));
        let mut worst = Self { reason, excess: UNLIMITED, size: None, when: gap_within(0)? };
        // A search for a gap can be slow, so the lowest excess that leaves none is found by halving.
        let mut levels: Vec<_> = budgets.iter().map(|it| it.excess).filter(|excess| *excess > 0).collect();
        levels.sort_unstable();
        let with_gaps = levels.partition_point(|level| gap_within(*level).is_some());
        if let Some(highest_with_a_gap) = levels[..with_gaps].last() {
            worst.when = gap_within(*highest_with_a_gap)?;
        }
        if let Some(budget) = budgets.iter().find(|it| Some(&it.excess) == levels.get(with_gaps)) {
            (worst.excess, worst.size) = (budget.excess, Some(budget.size));
        }
        Some(worst)
    }
}

/// How far a budget is above the ceiling, in the ceiling's unit. It is within it at 0 or less.
fn excess(budget: Size, ceiling: Size, pool: &NodePool<'_>) -> i64 {
    let most_nodes = pool.most_nodes().unwrap_or(u32::MAX);
    let above = |own: u32, allowed: u32| i64::from(own) - i64::from(allowed);
    match (budget, ceiling) {
        (Size::Nodes(own), Size::Nodes(allowed)) | (Size::Percent(own), Size::Percent(allowed)) => above(own, allowed),
        (Size::Percent(_), Size::Nodes(allowed)) => above(budget.of(most_nodes), allowed),
        (Size::Nodes(own), Size::Percent(percent)) => {
            // A count weighs most in a pool that has just as many Nodes.
            let nodes = if pool.is_static() { most_nodes } else { own.min(most_nodes) };
            if budget.of(nodes) <= ceiling.of(nodes) {
                0
            } else if pool.is_static() {
                (i64::from(budget.of(nodes)) * 100 / i64::from(nodes) - i64::from(percent)).max(1)
            } else {
                100 + i64::from(own)
            }
        }
    }
}
