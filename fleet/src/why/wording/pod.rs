//! The sentences about a waiting pod, and about the running Nodes that might take it.

use super::Sentences;
use super::phrases::{see_events, unjudged_part};
use crate::why::answer::Code;
use crate::why::reasons::{KnownLabel, PodReason, RunningNodeReason, UnknownGroup};

pub(super) fn pod(reason: &PodReason<'_>) -> Sentences {
    match *reason {
        PodReason::HasPlaceholder => {
            Sentences::unknown("The pod's requests, selector or tolerations hold a placeholder.", "Render it.")
        }
        PodReason::Gated { gate } => Sentences::new(
            Code::Ignored,
            format!("The pod has the scheduling gate {gate}, so nothing tries to place it."),
            "Remove the gate, or see to the controller that is to remove it.",
        ),
        PodReason::OfDaemonSet => Sentences::new(
            Code::Ignored,
            "No autoscaler adds a Node for a DaemonSet's pod.",
            "Make room on the Node that it is meant for.",
        ),

        PodReason::Unjudged { pod, part } => Sentences::unknown(
            format!("The pod has {}, which only the scheduler can judge.", unjudged_part(part)),
            see_events(pod),
        ),
        PodReason::RuntimeClassMissing { name } => Sentences::unknown(
            format!("The RuntimeClass {name} may add to the pod's needs, and is not in the input."),
            "Add runtimeclasses to the dump.",
        ),
        PodReason::LimitRangeMayApply => Sentences::unknown(
            "A LimitRange may fill in the requests that the pod lacks.",
            "Give each container a request for cpu and memory.",
        ),
        PodReason::MayRollOut => Sentences::unknown(
            "Its Pods run. If the manifest changes their template at all, the rollout needs a place for one more, and none is sure.",
            "Make room for one more pod, or give the Deployment maxUnavailable: 1.",
        ),
        PodReason::NoGroupInInput => Sentences::unknown(
            "The input holds no node group.",
            "Add the cluster's groups or its autoscaler's status. If Cluster API manages it, give kubectl why a --management-context.",
        ),
        PodReason::NoGroupOffers { asked, meant } => Sentences::new(
            Code::Label,
            format!("The pod asks for {asked}, which no group offers."),
            match meant {
                Some(KnownLabel { key, value }) => format!("Is {key}={value} meant?"),
                None => "Correct it, or give a group that label.".to_owned(),
            },
        ),
    }
}

pub(super) fn running_node(reason: &RunningNodeReason<'_>) -> Sentences {
    match *reason {
        RunningNodeReason::Cordoned { node } => Sentences::new(
            Code::Taint,
            format!("The Node {node} has room, but is cordoned."),
            format!("If the work on it is over, run: kubectl uncordon {node}"),
        ),
        RunningNodeReason::FullForDaemonSet { node, resource, wanted, left } => Sentences::new(
            Code::TooSmall,
            format!(
                "The pod asks for {} {resource}, and its Node {node} has {} left.",
                wanted.text_for(resource),
                left.text_for(resource)
            ),
            "Give the DaemonSet priorityClassName: system-node-critical, so that other pods make way.",
        ),
        RunningNodeReason::SchedulerDisagrees { node, pod } => Sentences::unknown(
            format!(
                "The Node {node} seems to have room, yet the scheduler found none. \
                 The dump may lack some pods, or be out of date."
            ),
            format!("Dump pods with -A. {}", see_events(pod)),
        ),
        RunningNodeReason::Nominated { node } => Sentences::unknown(
            format!("The scheduler is evicting pods from {node} to make room for it."),
            "Wait for them to end.",
        ),
        RunningNodeReason::TaintMayPass { node, taint } => Sentences::unknown(
            format!("The Node {node} has room, and its taint {taint} may not hold the pod off for long."),
            "If the taint stays, see to the agent that is to remove it.",
        ),
        RunningNodeReason::RoomOnceOthersLeave { node, pod } => Sentences::unknown(
            format!("The Node {node} has room once pods that are ending, or of lower priority, have left it."),
            see_events(pod),
        ),
        RunningNodeReason::AnotherMayBeAdded { node, group } => {
            let doubt = match group {
                UnknownGroup::NotInInput { kind, name } => format!("its {} {name} is not in the input", kind.name()),
                UnknownGroup::OnlyOwnerNamed { .. } => "its group is not known".to_owned(),
                UnknownGroup::MayBeAnotherProviders => "another provider's autoscaler may add one".to_owned(),
            };
            Sentences::unknown(
                format!("A Node like {node} would take the pod, and {doubt}."),
                "Add the groups: kubectl get machinedeployments,machinesets,machinepools -A -o json, or nodepools.",
            )
        }
    }
}
