//! The words for Karpenter's causes, and for the pace that its budgets set.

use std::fmt::{Display, Formatter, Result};

use model::text::Escaped;

use super::node_pool_cause::{DriftBlock, NodePoolBlocker, NodePoolCause};
use super::pace::{BudgetPace, BudgetWindow};

// A user's text is cut after this many characters.
const LONGEST_BUDGET_SIZE: usize = 20;
const LONGEST_SCHEDULE: usize = 40;

impl Display for NodePoolCause {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Requirement { change, doubt: None } => write!(f, "a requirement {change}"),
            Self::Requirement { change, doubt: Some(doubt) } => {
                write!(f, "a requirement {change}, which may replace machines: {doubt}")
            }
            Self::RequirementMet(change) => write!(f, "a requirement {change}, and every Node meets it"),
            Self::DriftReleased(block) => write!(f, "{}, and Nodes have drifted", end_of(*block)),
            Self::DriftMayBeReleased(block) => {
                write!(f, "{}, so Nodes that drifted earlier are replaced now", end_of(*block))
            }
            Self::MoreConsolidation => {
                f.write_str("Karpenter may now consolidate Nodes that it had to keep; which ones depends on their pods")
            }
            Self::Limit(edit) => write!(f, "{edit}; it takes no Node away"),
            Self::InNodeClass { class, edit } => write!(f, "in {class}, {edit}"),
        }
    }
}

impl Display for NodePoolBlocker {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Budget(DriftBlock::BudgetOfZero) => {
                f.write_str("a budget of 0 keeps the drifted Nodes until it is raised")
            }
            Self::Budget(DriftBlock::UnparsableSchedule) => {
                f.write_str("Karpenter cannot parse a budget's schedule, and disrupts no Node until that is corrected")
            }
            Self::MissingNodeClass(class) => {
                write!(f, "{class} is not among the manifests, so no Node can be launched")
            }
            Self::OtherTypeOfNodeClass => f.write_str("Karpenter refuses another group or kind of NodeClass"),
            Self::StaticOrDynamic => {
                f.write_str("Karpenter refuses to turn a NodePool from static to dynamic, or back")
            }
        }
    }
}

fn end_of(block: DriftBlock) -> &'static str {
    match block {
        DriftBlock::BudgetOfZero => "the budget of 0 is lifted",
        DriftBlock::UnparsableSchedule => "the schedule that Karpenter could not parse is gone",
    }
}

impl Display for BudgetPace {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let sizes: Vec<_> = self.sizes.iter().map(|size| Escaped(size, LONGEST_BUDGET_SIZE).to_string()).collect();
        match self.at_once {
            _ if sizes.is_empty() => f.write_str("all at once (no budget)")?,
            Some(count) => write!(f, "{count} at a time (budget {})", sizes.join(" and "))?,
            None => write!(f, "{} at a time", sizes.join(" and "))?,
        }
        self.windows.iter().try_for_each(|window| write!(f, "; {window}"))
    }
}

impl Display for BudgetWindow {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(
            f,
            "at most {} for {} from \"{}\"",
            Escaped(&self.nodes, LONGEST_BUDGET_SIZE),
            Escaped(&self.duration, LONGEST_SCHEDULE),
            Escaped(&self.schedule, LONGEST_SCHEDULE),
        )
    }
}
