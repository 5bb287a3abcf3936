//! cluster-autoscaler as it is deployed: its version, and what its flags make it do.

// Each module uses only those above it.
mod command;
mod discovery;
mod node_groups;

mod known_flags;

mod fault;

mod flags;

mod options;

mod deployed;

pub(crate) use deployed::{ASSUMED_MINOR, Autoscaler, Runner, RunnerKind};
pub(crate) use discovery::{DiscoverableGroup, Discovery};
pub(crate) use fault::AutoscalerFault;
pub(crate) use known_flags::FlagType;
pub(crate) use node_groups::FlagGroup;
pub(crate) use options::{AutoscalerOptions, ClusterTotal, FlagSetting};
