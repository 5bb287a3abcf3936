//! Why a pod gets no Node, and why a Node stays.
//!
//! This is no second scheduler. A verdict needs a reason that holds whatever else is true, and the rest is unknown.

// Each module uses only those above it.

pub(crate) mod reason;

mod answer;

mod groups;

mod scene;

mod nodes;
mod pods;

pub use answer::{GroupAnswer, NodeAnswer, NodeVerdict, PodAnswer, PodVerdict, WhyAnswer};
pub use reason::{Code, Reason};
use scene::Scene;

use crate::{Group, Snapshot};

/// Answers for one Cluster: the one that is named, as `name` or `namespace/name`, or else the one that the Nodes are in.
///
/// The groups are the snapshot's, read as far as their Nodes.
///
/// # Errors
///
/// If it is not clear which Cluster is meant, or the answer would be too large.
pub fn answer(snapshot: &Snapshot<'_>, groups: &[Group], cluster: Option<&str>) -> Result<WhyAnswer, String> {
    let mut assumptions = Vec::new();
    let groups = groups::read(snapshot, groups, &mut assumptions);
    let scene = Scene::new(snapshot.policy, snapshot.cluster, &groups, cluster)?;
    assumptions.extend(scene.assumptions.iter().cloned());
    Ok(WhyAnswer { pods: pods::answers(&scene)?, nodes: nodes::answers(&scene), assumptions })
}
