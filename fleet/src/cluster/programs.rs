//! The autoscalers' own Deployments and Pods, and whether they run.

use serde::Deserialize;
use serde_json::Value;

use super::metadata::{Metadata, StatusCondition, Timestamp, condition};
use crate::autoscaler::{Autoscaler, Runner, RunnerKind};
use crate::scheduling::PodSpec;
use crate::{ObjectId, Place};

/// The program that does the scaling. Several kinds of group may share one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Controller {
    ClusterAutoscaler,
    Karpenter,
}

/// A stored Deployment or Pod of a controller.
pub(crate) struct Program {
    pub controller: Controller,
    /// With its namespace.
    pub name: String,
    pub is_pod: bool,
    pub is_ready: bool,
    pub place: Place,
    /// `None` unless its status shows that it is not at work.
    pub outage: Option<Outage>,
}

pub(crate) struct Outage {
    pub since: Timestamp,
    /// One of Kubernetes' words, such as `CrashLoopBackOff`. A container's last message is its log, and is not read.
    pub cause: Option<String>,
}

impl Program {
    pub(super) fn read(
        controller: Controller,
        object: ObjectId,
        kind: &str,
        metadata: &Metadata,
        json: &str,
    ) -> Option<Self> {
        let whole: Value = serde_json::from_str(json).ok().filter(|_| metadata.is_stored())?;
        let conditions = Vec::<StatusCondition>::deserialize(&whole["status"]["conditions"]).unwrap_or_default();
        let outage = match kind {
            "Pod" => outage_of_pod(&whole["status"], &conditions),
            "Deployment" => outage_of_deployment(&whole, &conditions),
            _ => return None,
        };
        let is_ready = whole["status"]["readyReplicas"].as_u64() > Some(0)
            || condition(&conditions, "Ready").is_some_and(|it| it.status == "True");
        let place = Place::new(object, "/status");
        Some(Self { controller, name: metadata.full_name(), is_pod: kind == "Pod", is_ready, place, outage })
    }
}

fn runs_karpenter(spec: &PodSpec) -> bool {
    let images = ["karpenter/controller", "karpenter-controller", "karpenter/karpenter"];
    spec.containers.iter().any(|container| images.iter().any(|image| container.image.contains(image)))
}

fn outage_of_deployment(whole: &Value, conditions: &[StatusCondition]) -> Option<Outage> {
    let status = &whole["status"];
    let is_reported = status.as_object().is_some_and(|fields| !fields.is_empty());
    let since = condition(conditions, "Available").filter(|it| it.status == "False").map(|it| it.last_transition_time);
    let cause = (whole["spec"]["replicas"] == 0).then(|| "it has 0 replicas".to_owned());
    let is_down = cause.is_some() || (is_reported && status["readyReplicas"].as_u64().unwrap_or(0) == 0);
    is_down.then(|| Outage { since: since.unwrap_or_default(), cause })
}

fn outage_of_pod(status: &Value, conditions: &[StatusCondition]) -> Option<Outage> {
    let fails = |kind| condition(conditions, kind).filter(|it| it.status == "False");
    let failed = fails("PodScheduled").or_else(|| fails("Ready"))?;
    let mut containers = status["containerStatuses"].as_array().into_iter().flatten();
    let of_container = containers.find_map(|container| {
        let waiting = container["state"]["waiting"]["reason"].as_str()?;
        Some(match container["lastState"]["terminated"]["reason"].as_str() {
            Some(last) => format!("{waiting}, after {last}"),
            None => waiting.to_owned(),
        })
    });
    let cause = of_container.or_else(|| (!failed.reason.is_empty()).then(|| failed.reason.clone()));
    Some(Outage { since: failed.last_transition_time, cause })
}

pub(super) fn controller_in(spec: &PodSpec, autoscaler: Option<&Autoscaler>) -> Option<Controller> {
    autoscaler.map(|_| Controller::ClusterAutoscaler).or_else(|| runs_karpenter(spec).then_some(Controller::Karpenter))
}

pub(super) fn find_autoscaler(
    kind: RunnerKind,
    metadata: &Metadata,
    spec: &PodSpec,
    spec_place: &Place,
    json: &str,
) -> Option<Autoscaler> {
    // Only an object with a telling name is parsed again, for its commands.
    let mut names = spec.containers.iter().flat_map(|it| [&it.name, &it.image]).chain([&metadata.name]);
    if !names.any(|name| name.contains("autoscaler")) {
        return None;
    }
    let runner = Runner { name: metadata.full_name(), is_stored: metadata.is_stored(), kind };
    Autoscaler::find(runner, spec_place, &serde_json::from_str(json).ok()?)
}
