//! What has happened, by conditions, Events and the autoscaler's status. It outranks what should happen by the specs.

// Each module uses only those above it.
mod health;
mod launches;
mod removal;
mod unreadable;

mod evidence;

mod failure;

mod activity;

mod pod_history;

pub(super) use activity::GroupActivity;
pub(super) use health::{autoscaler_health, outage_of};
pub(super) use pod_history::PodHistory;
pub(super) use removal::removal_history;
pub(super) use unreadable::{Conclusion, doubt_about};
