//! Reasons that lie in a NodePool, or in what Karpenter makes of it.

use std::time::Duration;

use model::objects::node_pool::{Constraint, DisruptionReason, Flaw, NotReady};
use model::syntax::quantity::Quantity;

use crate::cluster::{Event, Pod, StatusCondition, Workload};
use crate::scheduling::Expression;

#[derive(Clone)]
pub(crate) enum NodePoolReason<'a> {
    // It launches no Node at all.
    StaticDoesNotGrow,
    NotReady {
        cause: NotReady<'a>,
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
    PodSelectsReservedLabel {
        asked: &'a Expression,
        pool: &'a str,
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
    /// It is certain if the provider's resources are known, and the cluster has no NodeOverlay for this one.
    ResourceNotInCatalogue {
        resource: &'a str,
        is_certain: bool,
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
    /// Nodes that are not Ready or are leaving take all that a budget allows. `example` is one of them.
    BudgetSpent {
        allowed: usize,
        unready: usize,
        leaving: usize,
        example: &'a str,
        schedule: Option<&'a str>,
        is_certain: bool,
    },
    /// Both are the Node's parts of its pool's whole.
    OutOfBalance {
        share_of_evictions: f64,
        share_of_price: f64,
    },
    BalanceUnknown,
    /// The Node's pods have room elsewhere only if this one's preferences are given up.
    KeepsPreferences {
        pod: &'a Pod,
    },

    // Karpenter has said so.
    NotInitialized {
        condition: Option<&'a StatusCondition>,
    },
    NoClaim,
    /// `quiet_for` is the time since a pod came or went.
    NotConsolidatable {
        quiet_for: Option<Duration>,
    },
    /// It is certain if the Node's pods are found to have nowhere to go, too.
    KarpenterSaid {
        event: &'a Event,
        ago: Option<Duration>,
        is_certain: bool,
    },
    NodeHasDrifted {
        condition: &'a StatusCondition,
    },
}
