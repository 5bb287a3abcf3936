//! The annotations that protect a pod or a Node from either autoscaler.

pub(crate) mod lost_protection;
pub(crate) mod protection;
