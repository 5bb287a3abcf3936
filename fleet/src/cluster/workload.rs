//! The controllers that make pods.

use serde::Deserialize;
use serde_json::Value;

use super::metadata::{Condition, Metadata};
use super::pod::{self, Pod};
use crate::scheduling::Resources;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Written {
    pub metadata: Metadata,
    pub spec: Spec,
    pub status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Spec {
    /// Either may be a placeholder.
    replicas: Value,
    parallelism: Value,
    pub template: Option<pod::Written>,
    pub job_template: Option<Box<Written>>,
    pub volume_claim_templates: Vec<serde::de::IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Status {
    conditions: Vec<Condition>,
}

pub(crate) struct Workload {
    pub kind: &'static str,
    pub metadata: Metadata,
    pub count: usize,
    /// `None` if it will make no more pods, or another workload has the same template.
    pub template: Option<Pod>,
    /// For a DaemonSet: without the defaults that its Pods will get, which cluster-autoscaler leaves out too.
    pub written_requests: Resources,
}

impl Spec {
    pub(super) fn count(&self) -> usize {
        let number = |written: &Value| written.as_u64().or_else(|| written.as_str()?.parse().ok());
        number(&self.replicas).or(number(&self.parallelism)).map_or(1, |count| count as usize)
    }
}

impl Status {
    pub(super) fn has_finished(&self) -> bool {
        self.conditions.iter().any(|it| matches!(&*it.kind, "Complete" | "Failed") && it.status == "True")
    }
}
