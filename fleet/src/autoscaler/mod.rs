//! cluster-autoscaler as it is deployed: its version, and what its flags make it do.

// Each module uses only those above it.
mod discovery;
mod node_groups;
mod release;

mod command;
mod flag_history;
mod known_flags;

mod fault;

mod flags;

mod options;

mod start_up;

mod deployed;

pub(crate) use deployed::{ASSUMED_MINOR, Autoscaler, Runner, RunnerKind};
pub(crate) use discovery::{DiscoverableGroup, Discovery};
pub(crate) use fault::AutoscalerFault;
pub(crate) use flag_history::Absence;
pub(crate) use known_flags::FlagType;
pub use options::STATUS_CONFIG_MAP;
pub(crate) use options::{AutoscalerOptions, CLUSTER_API, ClusterTotal, FlagSetting};
pub(crate) use release::Release;
