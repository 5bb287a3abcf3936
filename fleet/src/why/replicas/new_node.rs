//! A Node that a group adds on trial.

use crate::scheduling::{HOSTNAME, LabelValue};
use crate::why::filters::{NodeInfo, NodeLabels};
use crate::why::scalers::NewNode;
use crate::why::waiting::WaitingPod;

/// Each new Node is a domain of its own, and so needs a name.
pub(in crate::why) struct NamedNewNode<'t> {
    labels: &'t dyn NodeLabels,
    name: String,
}

impl<'t> NamedNewNode<'t> {
    pub(in crate::why) fn new(labels: &'t dyn NodeLabels, number: usize) -> Self {
        Self { labels, name: format!("new Node {number}") }
    }

    /// Only its labels.
    pub(in crate::why) fn info(&self) -> NodeInfo<'_> {
        NodeInfo { labels: Some(self), ..NodeInfo::default() }
    }

    /// A group keeps one set of labels for each of its kinds, whichever pod asks.
    pub(in crate::why) fn is_of(&self, kind: &NewNode<'_>) -> bool {
        std::ptr::addr_eq(self.labels, kind.labels)
    }

    /// Whether its domain is known for each of the pod's terms.
    pub(in crate::why) fn has_domains_for(&self, waiting: &WaitingPod<'_>) -> bool {
        waiting.constraints.peers.terms().all(|term| self.label(&term.topology_key) != LabelValue::Unknown)
    }
}

impl NodeLabels for NamedNewNode<'_> {
    fn label(&self, key: &str) -> LabelValue<'_> {
        if key == HOSTNAME { LabelValue::Is(&self.name) } else { self.labels.label(key) }
    }
}
