//! The most disruption that an owner allows.

use model::objects::Object;
use model::objects::node_pool::gaps::{Activity, Gap};
use model::objects::node_pool::{DisruptionReason, NodePool};
use model::sort::sorted;
use model::syntax::budget::BudgetSize;

use crate::rules::{Context, Observation, Report, rule};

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
    /// An update of a pool that is above the ceiling passes only if it allows no more than before, at any time and for
    /// any reason. Budgets do not hold back expiry, interruption, repair or a lower static count, and so neither does
    /// this rule.
    CEILING = ceiling {
        id: "karpenter-budget-ceiling",
        default: Deny,
        judges: [NodePool, Scale],
        needs: [ScaledGroup],
        turned_on_by: |settings| settings.limits.max_disruption.is_some()
    }
}

/// The most that the budgets allow for one reason, where that is above the ceiling.
struct Worst {
    reason: DisruptionReason,
    excess: i64,
    /// The strictest budget at that time, if any applies.
    size: Option<BudgetSize>,
    when: Gap,
}

/// A budget, ready to be compared with the ceiling.
struct Rated<'b> {
    excess: i64,
    size: BudgetSize,
    activity: &'b Activity,
}

/// A pool's budgets under a ceiling.
struct UnderCeiling<'b> {
    pool: &'b NodePool<'b>,
    sizes: Vec<BudgetSize>,
    activities: Vec<Activity>,
    ceiling: BudgetSize,
    most_nodes: u32,
}

fn ceiling(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(ceiling) = cx.settings.limits.disruption_ceiling().filter(|it| *it != BudgetSize::Percent(100)) else {
        return;
    };
    let Some(pool) = cx.object.or_scaled_group().and_then(|it| it.node_pool.as_deref()) else { return };
    let Some(budgets) = UnderCeiling::read(pool, cx.object, ceiling).filter(|_| cx.is_readable) else { return };
    let above: Vec<_> = pool.reasons().filter_map(|reason| Worst::among(&budgets.covering(reason), reason)).collect();
    let Some(worst) = above.iter().rev().max_by_key(|it| it.excess) else { return };
    let stored = cx.old.and_then(|old| UnderCeiling::read(old.node_pool.as_deref().unwrap_or(pool), old, ceiling));

    let what = match worst.size {
        None => "no budget limits disruption".to_owned(),
        Some(size) if !pool.budgets.replaces_default => format!("Karpenter's default budget of {size} applies"),
        Some(size) => format!("the strictest budget is {size}"),
    };
    let is_for_all = above.iter().filter(|it| it.excess == worst.excess).count() == pool.reasons().count();
    let reason = if is_for_all { String::new() } else { format!(" for {}", worst.reason) };
    let when = if worst.when == Gap::Always { String::new() } else { format!(" {}", worst.when) };
    let verb = match (worst.size, ceiling) {
        (Some(BudgetSize::Percent(_)), BudgetSize::Nodes(_)) => "in a large pool is",
        (Some(BudgetSize::Nodes(_)), BudgetSize::Percent(_)) if !pool.is_static() => "in a small pool is",
        _ => "is",
    };
    let (path, first) = match &cx.object.scale {
        Some(scale) => (&scale.replicas.path, "First add"),
        None => (&pool.budgets.path, "Add"),
    };
    let judged: String = above.iter().map(|it| format!("{} {};", it.reason, it.excess)).collect();
    report.add(Observation {
        // Their sum, so that an improvement for one reason is a step.
        excess: Some(above.iter().map(|it| it.excess).sum()),
        is_worse: stored.is_some_and(|stored| above.iter().any(|it| budgets.allow_more_than(&stored, it.reason))),
        ..Observation::new(
            path,
            &[&judged],
            format_args!("{what}{reason}{when}, which {verb} above the ceiling of {ceiling} (limits.maxDisruption)."),
            format_args!("{first} the budget {{nodes: \"{ceiling}\"}}."),
        )
    });
}

impl<'b> UnderCeiling<'b> {
    /// `counted` is the pool's own object, or a Scale of it. `None` if Karpenter cannot read a budget.
    fn read(pool: &'b NodePool<'b>, counted: &Object<'_>, ceiling: BudgetSize) -> Option<Self> {
        let count = counted.written_count().and_then(|count| u32::try_from(count).ok());
        Some(Self {
            pool,
            sizes: pool.budgets.iter().map(|budget| budget.size()).collect::<Option<_>>()?,
            activities: pool.budgets.activities()?,
            ceiling,
            most_nodes: count.or(pool.most_nodes()).unwrap_or(u32::MAX),
        })
    }

    fn covering(&self, reason: DisruptionReason) -> Vec<Rated<'_>> {
        let rate = |size, activity| Rated { excess: self.excess(size), size, activity };
        let all = self.pool.budgets.iter().zip(&self.sizes).zip(&self.activities);
        let covering = all.filter(|((budget, _), _)| budget.covers(reason));
        let mut rated: Vec<_> = covering.map(|((_, size), activity)| rate(*size, activity)).collect();
        rated.extend((!self.pool.budgets.replaces_default).then(|| rate(BudgetSize::DEFAULT, &Activity::Always)));
        rated
    }

    /// Whether at some time these are above the ceiling, and further above it than the stored ones were.
    fn allow_more_than(&self, stored: &Self, reason: DisruptionReason) -> bool {
        let budgets = self.covering(reason);
        let still_holds = |old: &Rated<'_>| {
            let as_strict = budgets.iter().filter(|it| it.excess <= old.excess.max(0));
            old.size == BudgetSize::Percent(100) || old.activity.lies_within(as_strict.map(|it| it.activity))
        };
        !stored.pool.is_disrupted_for(reason) || !stored.covering(reason).iter().all(still_holds)
    }

    /// How far a budget is above the ceiling, in the ceiling's unit. It is within it at 0 or less.
    fn excess(&self, budget: BudgetSize) -> i64 {
        let Self { pool, ceiling, most_nodes, .. } = *self;
        let above = |own: u32, allowed: u32| i64::from(own) - i64::from(allowed);
        match (budget, ceiling) {
            (BudgetSize::Nodes(own), BudgetSize::Nodes(allowed))
            | (BudgetSize::Percent(own), BudgetSize::Percent(allowed)) => above(own, allowed),
            (BudgetSize::Percent(_), BudgetSize::Nodes(allowed)) => above(budget.of(most_nodes), allowed),
            (BudgetSize::Nodes(own), BudgetSize::Percent(percent)) => {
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
}

impl Worst {
    fn among(budgets: &[Rated<'_>], reason: DisruptionReason) -> Option<Self> {
        let gap_within = |most| Gap::among(&mut budgets.iter().filter(|it| it.excess <= most).map(|it| it.activity));
        let mut worst = Self { reason, excess: UNLIMITED, size: None, when: gap_within(0)? };
        // A search for a gap can be slow, so the lowest excess that leaves none is found by halving.
        let levels = sorted(budgets.iter().map(|it| it.excess).filter(|excess| *excess > 0).collect());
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
