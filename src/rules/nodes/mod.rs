//! What every Node of a group must have.

mod group_labels;
pub(super) mod labels;
mod pool_labels;
mod remedy;
pub(super) mod taints;
mod unseen;
