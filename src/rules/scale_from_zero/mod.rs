//! What the autoscaler is told about a group that has no Node.

pub(crate) mod capacity;
pub(crate) mod stale;
pub(crate) mod start_up_taints;
pub(crate) mod sync;
