//! The provider's object behind a node group.

use super::kubelet::Kubelet;
use super::limits::Limits;

/// What a reference says of it, with no lookup.
#[derive(Clone, Copy, Default)]
pub struct InfrastructureKind {
    pub pool: Option<&'static PoolKind>,
    pub publishes_capacity: bool,
}

pub struct PoolKind {
    pub name: &'static str,
    pub machines: Machines,
    /// The field for its Nodes' labels. `None` if they come from a bootstrap config.
    pub labels_field: Option<&'static str>,
}

/// Whether a pool has a Machine for each instance. Only through these do a MachinePool's template labels reach Nodes.
#[derive(Clone, Copy, PartialEq)]
pub enum Machines {
    Always,
    Never,
    /// Behind a feature gate. The pool's status tells.
    Optional,
}

/// A pool of machines that the cloud manages.
#[derive(Default)]
pub struct InfrastructurePool<'a> {
    pub limits: Option<Limits<'a>>,
    /// Whether the cloud's own autoscaler sets the count.
    pub scales_itself: bool,
    pub uses_bootstrap_config: bool,
    /// `None` until its controller has written a status.
    pub has_machines: Option<bool>,
    /// Its own labels and taints, once it has been looked up for a node group.
    pub kubelet: Kubelet<'a>,
}
