//! The sentences about a node group's state, its limits and its Nodes.

use model::text::counted;

use super::Sentences;
use crate::PausedBy;
use crate::why::answer::Code;
use crate::why::reasons::GroupReason;

const DUMP_GROUPS: &str = "Add: kubectl get machinedeployments,machinesets,machinepools -A -o json";

/// How far above a group's count a suggested max size lies.
const SUGGESTED_HEADROOM: usize = 3;

pub(super) fn group(reason: &GroupReason<'_>) -> Sentences {
    match *reason {
        GroupReason::BeingDeleted => {
            Sentences::new(Code::Broken, "It is being deleted.", "Create it again once it is gone.")
        }
        GroupReason::Paused(pause) => Sentences::new(
            Code::NotAutoscaled,
            "It is paused.",
            match pause {
                PausedBy::Annotation => "Remove its annotation cluster.x-k8s.io/paused.",
                PausedBy::Cluster => "Remove spec.paused from its Cluster.",
            },
        ),
        GroupReason::LimitsUnknown => Sentences::unknown(
            "Its limits rest on a placeholder, or on a class or a patch that the input does not give.",
            "Render it, and add its ClusterClass.",
        ),
        GroupReason::ScaledByCloud => Sentences::unknown(
            "Its cloud's own autoscaler scales it, and the input does not hold that one's settings.",
            "See the pool in the cloud's console.",
        ),
        GroupReason::NoMax { min_key, max_key, count } => Sentences::new(
            Code::NotAutoscaled,
            "It has no max size, so the autoscaler leaves it alone.",
            format!(
                "Annotate it with {min_key}: \"{}\" and {max_key}: \"{}\".",
                count.min(1),
                count + SUGGESTED_HEADROOM
            ),
        ),
        GroupReason::MaxIsZero { key } => Sentences::new(
            Code::NotAutoscaled,
            "Its max size is 0, so the autoscaler leaves it alone.",
            format!("Raise {key}."),
        ),
        GroupReason::AtMax { key, max, count } => Sentences::new(
            Code::AtMax,
            format!("It is at its max size of {max}."),
            format!("Raise {key} to \"{}\", or more.", count + 1),
        ),
        GroupReason::MayBeAtMax => Sentences::unknown("The input does not tell how many Nodes it has.", DUMP_GROUPS),
        GroupReason::AtMin { key, min, count } => Sentences::new(
            Code::AtMin,
            format!("Its group is at its min size of {min}."),
            format!("Lower {key} to \"{}\".", count.saturating_sub(1)),
        ),
        GroupReason::MayBeAtMin => {
            Sentences::unknown("The input does not tell whether its group is at its min size.", DUMP_GROUPS)
        }
        GroupReason::NodesDiffer => Sentences::unknown(
            "Its Nodes differ, and the autoscaler may copy one that takes the pod or one that does not.",
            "Make one group for each kind of Node.",
        ),
        GroupReason::NoNodeToCopy => Sentences::unknown(
            "None of its Nodes is Ready and schedulable, so the autoscaler has none to copy.",
            "See: kubectl get nodes",
        ),
        GroupReason::NodesNotShown => Sentences::unknown(
            "One of its Nodes may have room, and the input does not show them.",
            "Add: kubectl get nodes,pods -A -o json",
        ),
        GroupReason::NodeMayBeComing { wanted, running } => Sentences::unknown(
            format!("It is to have {} and has {running}, so one may be on its way.", counted(wanted, "Node")),
            "If none comes, see: kubectl get machines -A",
        ),
    }
}
