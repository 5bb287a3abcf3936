//! A PodDisruptionBudget.

use serde::Deserialize;
use serde_json::Value;

use super::metadata::Metadata;
use crate::scheduling::LabelSelector;
use crate::{ObjectId, Place};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct DisruptionBudget {
    #[serde(skip)]
    pub object: ObjectId,
    pub metadata: Metadata,
    spec: BudgetSpec,
    status: BudgetStatus,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BudgetSpec {
    selector: Option<LabelSelector>,
    unhealthy_pod_eviction_policy: String,
    min_available: Value,
    max_unavailable: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BudgetStatus {
    disruptions_allowed: Option<i64>,
}

impl DisruptionBudget {
    /// `None` if it selects no pod.
    pub(crate) fn selector(&self) -> Option<&LabelSelector> {
        self.spec.selector.as_ref()
    }

    /// `None` if only its status could tell, and that is not in the input.
    pub(crate) fn allows_eviction(&self) -> Option<bool> {
        let none_may_be_unavailable = self.spec.max_unavailable == 0 || self.spec.max_unavailable == "0%";
        if none_may_be_unavailable && !self.metadata.is_stored() {
            return Some(false);
        }
        match self.status.disruptions_allowed {
            Some(allowed) => Some(allowed > 0),
            None if none_may_be_unavailable || self.spec.min_available == "100%" => Some(false),
            None => None,
        }
    }

    pub(crate) fn always_lets_unready_pods_go(&self) -> bool {
        self.spec.unhealthy_pod_eviction_policy == "AlwaysAllow"
    }

    /// Where it says how many pods may go.
    pub(crate) fn place_of_limit(&self) -> Place {
        let pointer = if self.spec.min_available.is_null() { "/spec/maxUnavailable" } else { "/spec/minAvailable" };
        Place::new(self.object, pointer)
    }
}
