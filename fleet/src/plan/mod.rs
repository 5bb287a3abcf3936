//! What a change to manifests does to machines.

// Each module uses only those above it.

mod change;
mod documents;

mod draft;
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
pub use documents::ReadYaml;
pub use fleet_plan::{is_wanted_from_cluster, plan, shapes_machines};
pub use planner::Input;
