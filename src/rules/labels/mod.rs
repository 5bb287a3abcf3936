//! Labels and taints on their way to a Node.

pub(crate) mod advice;
pub(crate) mod domains;
pub(crate) mod kubelet;
pub(crate) mod provider_values;
pub(crate) mod syncing;
