//! Why a pod gets no Node, and why a Node stays.
//!
//! This is no second scheduler. A verdict needs a reason that holds whatever else is true, and the rest is unknown.
//!
//! The checks find typed `reasons`, and only `wording` turns them into sentences. Whether a Node suits a pod is up to
//! the `filters`. Whether a group grows or shrinks is up to its scaler, in `scalers`.

// Each module uses only those above it.
mod answer;
mod reasons;

mod obstacles;

mod wording;

mod workload_cluster;

mod filters;

mod daemon_sets;
mod drain;
mod waiting;

mod scalers;

mod misspelled_label;
mod running_nodes;

mod nodes;
mod pods;

pub use answer::{Code, GroupAnswer, NodeAnswer, NodeVerdict, PodAnswer, PodVerdict, WhyAnswer, WordedReason};
pub use reasons::WhyError;
use scalers::Scalers;
use workload_cluster::WorkloadCluster;

use crate::{DetailedGroup, Pick, Snapshot};

/// Answers for one Cluster: the one that is named, as `name` or `namespace/name`, or else the Nodes' own.
///
/// The groups are the snapshot's [`detailed_groups`](Snapshot::detailed_groups).
///
/// # Errors
///
/// If it is not clear which Cluster is meant, or the answer would be too large.
pub fn answer(snapshot: &Snapshot<'_>, groups: &[DetailedGroup<'_>], cluster: Pick<'_>) -> Result<WhyAnswer, WhyError> {
    let cluster = WorkloadCluster::new(snapshot, groups, cluster)?;
    let scalers = Scalers::new(&cluster);
    Ok(WhyAnswer {
        pods: pods::answers(&cluster, &scalers)?,
        nodes: nodes::answers(&cluster, &scalers),
        assumptions: cluster.assumptions.iter().map(wording::assumption).collect(),
    })
}
