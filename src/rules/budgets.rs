//! A NodePool's disruption budgets.

use super::budget_gaps::{self, Gap, Window};
use super::{Context, Report, rule};
use crate::objects::node_pool::Budget;
use crate::syntax::cron::{self, Schedule};
use crate::syntax::duration;
use crate::text::Quoted;

const REASONS: [&str; 3] = ["Drifted", "Empty", "Underutilized"];
/// Karpenter's CRD refuses more.
const MAX_BUDGETS: usize = 50;
const NANOSECONDS_IN_A_MINUTE: i64 = 60_000_000_000;

rule! {
    /// Karpenter cannot parse a budget's schedule.
    ///
    /// The CRD takes any five words as a schedule, and Karpenter then parses it with robfig/cron. If that fails for one
    /// budget, the NodePool's Nodes are never consolidated or replaced, and only a log line says so. Weekdays run from
    /// 0 (Sunday) to 6, a range cannot wrap round as `sat-sun` or `22-2` would, and the time zone is always UTC.
    INVALID = invalid { id: "karpenter-budget-invalid", default: Deny, judges: [NodePool] }
}

fn invalid(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    for budget in cx.object.node_pool.iter().flat_map(|pool| &pool.budgets) {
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
    }
}

rule! {
    /// At some time no budget limits disruption.
    ///
    /// Budgets only restrict, and any list of them replaces the default of 10%. So for a reason and a time that no budget
    /// covers, Karpenter may disrupt every Node at once. A window that is meant to allow disruption needs a second
    /// budget that forbids it the rest of the time. A budget of 0 nodes by night, beside one that always applies, is
    /// sound.
    GAP = gap { id: "karpenter-budget-gap", default: Warn, judges: [NodePool] }
}

enum Activity {
    Always,
    Never,
    During(Box<Window>),
}

fn gap(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(pool) =
        cx.object.node_pool.as_ref().filter(|it| it.replaces_default_budget && it.budgets.len() <= MAX_BUDGETS)
    else {
        return;
    };
    let activities: Option<Vec<_>> = pool.budgets.iter().map(activity).collect();
    let Some(activities) = activities.filter(|_| cx.is_readable) else { return };

    let mut gaps: Vec<(Option<Gap>, Vec<&str>)> = Vec::new();
    for reason in REASONS.into_iter().filter(|reason| pool.disrupts_for(reason)) {
        let covering = pool.budgets.iter().zip(&activities).filter(|(budget, _)| budget.covers(reason));
        let Some(gap) = gap_among(covering.map(|(_, activity)| activity)) else { continue };
        match gaps.iter_mut().find(|(other, _)| *other == gap) {
            Some((_, reasons)) => reasons.push(reason),
            None => gaps.push((gap, vec![reason])),
        }
    }
    let written = |budget: &'_ Budget<'_>| format!("{:?}", (budget.schedule, budget.duration, &budget.reasons));
    let judged: String = pool.budgets.iter().map(written).collect();
    for (gap, reasons) in gaps {
        let when = gap.map_or_else(|| "at any time".to_owned(), |gap| format!("on {gap}, for one"));
        report.fault(
            &pool.budgets_path,
            &[&reasons.join(", "), &judged],
            format_args!("no budget covers {} {when}, so that disruption is unlimited.", reasons.join(" or ")),
            format_args!("Add a budget with no schedule or reasons, such as nodes: 10%."),
        );
    }
}

/// The outer `None` is for no gap, and the inner for a gap that never ends.
fn gap_among<'a>(activities: impl Iterator<Item = &'a Activity>) -> Option<Option<Gap>> {
    let mut windows = Vec::new();
    for activity in activities {
        match activity {
            Activity::Always => return None,
            Activity::Never => {}
            Activity::During(window) => windows.push(&**window),
        }
    }
    if windows.is_empty() { Some(None) } else { budget_gaps::find(&windows).map(Some) }
}

/// `None` for a budget that the CRD or Karpenter refuses.
fn activity(budget: &Budget<'_>) -> Option<Activity> {
    if budget.schedule.is_none() && budget.duration.is_none() {
        return Some(Activity::Always);
    }
    let length = duration::parse(budget.duration?)?;
    Some(match cron::parse(budget.schedule?).ok()? {
        Schedule::Every(delay) if delay.max(1) <= length => Activity::Always,
        Schedule::Every(_) => Activity::Never,
        Schedule::At(times) => {
            Activity::During(Box::new(Window::new(times, (length / NANOSECONDS_IN_A_MINUTE).try_into().ok()?)))
        }
    })
}
