//! The controllers that make pods.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::metadata::{Metadata, StatusCondition};
use super::pod::{Pod, PodJson};
use crate::scheduling::Resources;

pub(crate) struct Workload {
    pub kind: &'static str,
    pub metadata: Metadata,
    /// How many pods it is to have.
    pub count: usize,
    /// `None` if it will make no more pods, or its owner has the same template.
    pub template: Option<Pod>,
    /// The template's requests without the defaults that its Pods will get, as cluster-autoscaler counts a DaemonSet's.
    pub written_requests: Resources,
}

/// A workload of any kind, as it is written.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct WorkloadJson {
    metadata: Metadata,
    spec: WorkloadSpec,
    status: WorkloadStatus,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct WorkloadSpec {
    // Either count may be a placeholder.
    replicas: Value,
    parallelism: Value,
    template: Option<PodJson>,
    job_template: Option<Box<WorkloadJson>>,
    volume_claim_templates: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WorkloadStatus {
    conditions: Vec<StatusCondition>,
}

/// A workload's template of a pod, as it is written.
pub(super) struct PodTemplate {
    pub pod: PodJson,
    /// Where it is in the workload.
    pub pointer: &'static str,
    /// Whether the workload gives each pod claims of its own.
    pub has_volume_claims: bool,
}

impl WorkloadJson {
    /// The workload without a template, and its template if that is to be asked about.
    pub(super) fn split(self, kind: &'static str) -> (Workload, Option<PodTemplate>) {
        let Self { metadata, spec, status } = self;
        let (spec, pointer) = match spec.job_template {
            Some(job) => (job.spec, "/spec/jobTemplate/spec/template"),
            None => (spec, "/spec/template"),
        };
        let count = spec.count();
        let repeats_its_owner = metadata.controller().is_some_and(|it| matches!(&*it.kind, "Deployment" | "CronJob"));
        let is_over = status.has_finished() || metadata.is_being_deleted() || (kind == "ReplicaSet" && count == 0);
        let has_volume_claims = !spec.volume_claim_templates.is_empty();
        let template = spec.template.filter(|_| !repeats_its_owner && !is_over);
        let workload = Workload { kind, metadata, count, template: None, written_requests: Resources::default() };
        (workload, template.map(|pod| PodTemplate { pod, pointer, has_volume_claims }))
    }
}

impl WorkloadSpec {
    fn count(&self) -> usize {
        let number = |written: &Value| written.as_u64().or_else(|| written.as_str()?.parse().ok());
        number(&self.replicas).or(number(&self.parallelism)).map_or(1, |count| count as usize)
    }
}

impl WorkloadStatus {
    fn has_finished(&self) -> bool {
        self.conditions.iter().any(|it| matches!(&*it.kind, "Complete" | "Failed") && it.status == "True")
    }
}
