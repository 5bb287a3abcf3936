//! Reasons that lie in a node group: its state, its limits and its Nodes.

use crate::PausedBy;

/// A `key` is that of the annotation with the limit.
#[derive(Clone)]
pub(crate) enum GroupReason<'a> {
    BeingDeleted,
    Paused(PausedBy),
    LimitsUnknown,
    ScaledByCloud,
    NoMax {
        min_key: &'a str,
        max_key: &'a str,
        count: usize,
    },
    MaxIsZero {
        key: &'a str,
    },

    AtMax {
        key: &'a str,
        max: usize,
        count: usize,
    },
    /// Its count is not known.
    MayBeAtMax,
    AtMin {
        key: &'a str,
        min: usize,
        count: usize,
    },
    /// Its count is not known.
    MayBeAtMin,

    /// Some of its Nodes take the pod, and some do not.
    NodesDiffer,
    NoNodeToCopy,
    /// It has Nodes that are not in the input.
    NodesNotShown,
    NodeMayBeComing {
        wanted: usize,
        running: usize,
    },
}
