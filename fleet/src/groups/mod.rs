//! The node groups and NodePools of a snapshot, as the policy would admit them. Each value has its source.

mod describe;
mod details;
mod group;
mod node_shape;
mod prediction;
mod read;
mod true_nodes;

pub use describe::RunningCounts;
pub use details::{Budget, Details, NodePoolDetails, Requirement, ScalableDetails};
pub use group::{CountLimits, CountRange, Group, GroupId, Made, ScaledKind};
pub use node_shape::{Capacity, NodeShape, Prediction, Taint};
pub use read::Groups;
