//! Reasons that lie in the other pods: those that a pod wants, shuns or spreads among, and those that have its port.

use crate::cluster::Pod;
use crate::scheduling::{HostPort, PeerTerm, Spread};

/// `key` is a term's topology key, and `domain` a Node's value for it.
#[derive(Clone)]
pub(crate) enum PeerReason<'a> {
    LacksKey {
        rule: PeerRule,
        key: &'a str,
    },
    KeyUnknown {
        rule: PeerRule,
        key: &'a str,
    },
    NoPeerAnywhere {
        term: &'a PeerTerm,
    },
    PeerElsewhere {
        term: &'a PeerTerm,
    },
    PeerMayCome {
        term: &'a PeerTerm,
    },
    /// `other` is `None` for a pod that has been placed there only on trial.
    Repelled {
        whose: Repeller,
        other: Option<&'a Pod>,
        key: &'a str,
        domain: &'a str,
    },
    RepelledByDaemon {
        daemon: &'a str,
    },
    /// `count` is that of the domain, and `least` that of the emptiest.
    Skewed {
        spread: &'a Spread,
        domain: &'a str,
        count: usize,
        least: usize,
        too_few_domains: bool,
    },
}

#[derive(Clone, Copy)]
pub(crate) enum PeerRule {
    Affinity,
    Spread,
}

/// Whose anti-affinity it is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Repeller {
    ThisPod,
    OtherPod,
}

#[derive(Clone)]
pub(crate) enum PortReason<'a> {
    Taken { port: &'a HostPort, other: &'a Pod },
    TakenByDaemon { port: &'a HostPort, daemon: &'a str },
}

impl PeerReason<'_> {
    /// Where the rule is written, from the pod's `spec`.
    pub(super) fn pointer(&self) -> &'static str {
        match self {
            Self::Skewed { .. }
            | Self::LacksKey { rule: PeerRule::Spread, .. }
            | Self::KeyUnknown { rule: PeerRule::Spread, .. } => "/topologySpreadConstraints",
            Self::Repelled { whose: Repeller::OtherPod, .. } => "",
            _ => "/affinity",
        }
    }
}
