//! The plan as data, which every format reads, and the words for it.

// Each module uses only those above it.
mod effect;
mod pace;
mod subject;

pub mod node_pool_cause;

pub mod cause;

mod group_change;

mod node_pool_wording;
mod wording;

pub use cause::Cause;
pub use effect::Effect;
pub use group_change::{FleetPlan, GroupChange, GroupName, MachineCounts, ReplicaCounts};
pub use pace::{BudgetPace, BudgetWindow, Pace};
