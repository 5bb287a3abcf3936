//! Reasons that lie in a pod's claims.

use std::time::Duration;

use crate::cluster::Pod;
use crate::scheduling::Expression;

/// `claim` is the claim's name, and `class` is `None` where the claim names no class.
#[derive(Clone)]
pub(crate) enum VolumeReason<'a> {
    // On some Nodes.
    Elsewhere {
        claim: &'a str,
        tie: VolumeTie<'a>,
        asked: &'a Expression,
    },
    MayBeElsewhere {
        claim: &'a str,
        tie: VolumeTie<'a>,
        asked: &'a Expression,
    },

    // On every Node.
    NoSuchClaim {
        claim: &'a str,
    },
    ClaimBeingDeleted {
        claim: &'a str,
    },
    UsedByAnotherPod {
        claim: &'a str,
        other: &'a Pod,
    },
    NoSuchVolume {
        claim: &'a str,
        volume: &'a str,
    },
    VolumeTaken {
        claim: &'a str,
        volume: &'a str,
    },
    /// It is the pod's second claim that needs a volume which was made beforehand.
    MayWantTheSameVolume {
        claim: &'a str,
    },
    NoSuchClass {
        claim: &'a str,
        class: Option<&'a str>,
    },
    NoFreeVolume {
        claim: &'a str,
    },
    /// `words` are the provisioner's.
    NotBound {
        claim: &'a str,
        age: Duration,
        words: Option<&'a str>,
    },
    /// Its class makes the volume at once, in a zone of its own choice.
    BoundBeforeScheduling {
        claim: &'a str,
    },
    NotInInput {
        kind: &'static str,
        name: &'a str,
    },
    ClassNotInInput {
        claim: &'a str,
        class: Option<&'a str>,
    },
    VolumesNotInInput {
        claim: &'a str,
    },
}

/// What ties a claim to some Nodes.
#[derive(Clone, Copy)]
pub(crate) enum VolumeTie<'a> {
    /// It is bound to this PersistentVolume.
    Volume(&'a str),
    /// This StorageClass makes volumes only in some places.
    Class(&'a str),
    /// It can have only one of the volumes that were made beforehand.
    FreeVolumes,
}
