//! How fast machines are replaced.

use model::objects::node_pool::gaps::leave_no_gap;
use model::syntax::budget::BudgetSize;
use model::text::Escaped;
use serde_json::Value;

use super::documents::{count, items, text};

pub(super) const BY_PROVIDER: &str = "at the provider's pace";

/// A number, or a percentage of `total`.
fn scaled(value: &Value, total: Option<i32>, round: fn(f64) -> f64) -> Option<i32> {
    match value.as_str().map(|it| (it, it.strip_suffix('%'))) {
        Some((_, Some(percent))) => {
            Some(round(f64::from(percent.parse::<u16>().ok()?) * f64::from(total?) / 100.0) as i32)
        }
        Some((number, None)) => number.parse().ok(),
        None => count(value),
    }
}

fn shown(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |it| Escaped(it, 20).to_string())
}

/// A MachineDeployment's rolling update.
pub(super) fn of_strategy(strategy: &Value, replicas: Option<i32>) -> String {
    let setting = |name, default: i32| {
        Some(strategy["rollingUpdate"][name].clone()).filter(|it| !it.is_null()).unwrap_or(default.into())
    };
    let (surge, unavailable) = (setting("maxSurge", 1), setting("maxUnavailable", 0));
    let settings = format!("maxSurge {}, maxUnavailable {}", shown(&surge), shown(&unavailable));
    match (scaled(&surge, replicas, f64::ceil), scaled(&unavailable, replicas, f64::floor)) {
        (Some(1), Some(0)) => "1 at a time".to_owned(),
        (Some(surge), Some(unavailable)) => {
            format!("up to {} at a time ({settings})", surge.saturating_add(unavailable).max(1))
        }
        _ => settings,
    }
}

/// What a NodePool's budgets allow for drift.
pub(super) struct Budget {
    pub words: String,
    /// The position of a budget of 0 that always applies, alone or with others.
    pub closed_by: Option<usize>,
}

pub(super) fn of_budgets(budgets: &Value, nodes: Option<i32>) -> Budget {
    let default = [Value::Null];
    let listed = if budgets.is_null() { &default[..] } else { items(budgets) };
    let covers_drift = |it: &Value| it["reasons"].is_null() || items(&it["reasons"]).iter().any(|it| it == "Drifted");
    let (always, scheduled): (Vec<_>, Vec<_>) =
        listed.iter().enumerate().filter(|(_, it)| covers_drift(it)).partition(|(_, it)| it["schedule"].is_null());
    let written =
        |it: &Value| if it["nodes"].is_null() { BudgetSize::DEFAULT.to_string() } else { shown(&it["nodes"]) };
    let allowed = |it: &Value| match BudgetSize::parse(&written(it))? {
        BudgetSize::Nodes(count) | BudgetSize::Percent(count @ 0) => Some(count),
        percent => Some(percent.of(nodes?.try_into().ok().filter(|it| *it > 0)?)),
    };

    let sizes = always.iter().map(|(_, it)| written(it)).collect::<Vec<_>>().join(" and ");
    let mut words = match always.iter().map(|(_, it)| allowed(it)).min() {
        None => "all at once (no budget)".to_owned(),
        Some(Some(least)) if sizes != least.to_string() => format!("{least} at a time (budget {sizes})"),
        _ => format!("{sizes} at a time"),
    };
    for (_, budget) in scheduled.iter().take(3) {
        let [schedule, duration] = ["schedule", "duration"].map(|it| Escaped(text(&budget[it]), 40));
        words += &format!("; at most {} for {duration} from \"{schedule}\"", written(budget));
    }
    let is_closed = |(_, budget): &&(usize, &Value)| allowed(budget) == Some(0);
    let windows = scheduled.iter().filter(is_closed).map(|(_, it)| [text(&it["schedule"]), text(&it["duration"])]);
    let closing = always.iter().find(is_closed).or(scheduled.iter().find(is_closed).filter(|_| leave_no_gap(windows)));
    Budget { words, closed_by: closing.map(|(at, _)| *at) }
}

pub(super) fn of_control_plane(kind: &str) -> String {
    if kind.starts_with("Kubeadm") { "1 at a time" } else { BY_PROVIDER }.to_owned()
}
