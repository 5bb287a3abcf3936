//! Every reason, assumption and error, as data. Each subject has a file of the same name in `wording`.
//!
//! A reason borrows what it names, so it is cheap to make one that is never shown.

mod assumption;
mod at_zero;
mod autoscaler;
mod cloud_group;
mod device;
mod error;
mod eviction;
mod fit;
mod group;
mod node;
mod node_pool;
mod observed;
mod peers;
mod pod;
mod replicas;
mod volume;

pub(super) use assumption::Assumption;
pub(super) use at_zero::{AtZeroReason, MissingInput, WhenEmpty};
pub(super) use autoscaler::{AutoscalerReason, BadLimit};
pub(super) use cloud_group::CloudGroupReason;
pub(super) use device::DeviceReason;
pub use error::WhyError;
pub(super) use eviction::{DrainReason, EvictionReason, Immobility};
pub(super) use fit::{FitReason, LabelFix, Overhead};
pub(super) use group::GroupReason;
pub(super) use node::{NodeReason, UnknownGroup};
pub(super) use node_pool::NodePoolReason;
pub(super) use observed::{LaunchStage, ObservedReason};
pub(super) use peers::{PeerReason, PeerRule, PortReason, Repeller};
pub(super) use pod::{KnownLabel, PodReason, RunningNodeReason};
pub(super) use replicas::{ReplicasReason, Rival};
pub(super) use volume::{VolumeReason, VolumeTie};

/// Declares [`Reason`] with a variant for each subject, and lets a subject's reason turn into it.
macro_rules! reason_by_subject {
    ($($subject:ident($reason:ident),)*) => {
        /// Why a pod gets no Node, or why a Node stays.
        #[derive(Clone)]
        pub(super) enum Reason<'a> {
            $($subject($reason<'a>),)*
        }

        $(impl<'a> From<$reason<'a>> for Reason<'a> {
            fn from(reason: $reason<'a>) -> Self {
                Self::$subject(reason)
            }
        })*
    };
}

reason_by_subject! {
    Pod(PodReason),
    RunningNode(RunningNodeReason),
    Fit(FitReason),
    AtZero(AtZeroReason),
    Autoscaler(AutoscalerReason),
    Device(DeviceReason),
    Group(GroupReason),
    NodePool(NodePoolReason),
    Node(NodeReason),
    Eviction(EvictionReason),
    Drain(DrainReason),
    Peers(PeerReason),
    Port(PortReason),
    Volume(VolumeReason),
    Replicas(ReplicasReason),
    CloudGroup(CloudGroupReason),
    Observed(ObservedReason),
}

impl Reason<'_> {
    /// For a filter's reason, the field that it is about, from the pod's `spec`.
    pub(super) fn pointer_in_pod(&self) -> Option<&'static str> {
        match self {
            Self::Peers(reason) => Some(reason.pointer()),
            Self::Port(_) => Some("/containers"),
            Self::Volume(_) => Some("/volumes"),
            _ => None,
        }
    }

    /// Whether it rests on where the pod's peers are, which each placed replica changes.
    pub(super) fn may_pass_for_a_later_replica(&self) -> bool {
        matches!(self, Self::Peers(PeerReason::Repelled { .. } | PeerReason::Skewed { .. }))
    }
}
