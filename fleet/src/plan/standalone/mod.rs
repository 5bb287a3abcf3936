//! Cluster API's node groups, control planes and Machines, where no topology manages them.

// Each module uses only those above it.
mod owner;
mod templates;

mod control_plane;
mod machine;
mod node_group;

pub(super) use control_plane::plan_control_plane;
pub(super) use machine::plan_machine;
pub(super) use node_group::plan_node_group;
