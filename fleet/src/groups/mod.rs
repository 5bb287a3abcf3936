//! The node groups and NodePools of a snapshot, as the policy would admit them. Each value has its source.

// Each module uses only those above it.
mod node_shape;

mod prediction;
mod true_nodes;

mod group;

mod at_zero;
mod cluster_api;
mod details;

mod describe;

mod read;

pub use at_zero::{AtZero, Platform};
pub use cluster_api::{ClusterApiDetails, LimitAnnotation, PausedBy, ThresholdAnnotation};
pub use describe::RunningCounts;
pub use details::{DetailedGroup, Details, Scaling};
pub use group::{CountLimits, CountRange, Group, GroupId, Made, ScaledKind};
pub use node_shape::NodeShape;
pub use prediction::{CapacityAnnotations, Prediction};
pub use read::Groups;
