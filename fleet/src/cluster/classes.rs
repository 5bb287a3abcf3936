//! The objects by which the API server's admission adds to a pod.

use serde::Deserialize;

use super::metadata::Metadata;
use crate::scheduling::{Labels, Resources, Toleration};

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
    pub overhead: RuntimeOverhead,
    pub scheduling: RuntimeScheduling,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct RuntimeOverhead {
    pub pod_fixed: Resources,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct RuntimeScheduling {
    pub node_selector: Labels,
    pub tolerations: Vec<Toleration>,
}

/// A LimitRange or a Namespace.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct OnlyMetadata {
    pub metadata: Metadata,
}
