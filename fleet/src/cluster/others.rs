//! The small kinds: budgets, classes, and what ties a Node to its group.

use serde::Deserialize;
use serde_json::Value;

use super::metadata::{Condition, Metadata};
use crate::ObjectId;
use crate::scheduling::{LabelSelector, Labels, Resources, Toleration};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct DisruptionBudget {
    #[serde(skip)]
    pub object: ObjectId,
    pub metadata: Metadata,
    pub spec: BudgetSpec,
    status: BudgetStatus,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct BudgetSpec {
    pub selector: Option<LabelSelector>,
    pub unhealthy_pod_eviction_policy: String,
    pub min_available: Value,
    max_unavailable: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BudgetStatus {
    disruptions_allowed: Option<i64>,
}

impl DisruptionBudget {
    /// `None` for a manifest, unless it can never allow one.
    pub(crate) fn allows_eviction(&self) -> Option<bool> {
        let is_never = self.spec.max_unavailable == 0 || self.spec.max_unavailable == "0%";
        let by_status = self.status.disruptions_allowed.filter(|_| self.metadata.is_stored() || !is_never);
        by_status.map(|allowed| allowed > 0).or((is_never || self.spec.min_available == "100%").then_some(false))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct PriorityClass {
    pub metadata: Metadata,
    pub value: i32,
    pub global_default: bool,
    pub preemption_policy: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct RuntimeClass {
    pub metadata: Metadata,
    pub overhead: Overhead,
    pub scheduling: Scheduling,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Overhead {
    pub pod_fixed: Resources,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Scheduling {
    pub node_selector: Labels,
    pub tolerations: Vec<Toleration>,
}

/// A Machine, a MachineSet, a NodeClaim or a LimitRange.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Plain {
    pub metadata: Metadata,
    pub status: PlainStatus,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct PlainStatus {
    /// A Machine's.
    pub node_ref: Metadata,
    /// A NodeClaim's.
    pub node_name: String,
    pub conditions: Vec<Condition>,
}
