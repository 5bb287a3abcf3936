//! The provider's object behind a node group.

use super::kubelet::Kubelet;
use super::limits::Limits;
use super::providers::{self, PoolKind};
use super::reference::Reference;

/// What a reference says of it, with no lookup.
#[derive(Clone, Copy, Default)]
pub(crate) struct InfrastructureKind {
    pub pool: Option<&'static PoolKind>,
    pub publishes_capacity: bool,
}

impl InfrastructureKind {
    pub(super) fn of(reference: &Reference<'_>) -> Self {
        Self {
            pool: providers::pool_kind(reference.kind),
            publishes_capacity: providers::publishes_capacity(reference.group.unwrap_or_default(), reference.kind),
        }
    }
}

/// A pool of machines that the cloud manages.
#[derive(Default)]
pub(crate) struct InfrastructurePool<'a> {
    pub limits: Option<Limits<'a>>,
    /// Whether the cloud's own autoscaler sets the count.
    pub scales_itself: bool,
    pub uses_bootstrap_config: bool,
    /// `None` until its controller has written a status.
    pub has_machines: Option<bool>,
    /// Its own labels and taints, once it has been looked up for a node group.
    pub kubelet: Kubelet<'a>,
}
