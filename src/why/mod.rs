//! Why a pod gets no Node, and why a Node stays.
//!
//! This is no second scheduler. A verdict needs a reason that holds whatever else is true, and the rest is unknown.
//! It serves this project's own tools, and may change in any release. No admission request comes here.

#![allow(missing_docs)]

// Each module uses only those above it.

mod reason;
mod scheduling;

mod answer;
mod autoscaler;

mod input;

mod groups;

mod scene;

mod nodes;
mod pods;

pub use answer::{Answer, GroupAnswer, NodeAnswer, NodeVerdict, PodAnswer, PodVerdict};
pub use input::{Added, FieldError, Input, KINDS};
pub use reason::{Code, Reason};
use scene::Scene;

use crate::engine::Policy;
use crate::fleet::{Group, Objects};

/// Answers for one Cluster: the one that is named, as `name` or `namespace/name`, or else the one that the Nodes are in.
///
/// The groups are those of a [`Reader`](crate::fleet::Reader) of `objects` that reads Nodes.
///
/// # Errors
///
/// If it is not clear which Cluster is meant, or the answer would be too large.
pub fn answer(
    policy: &Policy,
    objects: &dyn Objects,
    groups: &[Group],
    input: &Input,
    cluster: Option<&str>,
) -> Result<Answer, String> {
    let mut assumptions = Vec::new();
    let groups = groups::read(policy, objects, groups, &mut assumptions);
    let scene = Scene::new(policy, input, &groups, cluster)?;
    assumptions.extend(scene.assumptions.iter().cloned());
    Ok(Answer { pods: pods::answers(&scene)?, nodes: nodes::answers(&scene), assumptions })
}
