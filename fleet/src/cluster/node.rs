//! A Node.

use serde::Deserialize;

use super::metadata::{Condition, Metadata, condition};
use crate::ObjectId;
use crate::scheduling::{Resources, Taint};

pub(crate) const POOL_LABEL: &str = "karpenter.sh/nodepool";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Node {
    #[serde(skip)]
    pub object: ObjectId,
    pub metadata: Metadata,
    pub spec: Spec,
    pub status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Spec {
    pub taints: Vec<Taint>,
    pub unschedulable: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Status {
    pub capacity: Resources,
    pub allocatable: Resources,
    pub conditions: Vec<Condition>,
}

impl Node {
    pub(crate) fn name(&self) -> &str {
        &self.metadata.name
    }

    pub(crate) fn is_unready(&self) -> bool {
        condition(&self.status.conditions, "Ready").is_some_and(|ready| ready.status != "True")
    }

    /// An autoscaler, or someone else, has begun to remove it.
    pub(crate) fn is_leaving(&self) -> bool {
        let is_mark =
            |taint: &Taint| matches!(&*taint.key, "ToBeDeletedByClusterAutoscaler" | "karpenter.sh/disrupted");
        self.metadata.is_being_deleted() || self.spec.taints.iter().any(is_mark)
    }
}
