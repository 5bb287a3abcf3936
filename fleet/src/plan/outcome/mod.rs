//! The plan as data, which every format reads, and the words for it.

// Each module uses only those above it.
mod effect;
mod pace;

pub mod cause;

mod group_change;

mod wording;

pub use cause::Cause;
pub use effect::Effect;
pub use group_change::{FleetPlan, GroupChange, GroupName, MachineCounts, ReplicaCounts};
pub use pace::{BudgetPace, BudgetWindow, Pace};
