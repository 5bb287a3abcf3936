//! Reasons that the cluster itself gives. They outrank what follows from the specs.

use std::time::Duration;

use crate::cluster::{Controller, Pod};

/// `words` are another program's, and `age` is how long it has been so, if that is known.
#[derive(Clone)]
pub(crate) enum ObservedReason<'a> {
    // A group's machines.
    Backoff {
        code: &'a str,
        words: &'a str,
        age: Option<Duration>,
    },
    GroupUnhealthy {
        age: Option<Duration>,
    },
    /// `example` names one of them, if they are objects.
    MachinesStuck {
        count: usize,
        example: Option<&'a str>,
        stage: LaunchStage,
        words: &'a str,
        age: Option<Duration>,
    },
    /// The machines of that attempt are gone.
    LastAttemptFailed {
        words: &'a str,
        age: Option<Duration>,
    },
    OnTheirWay {
        count: usize,
    },

    // The controllers.
    ControllerDown {
        controller: Controller,
        name: &'a str,
        cause: Option<&'a str>,
        age: Option<Duration>,
    },
    /// A flag has renamed the status, and the input lacks that ConfigMap.
    StatusNotSeen {
        name: &'a str,
    },
    StatusStale {
        name: &'a str,
        age: Duration,
    },
    /// The same, though the autoscaler's Deployment is ready.
    StatusMayBeStale {
        age: Duration,
    },
    AutoscalerStarting,
    ClusterUnhealthy {
        age: Option<Duration>,
    },

    // A pod.
    WaitedLong {
        age: Duration,
    },
    AutoscalerDeclined,
    AutoscalerActed,
    Said {
        speaker: &'a str,
        words: &'a str,
    },
    /// The input has no Events.
    OnlySchedulerSaid {
        words: &'a str,
    },
    PodsNotCreated {
        words: &'a str,
    },

    // A Node.
    /// `system_pods` are those of kube-system that only their age lets go.
    NoCandidate {
        system_pods: Vec<&'a Pod>,
    },
    RemovalFailed {
        words: &'a str,
    },

    Unreadable {
        kind: &'a str,
    },
}

/// What a machine has not managed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LaunchStage {
    Launch,
    Join,
    BecomeReady,
}
