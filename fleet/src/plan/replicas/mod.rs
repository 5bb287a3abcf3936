//! How many machines a group has, gains and loses.

// Each module uses only those above it.
mod spec;

mod admitted;
pub(super) mod resize;

pub(super) use admitted::AdmittedReplicas;
pub(super) use spec::{CountField, ReplicaSpec};
