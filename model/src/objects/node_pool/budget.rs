//! An item of a NodePool's `disruption.budgets`.

use crate::document::{Field, Path};
use crate::syntax::budget::BudgetSize;

pub const REASONS: [&str; 3] = ["Drifted", "Empty", "Underutilized"];
/// Karpenter's CRD refuses more.
pub const MAX_BUDGETS: usize = 50;

pub struct Budget<'a> {
    pub path: Path<'a>,
    pub nodes: Option<&'a str>,
    pub schedule: Option<&'a str>,
    pub duration: Option<&'a str>,
    pub reasons: Option<Vec<&'a str>>,
}

impl<'a> Budget<'a> {
    pub(super) fn read(budget: Field<'a, '_>) -> Self {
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

    /// No list covers every reason, and an empty list none.
    pub fn covers(&self, reason: &str) -> bool {
        self.reasons.as_ref().is_none_or(|reasons| reasons.contains(&reason))
    }
}
