//! The objects that tie a Node to its group.

use serde::Deserialize;
use serde_json::Value;

use super::metadata::{Metadata, StatusCondition, Timestamp, condition};
use crate::scheduling::Resources;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Machine {
    pub metadata: Metadata,
    pub status: MachineStatus,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct MachineStatus {
    pub phase: String,
    pub failure_message: String,
    /// Empty once its Node has joined.
    pub conditions: Vec<StatusCondition>,
    node_ref: NodeReference,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct NodeReference {
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct MachineSet {
    pub metadata: Metadata,
    spec: Replicas,
    status: Replicas,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Replicas {
    /// A manifest may hold a placeholder here.
    replicas: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct NodeClaim {
    pub metadata: Metadata,
    pub status: NodeClaimStatus,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct NodeClaimStatus {
    /// Empty until its Node has registered.
    pub node_name: String,
    pub conditions: Vec<StatusCondition>,
    /// When a pod last came to its Node, or left it.
    pub last_pod_event_time: Timestamp,
    /// That of its instance type, as Karpenter's catalogue has it.
    pub(super) capacity: Resources,
}

/// It adds to what Karpenter knows of some instance types.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct NodeOverlay {
    pub spec: NodeOverlaySpec,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct NodeOverlaySpec {
    pub capacity: Resources,
}

impl Machine {
    /// Empty until its Node has joined.
    pub(crate) fn node_name(&self) -> &str {
        &self.status.node_ref.name
    }
}

impl MachineSet {
    /// The highest is that of the set which matches its MachineDeployment.
    pub(crate) fn revision(&self) -> Option<i64> {
        self.metadata.annotations.revision.parse().ok()
    }

    pub(crate) fn has_or_wants_machines(&self) -> bool {
        [&self.spec, &self.status].iter().any(|part| part.replicas.as_u64() > Some(0))
    }
}

impl NodeClaim {
    pub(crate) fn has_drifted(&self) -> bool {
        self.drift().is_some()
    }

    /// The condition that says why it has drifted.
    pub(crate) fn drift(&self) -> Option<&StatusCondition> {
        self.condition("Drifted").filter(|drifted| drifted.status == "True")
    }

    pub(crate) fn condition(&self, kind: &str) -> Option<&StatusCondition> {
        condition(&self.status.conditions, kind)
    }
}
