//! The fleet's groups, with their amounts parsed and what only a stored object tells.

mod group;
mod read;

pub(super) use group::{AtZero, Group, Limit, NodePool, Scalable, Scaler};
pub(super) use read::read;
