//! Reasons that lie in a NodePool, or in what Karpenter makes of it.

use model::objects::node_pool::{Constraint, DisruptionReason, Flaw};
use model::syntax::quantity::Quantity;

use crate::cluster::{Pod, Workload};
use crate::scheduling::Expression;

#[derive(Clone)]
pub(crate) enum NodePoolReason<'a> {
    // It launches no Node at all.
    StaticDoesNotGrow,
    NotReady {
        cause: &'a str,
        node_class: &'a str,
    },
    HasPlaceholder,
    /// What it says of the label `key` has a fatal flaw.
    Flawed {
        key: &'a str,
        flaw: Flaw,
    },

    // It launches none for this pod.
    PodSelectsByName {
        asked: &'a Expression,
    },
    PodSelectsOtherPool {
        asked: &'a Expression,
        name: &'a str,
    },
    LabelNotAllowed {
        asked: &'a Expression,
        constraint: &'a Constraint<'a, 'a>,
    },
    NoInstanceTypeHasLabel {
        asked: &'a Expression,
    },
    /// Karpenter's reading of these operators differs from the scheduler's.
    LabelReadDifferently {
        asked: &'a Expression,
    },
    /// The label `key` counts an instance type's CPUs. `needed` is in whole CPUs, and has the DaemonSets' share.
    TooFewCpus {
        key: &'a str,
        wanted: Quantity,
        needed: i64,
        daemon_sets: Vec<&'a Workload>,
    },
    CatalogueUnknown {
        pod: &'a Pod,
    },
    PastLimit {
        resource: &'a str,
        limit: Quantity,
        used: Quantity,
        needed: Quantity,
    },
    /// It has launched Nodes that are not in the input.
    NodesNotShown {
        count: usize,
    },

    // It keeps a Node.
    StaticDoesNotShrink,
    NeverConsolidates,
    RemovesOnlyEmpty {
        occupant: &'a Pod,
    },
    BudgetUnparsable {
        schedule: &'a str,
    },
    BudgetAllowsNone {
        disruption: DisruptionReason,
    },
    BudgetsLeaveNoGap {
        disruption: DisruptionReason,
    },
    BudgetAllowsNoneAtTimes {
        disruption: DisruptionReason,
        schedule: &'a str,
    },
    NodeHasDrifted,
}
