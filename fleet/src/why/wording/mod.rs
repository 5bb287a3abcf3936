//! Gives each reason its code, its message and its remedy, and each assumption and error its sentence.
//!
//! A message says what is wrong, and a remedy what to type, unless that is nothing. "It" is the group or the Node that it is shown under.

mod phrases;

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
mod volume;

mod assumption;
mod at_zero;
mod replicas;

pub(super) use assumption::assumption;
use model::text::keep_start;

use super::answer::{Code, WordedReason};
use super::obstacles::Obstacle;
use super::reasons::Reason;
use crate::scheduling::Expression;

/// No valid names and labels make a longer sentence.
const MAX_SENTENCE_BYTES: usize = 1000;

pub(super) fn reasons<'a>(obstacles: impl IntoIterator<Item = Obstacle<'a>>) -> Vec<WordedReason> {
    let worded = |obstacle: Obstacle<'_>| {
        let Sentences { code, message, remedy, label } = sentences(&obstacle.reason);
        debug_assert!(!obstacle.is_certain || code != Code::Unknown, "certain, and yet unknown: {message}");
        WordedReason { code, message: shortened(&message), remedy: shortened(&remedy), place: obstacle.place, label }
    };
    obstacles.into_iter().map(worded).collect()
}

fn sentences(reason: &Reason<'_>) -> Sentences {
    match reason {
        Reason::Pod(reason) => pod::pod(reason),
        Reason::RunningNode(reason) => pod::running_node(reason),
        Reason::Fit(reason) => fit::fit(reason),
        Reason::AtZero(reason) => at_zero::at_zero(reason),
        Reason::Autoscaler(reason) => autoscaler::autoscaler(reason),
        Reason::Device(reason) => device::device(reason),
        Reason::Group(reason) => group::group(reason),
        Reason::NodePool(reason) => node_pool::node_pool(reason),
        Reason::Node(reason) => node::node(reason),
        Reason::Eviction(reason) => eviction::eviction(reason),
        Reason::Peers(reason) => peers::peers(reason),
        Reason::Port(reason) => peers::port(reason),
        Reason::Volume(reason) => volume::volume(reason),
        Reason::Replicas(reason) => replicas::replicas(reason),
        Reason::CloudGroup(reason) => cloud_group::cloud_group(reason),
        Reason::Observed(reason) => observed::observed(reason),
        Reason::Drain(reason) => eviction::drain(reason),
    }
}

fn shortened(sentence: &str) -> String {
    keep_start(sentence, MAX_SENTENCE_BYTES)
}

/// All of a [`WordedReason`] but its place.
struct Sentences {
    code: Code,
    message: String,
    remedy: String,
    label: Option<String>,
}

impl Sentences {
    fn new(code: Code, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { code, message: message.into(), remedy: remedy.into(), label: None }
    }

    fn unknown(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(Code::Unknown, message, remedy)
    }

    /// For a group whose Nodes do not match what the pod has asked for.
    fn wrong_label(asked: &Expression, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { label: Some(asked.key.clone()), ..Self::new(Code::Label, message, remedy) }
    }
}
