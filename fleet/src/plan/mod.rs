//! What a change to manifests does to machines.
//!
//! [`plan`] hands each pair of objects to the module for its kind. That module finds the [`Cause`]s for each of the
//! object's groups, and a `ChangeBuilder` works out what they come to: a [`GroupChange`]. Which fields replace machines
//! is [`model::rollout`]'s to say. This module adds what takes other objects, or a dump of the cluster.

// Each module uses only those above it.
mod cloud_control_plane;
mod input;
mod outcome;

mod builder;
mod declared;

mod extension;

mod planner;

mod existence;
mod holds;
mod in_place;
mod recreation;
mod replicas;
mod restart;

mod planned_group;
mod references;

mod karpenter;
mod rancher;
mod standalone;
mod topology;

mod kinds;
mod renamed_files;
mod vanishing;

mod needs;

mod only_in_dump;

mod unused;

mod managed_control_planes;

mod fleet_plan;

pub use fleet_plan::plan;
pub use input::{PlanInput, ReadYaml};
pub use kinds::{is_wanted_from_cluster, shapes_machines};
pub use outcome::*;
