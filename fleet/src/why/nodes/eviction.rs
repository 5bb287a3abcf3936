//! Whether cluster-autoscaler may evict a pod. Its rules run in this order, and the first that allows it wins.

use std::time::Duration;

use model::document::pointer;

use super::budgets;
use crate::cluster::{Pod, SAFE_TO_EVICT, SAFE_VOLUMES};
use crate::why::reason::{Code, Findings, Reason};
use crate::why::scene::Scene;

const KNOWN_CONTROLLERS: [&str; 4] = ["ReplicaSet", "StatefulSet", "Job", "ReplicationController"];
const SYSTEM_POD_TIMEOUT_SINCE: u32 = 33;
const ON_COMPLETION_SINCE: u32 = 36;

pub(super) enum Eviction {
    /// It needs no other Node.
    Ends,
    Moves,
    Refused(Findings),
}

pub(super) fn is_expendable(scene: &Scene<'_>, pod: &Pod) -> bool {
    pod.priority.is_some_and(|priority| i64::from(priority) < scene.autoscaler.priority_cutoff().value)
}

pub(super) fn of<'s>(scene: &Scene<'s>, pod: &'s Pod) -> Eviction {
    if pod.is_mirror() || pod.is_daemon() || pod.metadata.is_being_deleted() || is_expendable(scene, pod) {
        return Eviction::Ends;
    }
    let mut findings = Findings::default();
    findings.extend(too_few_replicas(scene, pod));
    let is_allowed = pod.metadata.annotations.safe_to_evict == "true" || add_refusals(scene, pod, &mut findings);
    // The API server holds to a budget even where the autoscaler does not look at it.
    if !is_allowed || pod.is_running {
        findings.extend(budgets::refusal(scene, pod, is_allowed));
    }
    if findings.is_clear() { Eviction::Moves } else { Eviction::Refused(findings) }
}

/// Returns true if a rule allows the eviction whatever the later ones say.
fn add_refusals<'s>(scene: &Scene<'s>, pod: &'s Pod, findings: &mut Findings) -> bool {
    let (autoscaler, annotations) = (&scene.autoscaler, &pod.metadata.annotations);
    let name = || pod.metadata.full_name();
    let annotation = |key| scene.owners.place_of(pod, &pointer::join("/metadata/annotations", key));
    let allow = || format!("Annotate the pod with {SAFE_TO_EVICT}: \"true\"");

    if annotations.safe_to_evict == "on-completion" && autoscaler.minor() >= ON_COMPLETION_SINCE {
        let message = format!("Pod {} is still running, and has {SAFE_TO_EVICT}: on-completion.", name());
        findings.add(
            Reason::new(Code::PodProtected, message, "Wait for it, or remove that annotation.")
                .at(annotation(SAFE_TO_EVICT)),
        );
        return true;
    }
    match pod.metadata.controller() {
        None => {
            let message = format!("Pod {} has no controller, so nothing would make it again.", name());
            let remedy = format!("{}, or run it from a Deployment or a Job.", allow());
            findings.add(Reason::new(Code::PodUnmanaged, message, remedy).at(pod.place("")));
        }
        Some(owner) if KNOWN_CONTROLLERS.contains(&&*owner.kind) => {}
        Some(_) if !autoscaler.switch("skip-nodes-with-custom-controller-pods", true).value => {}
        Some(owner) => {
            let message = format!(
                "Pod {} belongs to a {}, which the autoscaler does not know to make it again.",
                name(),
                owner.kind
            );
            let remedy = format!("{}, or give the autoscaler --skip-nodes-with-custom-controller-pods=false.", allow());
            findings
                .add_if_sure(autoscaler.is_known(), Reason::new(Code::PodUnmanaged, message, remedy).at(pod.place("")));
        }
    }
    let is_system_pod = pod.metadata.namespace == "kube-system"
        && autoscaler.switch("skip-nodes-with-system-pods", true).value
        && scene.budgets.matching(&pod.metadata.namespace, &pod.metadata.labels).next().is_none();
    if is_system_pod {
        let timeout = autoscaler.duration("blocking-system-pod-distruption-timeout", Duration::from_secs(3600)).value;
        let created = pod.metadata.creation_timestamp.0.filter(|_| autoscaler.minor() >= SYSTEM_POD_TIMEOUT_SINCE);
        let until = created.and_then(|created| created.checked_add(timeout));
        if until.is_some() && until < scene.input.now.0 {
            return true;
        }
        let until =
            created.map(|_| format!(", until it is {} old", humantime::format_duration(timeout))).unwrap_or_default();
        let message =
            format!("Pod {} is in kube-system with no PodDisruptionBudget, which holds its Node{until}.", name());
        let remedy = format!("{}, or give it a PodDisruptionBudget.", allow());
        findings.add_if_sure(
            autoscaler.is_known(),
            Reason::new(Code::SystemPod, message, remedy).at(scene.owners.place_of(pod, "")),
        );
    }
    if annotations.safe_to_evict == "false" {
        let message = format!("Pod {} has {SAFE_TO_EVICT}: \"false\".", name());
        findings.add(Reason::new(Code::PodProtected, message, "Remove that annotation.").at(annotation(SAFE_TO_EVICT)));
    }
    let is_listed = |volume: &str| annotations.safe_volumes.split(',').any(|listed| listed == volume);
    let unlisted = pod.local_volumes.iter().find(|(volume, _)| !is_listed(volume));
    if let Some((volume, kind)) = unlisted.filter(|_| autoscaler.switch("skip-nodes-with-local-storage", true).value) {
        let all: Vec<_> = pod.local_volumes.iter().map(|(volume, _)| &**volume).collect();
        let message = format!("Pod {} has {kind} volume, {volume}, whose data would be lost.", name());
        let remedy = format!("If it may be, annotate the pod with {SAFE_VOLUMES}: \"{}\".", all.join(","));
        let reason = Reason::new(Code::LocalStorage, message, remedy).at(scene.owners.place_of(pod, "/spec/volumes"));
        findings.add_if_sure(autoscaler.is_known(), reason);
    }
    false
}

fn too_few_replicas<'s>(scene: &Scene<'s>, pod: &'s Pod) -> Option<Reason> {
    let least = scene.autoscaler.integer("min-replica-count", 0);
    let owner = pod.metadata.controller().filter(|it| matches!(&*it.kind, "ReplicaSet" | "ReplicationController"))?;
    if least.value <= 1 || !scene.autoscaler.switch("skip-nodes-with-custom-controller-pods", true).value {
        return None;
    }
    let flag = format!("The autoscaler has --min-replica-count={}", least.value);
    let reason = match scene.owners.get((&owner.kind, &pod.metadata.namespace, &owner.name)) {
        Some(workload) if workload.count as i64 >= least.value => return None,
        Some(_) => {
            let message = format!("{flag}, and Pod {} has fewer replicas.", pod.metadata.full_name());
            Reason::new(Code::Disabled, message, "Remove that flag, or add replicas.")
        }
        None => Reason::unknown(
            format!("{flag}, and {} {} is not in the input.", owner.kind, owner.name),
            "Add replicasets to the dump.",
        ),
    };
    Some(reason.at(least.place))
}
