//! One owned model of a fleet: its groups, their limits and the shape of their Nodes, each value with its source.
//!
//! It serves this project's own tools, and may change in any release. No admission request comes here.

#![allow(missing_docs)]

mod class;
mod count_after;
mod describe;
mod details;
mod fact;
mod group;
pub(crate) mod group_info;
mod lookups;
mod node_shape;
mod objects;
mod prediction;
mod reader;
mod true_nodes;

pub use class::{Class, UsedClass};
pub use describe::Running;
pub use details::{Budget, Details, NodePoolDetails, Requirement, ScalableDetails};
pub use fact::{Fact, ObjectId, Place, Sourced};
pub use group::{Group, GroupId, GroupKind, Made, Sizes};
pub use node_shape::{Capacity, NodeShape, Prediction, Taint};
pub use objects::Objects;
pub use reader::{Fleet, Reader};

pub use crate::document::pointer;
