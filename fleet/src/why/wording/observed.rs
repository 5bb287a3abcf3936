//! The sentences for what the cluster itself says.

use std::time::Duration;

use model::text::counted;

use super::Sentences;
use super::phrases::{duration, quoted};
use crate::cluster::{Controller, Pod, Sight};
use crate::why::answer::Code;
use crate::why::reasons::{LaunchStage, ObservedReason};

const MEND_THE_LAUNCH: &str = "Mend that in the cloud or in the group's template, or let the pod use another group. \
                               A higher max size will not help.";
const MEND_THE_JOIN: &str = "Read a new machine's console or kubelet log: check its bootstrap data, its credentials \
                             and its way to the API server. A higher max size will not help.";
const READ_ITS_LOG: &str = "Read the autoscaler's log.";
const MAX_NAMED_PODS: usize = 3;

pub(super) fn observed(reason: &ObservedReason<'_>) -> Sentences {
    match *reason {
        ObservedReason::Backoff { code, words, age } => Sentences::new(
            Code::Failing,
            format!(
                "The autoscaler has had it in backoff{}, as a scale-up failed{}",
                for_so_long(age),
                quoted(&coded(code, words))
            ),
            if code == "timeout" { MEND_THE_JOIN } else { MEND_THE_LAUNCH },
        ),
        ObservedReason::GroupUnhealthy { age } => Sentences::new(
            Code::Failing,
            format!(
                "The autoscaler has called it unhealthy{}, as too many of its Nodes are missing or not Ready.",
                for_so_long(age)
            ),
            MEND_THE_JOIN,
        ),
        ObservedReason::MachinesStuck { count, example, stage, words, age } => stuck(count, example, stage, words, age),
        ObservedReason::LastAttemptFailed { words, age } => Sentences::new(
            Code::Failing,
            format!("Its new machines have failed{}, and none has joined since{}", for_so_long(age), quoted(words)),
            if words.contains("regist") { MEND_THE_JOIN } else { MEND_THE_LAUNCH },
        ),
        ObservedReason::OnTheirWay { count } => Sentences::unknown(
            format!("It has {} on the way, which other pods may fill.", counted(count, "machine")),
            "Ask again once they have joined.",
        ),

        ObservedReason::ControllerDown { controller, name, cause, age } => {
            let program = if controller == Controller::Karpenter { "Karpenter" } else { "The autoscaler" };
            let cause = cause.map(|cause| format!(" ({cause})")).unwrap_or_default();
            Sentences::new(
                Code::Broken,
                format!(
                    "{program} is not running: {name} has had no ready Pod{}{cause}. Nothing is scaled.",
                    for_so_long(age)
                ),
                "Get it running. If it crashes, kubectl logs --previous says why.",
            )
        }
        ObservedReason::StatusNotSeen { name } => Sentences::unknown(
            format!(
                "The autoscaler writes its status to the ConfigMap {name}, which was not seen, so a group may be failing."
            ),
            format!("Add that ConfigMap to the dump. For kubectl why, add {name} to the resourceNames in its role."),
        ),
        ObservedReason::StatusStale { name, age } => Sentences::new(
            Code::Broken,
            format!(
                "The autoscaler is not running: it last wrote its status {} ago. Nothing is scaled.",
                duration(age)
            ),
            format!("Get it running. If it was removed on purpose, delete its ConfigMap {name}."),
        ),
        ObservedReason::StatusMayBeStale { age } => Sentences::unknown(
            format!(
                "The autoscaler's Pod is ready, yet it last wrote its status {} ago, so it may be stuck.",
                duration(age)
            ),
            READ_ITS_LOG,
        ),
        ObservedReason::AutoscalerStarting => Sentences::unknown(
            "The autoscaler's status says that it is starting, and has yet to find its groups.",
            "If that lasts, read its log.",
        ),
        ObservedReason::ClusterUnhealthy { age } => Sentences::new(
            Code::Broken,
            format!("The autoscaler has called the cluster unhealthy{}, so nothing is scaled.", for_so_long(age)),
            "Mend the Nodes that are not Ready.",
        ),

        ObservedReason::WaitedLong { age } => Sentences::unknown(
            format!(
                "By the specs it should have a Node, yet it has waited {}, and no machine is on its way.",
                duration(age)
            ),
            "Go by what was last said of it, and by the autoscaler's log.",
        ),
        ObservedReason::AutoscalerDeclined => Sentences::unknown(
            "By the specs a group would grow for it, yet the autoscaler's last word is that none will.",
            "Go by what was last said of it. After a change, ask again in a few minutes.",
        ),
        ObservedReason::AutoscalerActed => Sentences::unknown(
            "By the specs no group takes it, yet the autoscaler has just acted for it.",
            "Ask again once the new Node has joined.",
        ),
        ObservedReason::Said { speaker, words } => {
            Sentences::unknown(format!("{speaker} last said{}", quoted(words)), "")
        }
        ObservedReason::OnlySchedulerSaid { words } => Sentences::unknown(
            format!("The scheduler last said{}", quoted(words)),
            "For what the autoscaler said, add: kubectl get events -A -o json",
        ),
        ObservedReason::PodsNotCreated { words } => Sentences::new(
            Code::Broken,
            format!("The API server refuses its Pods, so none waits for a Node{}", quoted(without_values(words))),
            "Mend what refuses them; its FailedCreate Events have the whole text. No new Node would help.",
        ),

        ObservedReason::NoCandidate { ref system_pods } => no_candidate(system_pods),
        ObservedReason::RemovalFailed { words } => Sentences::new(
            Code::Failing,
            format!("The last attempt to remove it failed{}", quoted(words)),
            "Mend what that names. It is tried again by itself.",
        ),

        ObservedReason::Unreadable { kind } => Sentences::unknown(
            format!("The answer rests on {}, which could not be read.", objects_of(kind)),
            "Get leave to list them, as the ClusterRole kubectl-why gives it, or ask again once the cluster answers.",
        ),
    }
}

