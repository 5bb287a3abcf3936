//! The words for Karpenter's causes, and for the pace that its budgets set.

use std::fmt::{Display, Formatter, Result};

use model::text::Escaped;

use super::node_pool_cause::{DriftBlock, NodePoolBlocker, NodePoolCause, RequirementDrift};
use super::pace::{BudgetPace, BudgetWindow};

// A user's text is cut after this many characters.
const LONGEST_BUDGET_SIZE: usize = 20;
const LONGEST_SCHEDULE: usize = 40;

impl Display for NodePoolCause {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        const NO_POOL: &str = "no NodePool in sight uses this class; give its NodePools, or a dump of them with --live";
        match self {
            Self::Requirement { edit, drift } => write!(f, "{edit}{drift}"),
            Self::RequirementsRespelled => f.write_str("the requirements are written another way, and allow the same"),
            Self::DriftReleased(block) => write!(f, "{}, and Nodes have drifted", end_of(*block)),
            Self::DriftMayBeReleased(block) => {
                write!(f, "{}, so Nodes that drifted earlier are replaced now", end_of(*block))
            }
            Self::MoreConsolidation => {
                f.write_str("Karpenter may now consolidate Nodes that it had to keep; which ones depends on their pods")
            }
            Self::Limit(edit) => write!(f, "{edit}; it takes no Node away"),
            Self::InNodeClass { class, edit } => write!(f, "in {class}, {edit}"),
            Self::NoSuchField(edit) => write!(f, "{edit}, to no effect: a NodePool has no such field"),
            Self::InClassWithoutPools(edit) => write!(f, "{edit}, which may replace Nodes, and {NO_POOL}"),
            Self::RemovedClassWithoutPools => {
                write!(f, "it left the manifests, which stops any launch that needs it, and {NO_POOL}")
            }
        }
    }
}

/// The end of a sentence that starts with the edit.
impl Display for RequirementDrift {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Widened => Ok(()),
            Self::Met => f.write_str(", and every Node meets it"),
            Self::Failing => f.write_str(", so the Nodes that do not meet it drift"),
            Self::FailingIfAny => f.write_str(", so only Nodes that do not meet it drift, if any"),
            Self::All => f.write_str(", so all Nodes drift"),
            Self::InDoubt(doubt) => write!(f, ", which may replace machines: {doubt}"),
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
