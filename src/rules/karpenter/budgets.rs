//! A NodePool's disruption budgets.

use model::objects::node_pool::gaps::Gap;
use model::objects::node_pool::{Budget, DisruptionReason, MAX_BUDGETS};
use model::syntax::{budget, cron, spelling};
use model::text::Quoted;

use crate::rules::{Context, Report, rule};

rule! {
    /// Karpenter cannot read a budget.
    ///
    /// The CRD takes any five words as a schedule, and Karpenter then parses it with robfig/cron. If that fails for one
    /// budget, the NodePool's Nodes are never consolidated or replaced, and only a log line says so. Weekdays run from
    /// 0 (Sunday) to 6, a range cannot wrap round as `sat-sun` or `22-2` would, and the time zone is always UTC.
    ///
    /// It also refuses what the CRD does, which matters where there is no cluster: a `duration` in other units than hours
    /// and minutes, a schedule or a duration without the other, `nodes` that is not a count or a percentage, an unknown
    /// reason, and more than 50 budgets.
    INVALID = invalid { id: "karpenter-budget-invalid", default: Deny, judges: [NodePool] }
}

fn invalid(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(pool) = &cx.object.node_pool else { return };
    if pool.budgets.len() > MAX_BUDGETS {
        report.fault(
            &pool.budgets.path,
            &[],
            format_args!("Karpenter refuses a NodePool with {} budgets.", pool.budgets.len()),
            format_args!("Keep at most {MAX_BUDGETS}."),
        );
    }
    for budget in pool.budgets.iter() {
        if let Some(schedule) = budget.schedule
            && let Err(cause) = cron::parse(schedule)
        {
            report.fault(
                &budget.path.field("schedule"),
                &[schedule],
                format_args!("{} {cause}, which stops all disruption in this NodePool.", Quoted(schedule)),
                format_args!("Write five fields in UTC, with rising ranges, as in \"0 9 * * mon-fri\"."),
            );
        }
        refused_by_crd(budget, cx.is_readable, report);
    }
}

fn refused_by_crd(budget: &Budget<'_>, is_readable: bool, report: &mut Report<'_>) {
    let mut refuse = |field, text: &str, cause: &str, remedy: &str| {
        let problem = format_args!("{} {cause}, so Karpenter refuses this NodePool.", Quoted(text));
        report.fault(&budget.path.field(field), &[text], problem, format_args!("{remedy}"));
    };
    if let Some(nodes) = budget.nodes.filter(|_| budget.size().is_none()) {
        refuse("nodes", nodes, "is not a count or percentage", "Write it as in \"3\" or \"10%\", at most \"100%\".");
    }
    if let Some(duration) = budget.duration.filter(|duration| budget::minutes(duration).is_none()) {
        refuse("duration", duration, "is not in hours and minutes", "Write it as in 24h, 90m or 1h30m.");
    }
    match (budget.schedule, budget.duration) {
        // The other may be there, with the wrong type.
        _ if !is_readable => {}
        (Some(schedule), None) => refuse("schedule", schedule, "has no duration", "Add one, as in duration: 8h."),
        (None, Some(duration)) => refuse("duration", duration, "has no schedule", "Add one, or remove the duration."),
        _ => {}
    }
    for reason in budget.unknown_reasons() {
        let meant = DisruptionReason::ALL
            .map(DisruptionReason::name)
            .into_iter()
            .find(|right| spelling::typo(reason, right).is_some());
        refuse(
            "reasons",
            reason,
            "is not a disruption reason",
            &format!("Write {}.", meant.unwrap_or("Drifted, Empty or Underutilized")),
        );
    }
}

rule! {
    /// At some time no budget limits disruption.
    ///
    /// Budgets only restrict, and any list of them replaces the default of 10%. So for a reason and a time that no budget
    /// covers, Karpenter may disrupt every Node at once. A window that is meant to allow disruption needs a second
    /// budget that forbids it the rest of the time. A budget of 0 nodes by night, beside one that always applies, is
    /// sound. A static pool is disrupted only for drift. The message names the first gap that it finds.
    GAP = gap { id: "karpenter-budget-gap", default: Warn, judges: [NodePool] }
}

fn gap(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(pool) = cx.object.node_pool.as_ref().filter(|it| it.budgets.replaces_default && cx.is_readable) else {
        return;
    };
    let Some(activities) = pool.budgets.activities() else { return };

    let mut gaps: Vec<(Gap, Vec<&str>)> = Vec::new();
    for reason in pool.reasons() {
        let covering = pool.budgets.iter().zip(&activities).filter(|(budget, _)| budget.covers(reason));
        let Some(gap) = Gap::among(&mut covering.map(|(_, activity)| activity)) else { continue };
        match gaps.iter_mut().find(|(other, _)| *other == gap) {
            Some((_, reasons)) => reasons.push(reason.name()),
            None => gaps.push((gap, vec![reason.name()])),
        }
    }
    let example = cx.settings.limits.disruption_ceiling().unwrap_or(budget::BudgetSize::DEFAULT);
    for (gap, reasons) in gaps {
        let written = |budget: &'_ Budget<'_>| format!("{:?}", (budget.schedule, budget.duration, &budget.reasons));
        report.fault(
            &pool.budgets.path,
            &[&reasons.join(", "), &pool.budgets.iter().map(written).collect::<String>()],
            format_args!(
                "no budget covers {} {gap}, so every Node may then be disrupted at once.",
                reasons.join(" or ")
            ),
            format_args!("Add a budget with no schedule or reasons, such as nodes: \"{example}\"."),
        );
    }
}
