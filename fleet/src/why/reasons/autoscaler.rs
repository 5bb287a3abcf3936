//! Reasons that lie in cluster-autoscaler itself: whether it runs, and what its flags forbid.

use crate::DetailedGroup;
use crate::autoscaler::{AutoscalerFault, ClusterTotal, Discovery};

#[derive(Clone)]
pub(crate) enum AutoscalerReason<'a> {
    Fault(&'a AutoscalerFault),
    /// Its image may be a fork's, which has no such fault.
    PossibleFault(&'a AutoscalerFault),
    /// A word of its command rests on a variable whose value is not in the input.
    UnresolvedWord {
        written: &'a str,
    },
    NoneWatches {
        cluster: &'a str,
    },
    /// Two with different flags are in the input.
    TwoCandidates {
        first: &'a str,
        second: &'a str,
    },
    /// `example` is a group that it should find.
    DiscoversNoGroup {
        discovery: &'a Discovery,
        example: &'a DetailedGroup<'a>,
    },
    DoesNotDiscover {
        discovery: &'a Discovery,
        group: &'a DetailedGroup<'a>,
    },
    /// One group's bad limit stops it for all.
    StoppedByLimit {
        group: &'a DetailedGroup<'a>,
        limit: BadLimit<'a>,
    },
    TooManyUnready {
        unready: usize,
        all: usize,
    },

    BelowPriorityCutoff {
        priority: i32,
        cutoff: i64,
    },
    PriorityClassMissing {
        name: &'a str,
    },
    AtMaxNodesTotal {
        nodes: usize,
        most: i64,
    },
    /// `needed` is the max that would leave room for one more Node.
    AboveTotal {
        total: &'a ClusterTotal,
        needed: i64,
    },
    HasGpuTotal,

    /// `left` is the min that would let the Node go.
    BelowTotal {
        total: &'a ClusterTotal,
        left: i32,
    },
    SwitchedOff {
        flag: &'static str,
    },
    WaitsForRollout,
    /// The Node is a MachinePool's, and has no Machine by which to remove it.
    NeedsMachine,
    MachineNotShown,
}

#[derive(Clone, Copy)]
pub(crate) enum BadLimit<'a> {
    MinIsNoCount,
    MaxIsNoCount,
    MinWithoutMax { min: usize, max_key: &'a str },
    MinAboveMax { min: usize, max: usize },
}
