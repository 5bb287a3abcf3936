//! Reasons that lie in a Node's pods, for which it stays.

use std::time::Duration;

use crate::cluster::{DisruptionBudget, Pod};
use crate::scheduling::{LocalVolume, UnjudgedPart};

/// Why a pod may not be evicted.
#[derive(Clone)]
pub(crate) enum EvictionReason<'a> {
    // cluster-autoscaler's rules.
    NotSafeToEvict {
        pod: &'a Pod,
    },
    SafeOnlyOnCompletion {
        pod: &'a Pod,
    },
    NoController {
        pod: &'a Pod,
    },
    CustomController {
        pod: &'a Pod,
        kind: &'a str,
    },
    /// `until_age` is set where the autoscaler lets such a pod go once it is that old.
    SystemPod {
        pod: &'a Pod,
        until_age: Option<Duration>,
    },
    LocalStorage {
        pod: &'a Pod,
        volume: &'a LocalVolume,
    },
    /// It holds the Node only if the cluster's autoscaler profile says so.
    LocalStorageOnAks {
        pod: &'a Pod,
        volume: &'a LocalVolume,
    },
    /// `least` is `--min-replica-count`.
    TooFewReplicas {
        pod: &'a Pod,
        least: i64,
    },
    ReplicasUnknown {
        owner_kind: &'a str,
        owner_name: &'a str,
        least: i64,
    },

    // Karpenter's.
    DoNotDisrupt {
        pod: &'a Pod,
    },
    /// The annotation is a duration, and the pod has not run that long.
    DoNotDisruptYet {
        pod: &'a Pod,
    },

    // The API server's.
    TwoBudgets {
        pod: &'a Pod,
        first: &'a DisruptionBudget,
        second: &'a DisruptionBudget,
    },
    BudgetAllowsNone {
        pod: &'a Pod,
        budget: &'a DisruptionBudget,
    },
    BudgetStatusMissing {
        pod: &'a Pod,
        budget: &'a DisruptionBudget,
    },
}

/// Why a Node's pods may have nowhere to go.
#[derive(Clone)]
pub(crate) enum DrainReason<'a> {
    CannotMove {
        pod: &'a Pod,
        cause: Immobility<'a>,
    },
    /// The same under Karpenter, which may launch a cheaper Node for the pod.
    CannotMoveUnlessReplaced {
        pod: &'a Pod,
        cause: Immobility<'a>,
    },
    Unjudged {
        pod: &'a Pod,
        part: UnjudgedPart,
    },
    MayNotAllFit,
}

/// Why no other Node takes a pod. The earlier a cause is here, the nearer some Node comes to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Immobility<'a> {
    Spread,
    PodAffinity,
    /// Some would, if they had room.
    NoRoom,
    HostPort,
    Volume {
        claim: &'a str,
    },
    Taints,
    Selector,
    NoOtherNode,
}