pub(super) fn objects_of(kind: &str) -> String {
    if kind == Sight::AUTOSCALER {
        "the autoscaler's Deployment and Pods".to_owned()
    } else {
        format!("objects of the kind {kind}")
    }
}

fn stuck(count: usize, example: Option<&str>, stage: LaunchStage, words: &str, age: Option<Duration>) -> Sentences {
    let example = example.map(|name| if count == 1 { format!(" ({name})") } else { format!(" (such as {name})") });
    let (what, remedy) = match stage {
        LaunchStage::Launch => ("launch", MEND_THE_LAUNCH),
        LaunchStage::Join => ("join the cluster", MEND_THE_JOIN),
        LaunchStage::BecomeReady => {
            ("become Ready", "See to what that names on the new Node, such as its network plugin.")
        }
    };
    let has = if count == 1 { "has" } else { "have" };
    let machines = format!("{}{}", counted(count, "new machine"), example.unwrap_or_default());
    Sentences::new(
        Code::Failing,
        format!("{machines} {has} failed to {what}{}{}", for_so_long(age), quoted(words)),
        remedy,
    )
}

fn no_candidate(system_pods: &[&Pod]) -> Sentences {
    const SAID: &str =
        "Nothing in the input holds it, yet the autoscaler's status lists no Node of its group for removal.";
    if system_pods.is_empty() {
        return Sentences::unknown(
            SAID,
            "After a change, ask again in five minutes. Otherwise, read the autoscaler's log.",
        );
    }
    let names: Vec<_> = system_pods.iter().take(MAX_NAMED_PODS).map(|pod| pod.metadata.full_name()).collect();
    Sentences::unknown(
        format!("{SAID} The likely cause is in kube-system with no PodDisruptionBudget: {}.", names.join(", ")),
        "Give each such pod a PodDisruptionBudget.",
    )
}

/// A webhook, a policy or validation may repeat any field of the Pod, such as a variable's value. The API server's own
/// admission, as for a quota, does not.
fn without_values(refusal: &str) -> &str {
    let verdicts = ["denied", "invalid"].into_iter().filter_map(|word| Some(refusal.find(word)? + word.len()));
    match verdicts.min() {
        Some(end) => &refusal[..end],
        None if refusal.contains("is forbidden: ") => refusal,
        None => "",
    }
}

fn coded(code: &str, words: &str) -> String {
    if code.is_empty() || words.is_empty() { [code, words].concat() } else { format!("{code}: {words}") }
}

fn for_so_long(age: Option<Duration>) -> String {
    age.filter(|age| age.as_secs() > 1).map(|age| format!(" for {}", duration(age))).unwrap_or_default()
}
