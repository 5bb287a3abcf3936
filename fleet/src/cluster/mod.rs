//! What runs in a cluster, or is to run there. Of each object only a few fields are kept.

// Each module uses only those above it.
mod metadata;
mod parse;

mod budget;
mod classes;
mod machines;
mod node;
mod pod;

mod workload;

mod state;

pub(crate) use budget::DisruptionBudget;
pub(crate) use machines::Machine;
pub(crate) use metadata::{DO_NOT_DISRUPT, Metadata, NamespacedName, SAFE_TO_EVICT, SAFE_VOLUMES, SCALE_DOWN_DISABLED};
pub(crate) use node::{DISRUPTED_TAINT, Node};
pub use parse::{FieldError, drop_nulls};
pub(crate) use pod::Pod;
pub use state::{Added, ClusterState, KINDS};
pub(crate) use workload::Workload;
