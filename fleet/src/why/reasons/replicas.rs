//! Why only some of a workload's pods have a place.

/// `placed` of `all` pods have one.
#[derive(Clone)]
pub(crate) enum ReplicasReason<'a> {
    /// `groups` are those that suit the pod, and that may grow no further.
    TooMany {
        placed: usize,
        all: usize,
        groups: Vec<&'a str>,
    },
    /// There would be room, but for their own anti-affinity or spread by this key.
    KeptApart {
        placed: usize,
        all: usize,
        key: &'a str,
        is_spread: bool,
    },
    TooFewVolumes {
        claim: &'a str,
        volumes: usize,
        all: usize,
    },
    ClaimIsForOnePod {
        claim: &'a str,
    },
    /// They share a claim that is not bound yet, and are to keep apart.
    ClaimMayTieThem {
        claim: &'a str,
    },
    OnlySomeSure {
        placed: usize,
        all: usize,
    },
    /// It fits by itself. `groups` are those that have too little room, and are none if only running Nodes would do.
    NotSureTogether {
        groups: Vec<&'a str>,
        rivals: Vec<Rival<'a>>,
        has_more_rivals: bool,
    },
}

/// Another workload that wants the same room.
#[derive(Clone)]
pub(crate) struct Rival<'a> {
    pub kind: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
}
