//! A Node.

use serde::Deserialize;

use super::metadata::{Metadata, StatusCondition, condition};
use crate::ObjectId;
use crate::scheduling::{Resources, Taint};

/// Karpenter puts this on a Node that it has begun to remove.
pub(crate) const DISRUPTED_TAINT: &str = "karpenter.sh/disrupted";
/// cluster-autoscaler does the same with this one.
const TO_BE_DELETED_TAINT: &str = "ToBeDeletedByClusterAutoscaler";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Node {
    #[serde(skip)]
    pub object: ObjectId,
    pub metadata: Metadata,
    pub spec: NodeSpec,
    pub status: NodeStatus,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct NodeSpec {
    pub taints: Vec<Taint>,
    pub unschedulable: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct NodeStatus {
    pub capacity: Resources,
    pub allocatable: Resources,
    pub conditions: Vec<StatusCondition>,
}

impl Node {
    pub(crate) fn name(&self) -> &str {
        &self.metadata.name
    }

    pub(crate) fn is_unready(&self) -> bool {
        condition(&self.status.conditions, "Ready").is_some_and(|ready| ready.status != "True")
    }

    /// Whether Karpenter has seen it register, and still waits for its start-up taints to go.
    pub(crate) fn is_starting_under_karpenter(&self) -> bool {
        self.metadata.label("karpenter.sh/registered").is_some()
            && self.metadata.label("karpenter.sh/initialized").is_none()
    }

    /// Whether an autoscaler, or someone else, has begun to remove it.
    pub(crate) fn is_leaving(&self) -> bool {
        let is_mark = |taint: &Taint| matches!(&*taint.key, TO_BE_DELETED_TAINT | DISRUPTED_TAINT);
        self.metadata.is_being_deleted() || self.spec.taints.iter().any(is_mark)
    }
}
