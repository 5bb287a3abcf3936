//! The Nodes that a group can add for one kind of pod, however many of those wait.

use crate::scheduling::LabelValue;
use crate::why::filters::{NodeInfo, NodeLabels, NodeResources, Usage};
use crate::why::waiting::WaitingPod;

/// Which side of the truth to err on.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::why) enum Estimate {
    Least,
    Most,
}

/// `usize::MAX` stands for no limit throughout.
pub(in crate::why) struct Supply<'a> {
    /// Each new Node is of one of these.
    pub kinds: Vec<NewNode<'a>>,
    pub most_pods: usize,
    /// How many Nodes all groups may add together that have such a limit.
    pub shared_headroom: usize,
}

pub(in crate::why) struct NewNode<'a> {
    pub labels: &'a dyn NodeLabels,
    /// It has one of these. Empty if nothing is known of its size.
    pub sizes: Vec<NodeResources<'a>>,
    /// How many of the pods it takes, but for their peers.
    pub room: usize,
    /// How many Nodes the group may add in all, if it adds one of these.
    pub headroom: usize,
}

struct UnknownLabels;

impl Estimate {
    /// How many of the pods a new Node takes.
    pub(super) fn room_on(self, node: NodeInfo<'_>, waiting: &WaitingPod<'_>) -> usize {
        let lightest =
            node.resources.map(|it| NodeResources { usage: Usage { most: it.usage.least, ..it.usage }, ..it });
        let resources = if self == Self::Most { lightest } else { node.resources };
        waiting.filters.most_pods_on(&NodeInfo { resources, ..node })
    }
}

impl NewNode<'_> {
    /// For the most that a group may do, of whose Nodes nothing is known.
    pub(super) fn of_any_kind(headroom: usize) -> Self {
        Self { labels: &UnknownLabels, sizes: Vec::new(), room: usize::MAX, headroom }
    }
}

impl NodeLabels for UnknownLabels {
    fn label(&self, _: &str) -> LabelValue<'_> {
        LabelValue::Unknown
    }
}
