//! A Node, as the filters see it: one that runs, or the template of one that a group would add.

use crate::cluster::{Node, Pod};
use crate::scheduling::{LabelValue, Resources, Taint};
use crate::why::workload_cluster::RunningNode;

/// A part that is left at its default is not asked about, and passes.
#[derive(Clone, Copy, Default)]
pub(crate) struct NodeInfo<'n> {
    /// `None` for a template Node, which has no name yet, no cordon and no pods.
    pub running: Option<&'n RunningNode<'n>>,
    pub labels: Option<&'n dyn NodeLabels>,
    pub taints: &'n [Taint],
    pub resources: Option<NodeResources<'n>>,
    /// The pods that a template Node starts with.
    pub daemons: &'n [Daemon<'n>],
}

/// A pod that every Node of some kind gets, or may.
pub(crate) struct Daemon<'n> {
    /// Its DaemonSet's.
    pub name: &'n str,
    pub pod: &'n Pod,
    pub is_sure: bool,
}

/// What is known of a Node's labels.
pub(crate) trait NodeLabels {
    fn label(&self, key: &str) -> LabelValue<'_>;
}

#[derive(Clone, Copy)]
pub(crate) struct NodeResources<'n> {
    pub allocatable: Allocatable<'n>,
    pub usage: Usage<'n>,
}

/// What a Node has for pods.
#[derive(Clone, Copy)]
pub(crate) enum Allocatable<'n> {
    /// It has these resources, and no others.
    Exactly(&'n Resources),
    /// It has these, and may have others.
    AtLeast(&'n Resources),
    Unknown,
}

/// What other pods take of a Node. The two differ where it is not known which DaemonSets land on it.
#[derive(Clone, Copy)]
pub(crate) struct Usage<'n> {
    pub least: &'n Resources,
    pub most: &'n Resources,
}

impl<'n> NodeInfo<'n> {
    /// A running Node, with all its pods.
    pub(crate) fn of(running: &'n RunningNode<'n>) -> Self {
        Self::with_usage(running, &running.used)
    }

    /// A running Node, as if its pods requested just this.
    pub(crate) fn with_usage(running: &'n RunningNode<'n>, used: &'n Resources) -> Self {
        let node = running.node;
        let usage = Usage { least: used, most: used };
        Self {
            running: Some(running),
            labels: Some(node),
            taints: &node.spec.taints,
            resources: Some(NodeResources { allocatable: Allocatable::Exactly(&node.status.allocatable), usage }),
            daemons: &[],
        }
    }

    /// For asking whether a pod may run there at all.
    pub(crate) fn whatever_its_room(self) -> Self {
        Self { resources: None, ..self }
    }
}

impl NodeLabels for Node {
    fn label(&self, key: &str) -> LabelValue<'_> {
        LabelValue::among(&self.metadata.labels, key)
    }
}
