//! The parts that sentences on several subjects share.

use model::objects::keys::capacity;

use crate::cluster::{Pod, Workload};
use crate::scheduling::{Taint, UnjudgedPart};

const MAX_NAMED_DAEMON_SETS: usize = 3;

/// The remedy where only the scheduler or the autoscaler can tell.
pub(super) fn see_events(pod: &Pod) -> String {
    if pod.metadata.is_stored() {
        format!("See: kubectl describe pod -n {} {}", pod.metadata.namespace, pod.metadata.name)
    } else {
        "Once it is deployed, see the Pod's events.".to_owned()
    }
}

/// What follows "The pod has".
pub(super) fn unjudged_part(part: UnjudgedPart) -> &'static str {
    match part {
        UnjudgedPart::PodAffinity => "pod affinity",
        UnjudgedPart::PodAntiAffinity => "pod anti-affinity",
        UnjudgedPart::SpreadConstraint => "a spread constraint",
        UnjudgedPart::VolumeClaim | UnjudgedPart::VolumeClaimTemplate => "a volume claim",
        UnjudgedPart::ResourceClaim => "a resource claim",
        UnjudgedPart::HostPort => "a host port",
        UnjudgedPart::OwnScheduler => "a scheduler of its own",
        UnjudgedPart::RepelledByAnotherPod => "another pod's anti-affinity against it",
    }
}

/// The remedy for a taint, with a toleration in YAML.
pub(super) fn add_toleration(taint: &Taint) -> String {
    let Taint { key, value, effect } = taint;
    let value = if value.is_empty() { "operator: Exists".to_owned() } else { format!("value: \"{value}\"") };
    format!("Add {{key: {key}, {value}, effect: {effect}}} to the pod's tolerations.")
}

/// The annotations that tell the autoscaler how much of a resource a Node has.
pub(super) fn capacity_annotation(resource: &str, amount: &str) -> String {
    let domain = capacity::DOMAIN;
    match capacity::name_for(resource) {
        Some(name) => format!("{domain}/{name}: \"{amount}\""),
        None => format!("{domain}/gpu-type: {resource} and {domain}/gpu-count: \"{amount}\""),
    }
}

/// `None` if there are none.
pub(super) fn daemon_sets(all: &[&Workload]) -> Option<String> {
    let names: Vec<_> = all.iter().take(MAX_NAMED_DAEMON_SETS).map(|it| it.metadata.full_name()).collect();
    let names = names.join(", ");
    match all.len() {
        0 => None,
        1 => Some(format!("the DaemonSet {names}")),
        2..=MAX_NAMED_DAEMON_SETS => Some(format!("DaemonSets ({names})")),
        _ => Some(format!("DaemonSets ({names} and more)")),
    }
}
