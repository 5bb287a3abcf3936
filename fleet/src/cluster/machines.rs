//! The objects that tie a Node to its group.

use serde::Deserialize;
use serde_json::Value;

use super::metadata::{Metadata, StatusCondition, condition};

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
        condition(&self.status.conditions, "Drifted").is_some_and(|drifted| drifted.status == "True")
    }
}
