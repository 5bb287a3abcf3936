//! A NodePool's `disruption.budgets`.

use std::fmt;
use std::ops::Deref;

use super::gaps::{Activity, Gap};
use crate::document::{Field, Path};
use crate::syntax::budget::{self, BudgetSize};
use crate::syntax::{cron, placeholder};

/// Karpenter's CRD refuses more.
pub const MAX_BUDGETS: usize = 50;

/// Why Karpenter would take a Node away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DisruptionReason {
    Drifted,
    Empty,
    Underutilized,
}

/// It derefs to the budgets that are written.
pub struct Budgets<'a> {
    pub path: Path<'a>,
    /// Whether [`BudgetSize::DEFAULT`] no longer applies. An empty list replaces it too.
    pub replaces_default: bool,
    written: Vec<Budget<'a>>,
}

pub struct Budget<'a> {
    pub path: Path<'a>,
    pub nodes: Option<&'a str>,
    pub schedule: Option<&'a str>,
    pub duration: Option<&'a str>,
    pub reasons: Option<Vec<&'a str>>,
}

/// What lets no Node go for some reason, with the first budget that is to blame.
#[derive(Clone, Copy)]
pub enum Closure<'b, 'a> {
    /// Karpenter cannot parse its schedule, and then disrupts nothing, whatever the reason.
    Unparsable(&'b Budget<'a>),
    /// A budget of 0 has no schedule.
    Always(&'b Budget<'a>),
    /// The schedules of the budgets of 0 leave no gap between them.
    AroundTheClock(&'b Budget<'a>),
    /// A budget of 0 has a schedule, outside which Nodes may go.
    AtTimes(&'b Budget<'a>),
}

impl DisruptionReason {
    pub const ALL: [Self; 3] = [Self::Drifted, Self::Empty, Self::Underutilized];

    pub fn name(self) -> &'static str {
        match self {
            Self::Drifted => "Drifted",
            Self::Empty => "Empty",
            Self::Underutilized => "Underutilized",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|reason| reason.name() == name)
    }
}

impl fmt::Display for DisruptionReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl<'a> Deref for Budgets<'a> {
    type Target = [Budget<'a>];

    fn deref(&self) -> &Self::Target {
        &self.written
    }
}

impl<'a> Budgets<'a> {
    pub(super) fn read(list: &Field<'a, '_>) -> Self {
        Self { path: list.path, replaces_default: list.is_list(), written: list.items().map(Budget::read).collect() }
    }

    pub fn covering(&self, reason: DisruptionReason) -> impl Iterator<Item = &Budget<'a>> {
        self.iter().filter(move |budget| budget.covers(reason))
    }

    /// When each applies. `None` if the CRD or Karpenter refuses any of them.
    pub fn activities(&self) -> Option<Vec<Activity>> {
        (self.len() <= MAX_BUDGETS).then(|| self.iter().map(Budget::activity).collect())?
    }

    /// `None` if some Node may go at any time.
    pub fn closure(&self, reason: DisruptionReason) -> Option<Closure<'_, 'a>> {
        if let Some(budget) = self.iter().find(|budget| budget.has_unparsable_schedule()) {
            return Some(Closure::Unparsable(budget));
        }
        let of_zero: Vec<_> = self.covering(reason).filter(|budget| budget.allows_none()).take(MAX_BUDGETS).collect();
        if let Some(budget) = of_zero.iter().find(|budget| budget.schedule.is_none()) {
            return Some(Closure::Always(budget));
        }
        let first = of_zero.first()?;
        let activities: Vec<_> = of_zero.iter().filter_map(|budget| budget.activity()).collect();
        Some(match Gap::among(&mut activities.iter()) {
            Some(_) => Closure::AtTimes(first),
            None => Closure::AroundTheClock(first),
        })
    }
}

impl<'a> Budget<'a> {
    fn read(budget: Field<'a, '_>) -> Self {
        let reasons = budget.get("reasons");
        Self {
            nodes: budget.text("nodes"),
            schedule: budget.text("schedule"),
            duration: budget.text("duration"),
            reasons: reasons.is_set().then(|| reasons.strings_in_list().map(|(_, reason)| reason).collect()),
            path: budget.path,
        }
    }

    /// `None` if `nodes` cannot be read.
    pub fn size(&self) -> Option<BudgetSize> {
        self.nodes.map_or(Some(BudgetSize::DEFAULT), BudgetSize::parse)
    }

    pub fn allows_none(&self) -> bool {
        matches!(self.size(), Some(BudgetSize::Nodes(0) | BudgetSize::Percent(0)))
    }

    /// No list covers every reason, and an empty list none.
    pub fn covers(&self, reason: DisruptionReason) -> bool {
        self.reasons.as_ref().is_none_or(|reasons| reasons.contains(&reason.name()))
    }

    pub fn unknown_reasons(&self) -> impl Iterator<Item = &'a str> {
        self.reasons.iter().flatten().copied().filter(|name| DisruptionReason::named(name).is_none())
    }

    /// Nothing is known of a schedule that holds a `${VAR}`.
    fn has_unparsable_schedule(&self) -> bool {
        self.schedule.is_some_and(|schedule| !placeholder::is_in(schedule) && cron::parse(schedule).is_err())
    }

    fn activity(&self) -> Option<Activity> {
        if self.unknown_reasons().next().is_some() {
            return None;
        }
        if self.schedule.is_none() && self.duration.is_none() {
            return Some(Activity::Always);
        }
        let minutes = budget::minutes(self.duration?)?;
        Some(Activity::during(cron::parse(self.schedule?).ok()?, minutes.try_into().ok()?))
    }
}
