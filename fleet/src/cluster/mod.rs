//! What runs in a cluster, or is to run there. Of each object only a few fields are kept.

// Each module uses only those above it.
mod kinds;
mod metadata;
mod parse;
mod sight;

mod autoscaler_status;
mod budget;
mod classes;
mod devices;
mod events;
mod machines;
mod node;
mod pod;
mod programs;

mod storage;
mod workload;

mod state;

pub(crate) use autoscaler_status::{AutoscalerStatus, GroupStatus};
pub(crate) use budget::DisruptionBudget;
pub(crate) use events::Event;
pub use kinds::KINDS;
pub(crate) use machines::{Machine, MachineSet, NodeClaim};
pub(crate) use metadata::{
    DO_NOT_DISRUPT, Metadata, NamespacedName, SAFE_TO_EVICT, SAFE_VOLUMES, SCALE_DOWN_DISABLED, StatusCondition,
    Timestamp, condition,
};
pub(crate) use node::{DISRUPTED_TAINT, Node};
pub use parse::{FieldError, drop_nulls};
pub(crate) use pod::Pod;
pub(crate) use programs::{Controller, Program};
pub use sight::Sight;
pub use state::{Added, ClusterState};
pub(crate) use storage::{Claim, PersistentVolume, StorageClass};
pub(crate) use workload::Workload;

pub use crate::autoscaler::STATUS_CONFIG_MAP;
