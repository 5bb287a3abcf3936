//! The controllers that make pods.

use serde::Deserialize;
use serde_json::Value;

use std::time::Duration;

use super::events::Events;
use super::metadata::{Metadata, StatusCondition, Timestamp, condition};
use super::pod::{Pod, PodJson};
use crate::ObjectId;
use crate::scheduling::{ClaimTemplate, Resources};

/// A controller tries again within this time, so an older refusal has been overcome.
const REFUSAL_MEMORY: Duration = Duration::from_secs(20 * 60);

pub(crate) struct Workload {
    pub object: ObjectId,
    pub kind: &'static str,
    pub metadata: Metadata,
    /// How many pods it is to have.
    pub count: usize,
    pub declares_count: bool,
    /// `None` if it will make no more pods, or its owner has the same template.
    pub template: Option<Pod>,
    /// The template's requests without the defaults that its Pods will get, as cluster-autoscaler counts a DaemonSet's.
    pub written_requests: Resources,
    strategy: Strategy,
    /// The message of its condition ReplicaFailure.
    replica_failure: Option<String>,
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
    completions: Value,
    template: Option<PodJson>,
    job_template: Option<Box<WorkloadJson>>,
    volume_claim_templates: Vec<ClaimTemplate>,
    strategy: Strategy,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Strategy {
    #[serde(rename = "type")]
    kind: String,
    rolling_update: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WorkloadStatus {
    succeeded: u64,
    conditions: Vec<StatusCondition>,
}

/// A workload's template of a pod, as it is written.
pub(super) struct PodTemplate {
    pub pod: PodJson,
    /// Where it is in the workload.
    pub pointer: &'static str,
    pub claim_templates: Vec<ClaimTemplate>,
}

impl Workload {
    /// Whether a rollout to so many replicas takes no old Pod away before a new one runs.
    pub(crate) fn surges_first(&self, count: usize) -> bool {
        let limits = &self.strategy.rolling_update;
        let max_unavailable = match &limits["maxUnavailable"] {
            Value::Null => Some(count / 4),
            Value::String(share) => {
                share.trim_end_matches('%').parse().ok().map(|percent: usize| count.saturating_mul(percent) / 100)
            }
            number => number.as_u64().map(|number| number as usize),
        };
        let may_surge = limits["maxSurge"] != 0 && limits["maxSurge"] != "0%";
        self.kind == "Deployment" && self.strategy.kind != "Recreate" && max_unavailable == Some(0) && may_surge
    }

    /// What the API server says in refusing its Pods, as it does for a quota. `last_made` is its newest Pod's time.
    pub(crate) fn refusal<'w>(&'w self, events: &'w Events, last_made: Timestamp, now: Timestamp) -> Option<&'w str> {
        let event = events.latest(self.kind, &self.metadata.namespace, &self.metadata.name, &["FailedCreate"]);
        let recent = event
            .filter(|event| event.last >= last_made && now.since(event.last).is_some_and(|age| age < REFUSAL_MEMORY));
        self.replica_failure.as_deref().or(recent.map(|event| &*event.message))
    }
}

impl WorkloadJson {
    /// The workload without a template, and its template if that is to be asked about.
    pub(super) fn split(self, object: ObjectId, kind: &'static str) -> (Workload, Option<PodTemplate>) {
        let Self { metadata, spec, status } = self;
        let (spec, pointer) = match spec.job_template {
            Some(job) => (job.spec, "/spec/jobTemplate/spec/template"),
            None => (spec, "/spec/template"),
        };
        let completions_left = spec.completions.as_u64().map(|all| all.saturating_sub(status.succeeded) as usize);
        let count = spec.count().min(completions_left.unwrap_or(usize::MAX));
        let repeats_its_owner = metadata.controller().is_some_and(|it| matches!(&*it.kind, "Deployment" | "CronJob"));
        let is_over = status.has_finished() || metadata.is_being_deleted() || (kind == "ReplicaSet" && count == 0);
        let failure = condition(&status.conditions, "ReplicaFailure").filter(|it| it.status == "True");
        let template = spec.template.filter(|_| !repeats_its_owner && !is_over);
        let workload = Workload {
            object,
            kind,
            metadata,
            count,
            declares_count: !spec.replicas.is_null(),
            template: None,
            written_requests: Resources::default(),
            strategy: spec.strategy,
            replica_failure: failure.map(|it| it.message.clone()),
        };
        (workload, template.map(|pod| PodTemplate { pod, pointer, claim_templates: spec.volume_claim_templates }))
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
