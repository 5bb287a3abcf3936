//! Reasons that are about a waiting pod, and no one group.

use model::syntax::quantity::Quantity;

use super::node::UnknownGroup;
use crate::cluster::Pod;
use crate::scheduling::{Expression, Taint, UnjudgedPart};

#[derive(Clone)]
pub(crate) enum PodReason<'a> {
    HasPlaceholder,
    Gated {
        gate: &'a str,
    },
    OfDaemonSet,
    Unjudged {
        pod: &'a Pod,
        part: UnjudgedPart,
    },
    RuntimeClassMissing {
        name: &'a str,
    },
    LimitRangeMayApply,
    NoGroupInInput,
    /// Its Pods run, and its template may differ from theirs in a field that is not read.
    MayRollOut,
    /// Every group fails on this label. `meant` is a label that some group has, and that is a slip away.
    NoGroupOffers {
        asked: &'a Expression,
        meant: Option<KnownLabel<'a>>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct KnownLabel<'a> {
    pub key: &'a str,
    pub value: &'a str,
}

/// What a Node that runs means for a waiting pod. `node` is that Node's name.
#[derive(Clone)]
pub(crate) enum RunningNodeReason<'a> {
    Cordoned {
        node: &'a str,
    },
    /// The Node that a DaemonSet's pod is meant for is full.
    FullForDaemonSet {
        node: &'a str,
        resource: &'a str,
        wanted: Quantity,
        left: Quantity,
    },
    /// The Node passes every filter, and yet the scheduler has found none.
    SchedulerDisagrees {
        node: &'a str,
        pod: &'a Pod,
    },
    /// The scheduler is preempting pods there.
    Nominated {
        node: &'a str,
    },
    /// Only a taint is in the way, which may go, or which the pod may come to tolerate.
    TaintMayPass {
        node: &'a str,
        taint: &'a Taint,
    },
    RoomOnceOthersLeave {
        node: &'a str,
        pod: &'a Pod,
    },
    /// The Node is full, and something out of sight may add another like it.
    AnotherMayBeAdded {
        node: &'a str,
        group: UnknownGroup<'a>,
    },
}
