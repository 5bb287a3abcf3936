//! A snapshot of a fleet, and the two questions that it answers.
//!
//! A [`Snapshot`] holds node groups, Nodes, pods and autoscalers, and knows what it lacks. [`plan`] compares two, and
//! [`why`] asks one. This crate reads no file. It serves this project's own tools, and may change in any release.

// Each module uses only those above it.
mod fact;
mod pick;
mod place;

mod scheduling;

mod autoscaler;

pub mod cluster;

mod snapshot;

mod groups;

pub mod plan;
pub mod why;

pub use fact::Fact;
pub use groups::*;
pub use pick::Pick;
pub use place::{ObjectId, Place, Side, Sourced};
pub use scheduling::Taint;
pub use snapshot::{
    Content, Environment, Gaps, Key, Lookups, Object, Snapshot, SnapshotInput, Unread, UnreadCause, pair,
};
