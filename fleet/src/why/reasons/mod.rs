//! Every reason, assumption and error, as data. Each subject has a file of the same name in `wording`.
//!
//! A reason borrows what it names, so it is cheap to make one that is never shown.

mod assumption;
mod at_zero;
mod autoscaler;
mod device;
mod error;
mod eviction;
mod fit;
mod group;
mod node;
mod node_pool;
mod pod;

pub(super) use assumption::Assumption;
pub(super) use at_zero::{AtZeroReason, MissingInput, WhenEmpty};
pub(super) use autoscaler::{AutoscalerReason, BadLimit};
pub(super) use device::DeviceReason;
pub use error::WhyError;
pub(super) use eviction::{DrainReason, EvictionReason, Immobility};
pub(super) use fit::{FitReason, LabelFix, Overhead};
pub(super) use group::GroupReason;
pub(super) use node::{NodeReason, UnknownGroup};
pub(super) use node_pool::NodePoolReason;
pub(super) use pod::{KnownLabel, PodReason, RunningNodeReason};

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
}
