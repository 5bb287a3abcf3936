//! Why a pod gets no Node, and why a Node stays.
//!
//! This is no second scheduler. A verdict needs a reason that holds whatever else is true, and the rest is unknown.
//!
//! The checks find typed `reasons`, and only `wording` turns them into sentences. Whether a Node suits a pod is up to
//! the `filters`. Whether a group grows or shrinks is up to its scaler, in `scalers`. What has
//! been `observed` outranks both.

// Each module uses only those above it.
mod answer;
mod question;
mod reasons;

mod obstacles;

mod wording;

mod workload_cluster;

mod claims;
mod observed;

mod filters;

mod candidates;

mod daemon_sets;
mod drain;
mod waiting;

mod scalers;

mod misspelled_label;
mod running_nodes;

mod replicas;

mod together;

mod nodes;
mod pods;

pub use answer::{Code, GroupAnswer, NodeAnswer, NodeVerdict, PodAnswer, PodVerdict, WhyAnswer, WordedReason};
pub use question::{Only, Question, Subject};
pub use reasons::WhyError;
use scalers::Scalers;
use workload_cluster::WorkloadCluster;

use crate::{DetailedGroup, Snapshot};

/// Answers for one Cluster.
///
/// The groups are the snapshot's [`detailed_groups`](Snapshot::detailed_groups).
///
/// # Errors
///
/// If it is not clear which Cluster is meant, what is named is not in the input, or the answer would be too large.
pub fn answer(
    snapshot: &Snapshot<'_>,
    groups: &[DetailedGroup<'_>],
    question: &Question<'_>,
) -> Result<WhyAnswer, WhyError> {
    let cluster = WorkloadCluster::new(snapshot, groups, question.cluster)?;
    let scalers = Scalers::new(&cluster);
    let (pods, nodes) = (pods::answers(&cluster, &scalers, question)?, nodes::answers(&cluster, &scalers, question));
    if let Some(subject) = question.subject().filter(|_| pods.is_empty() && nodes.is_empty()) {
        let namespace = question.namespace.filter(|_| subject.kind != "Node").map(str::to_owned);
        return Err(WhyError::NoSuchSubject { subject: subject.clone(), namespace });
    }
    Ok(WhyAnswer {
        pods,
        nodes,
        assumptions: cluster.assumptions.iter().chain(&cluster.assumed_linux()).map(wording::assumption).collect(),
    })
}
