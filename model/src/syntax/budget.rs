//! The sizes and lengths of disruption budgets, as Karpenter's CRD takes them.

use std::fmt;

use super::{duration, split_digits};

/// How many Nodes may be disrupted at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BudgetSize {
    Nodes(u32),
    /// Karpenter rounds up to whole Nodes.
    Percent(u32),
}

impl BudgetSize {
    /// That of a NodePool with no budgets, and of a budget with no `nodes`.
    pub const DEFAULT: Self = Self::Percent(10);

    pub fn parse(text: &str) -> Option<Self> {
        match split_digits(text) {
            ("", _) => None,
            (digits, "") => Some(Self::Nodes(digits.parse().unwrap_or(u32::MAX))),
            (digits, "%") if digits.len() <= 2 || digits == "100" => digits.parse().ok().map(Self::Percent),
            _ => None,
        }
    }

    /// How many of a pool's Nodes that is.
    pub fn of(self, pool: u32) -> u32 {
        match self {
            Self::Nodes(count) => count.min(pool),
            Self::Percent(percent) => (u64::from(pool) * u64::from(percent)).div_ceil(100) as u32,
        }
    }
}

impl fmt::Display for BudgetSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nodes(count) => write!(f, "{count}"),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}

/// A budget's `duration` in minutes. It is hours, minutes or both, and may end in the `0s` that Go writes.
pub fn minutes(text: &str) -> Option<i64> {
    const NANOSECONDS_IN_A_MINUTE: i64 = 60_000_000_000;
    fn after(unit: char, text: &str) -> &str {
        let (digits, rest) = split_digits(text);
        rest.strip_prefix(unit).filter(|_| !digits.is_empty()).unwrap_or(text)
    }
    let written = text.strip_suffix("0s").unwrap_or(text);
    let has_the_form = !written.is_empty() && after('m', after('h', written)).is_empty();
    Some(duration::parse(text).filter(|_| has_the_form)? / NANOSECONDS_IN_A_MINUTE)
}
