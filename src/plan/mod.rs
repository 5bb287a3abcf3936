//! What a change to manifests does to machines.
//!
//! It serves this project's own tools, and may change in any release. No admission request comes here.

#![allow(missing_docs)]

// Each module uses only those above it.

mod change;
mod documents;

mod draft;
mod live;
mod pace;

mod gitops;
mod in_place;
mod sizes;
mod strategy;

mod planner;
mod scales;

mod karpenter;
mod rancher;
mod standalone;
mod topology;

mod fleet_plan;

pub use change::{Cause, Change, Effect, Machines, Plan, Size, Subject};
pub use documents::Revisions;
pub use fleet_plan::{plan, shapes_machines};
pub use live::Live;
pub use planner::{Input, Pair};

pub use crate::rollout::{is_harmless, shown_key};
