//! The sentences about cluster-autoscaler itself.

use model::text::counted;

use super::Sentences;
use crate::DetailedGroup;
use crate::autoscaler::{Absence, AutoscalerFault, ClusterTotal, Discovery, FlagType};
use crate::why::answer::Code;
use crate::why::reasons::{AutoscalerReason, BadLimit};

const GIVE_ONE_AUTOSCALER: &str = "Give the Deployment of its own autoscaler, and no other.";

pub(super) fn autoscaler(reason: &AutoscalerReason<'_>) -> Sentences {
    match *reason {
        AutoscalerReason::Fault(cause) => fault(cause),
        AutoscalerReason::PossibleFault(cause) => {
            let Sentences { message, remedy, .. } = fault(cause);
            Sentences::unknown(
                format!(
                    "The autoscaler's image may be a fork's, or a later release. If it is as upstream's: {message}"
                ),
                format!("If it does not start or scales nothing: {remedy}"),
            )
        }
        AutoscalerReason::UnresolvedWord { written } => Sentences::unknown(
            format!("The autoscaler has {written}, and the input does not give that variable's value."),
            "Write the value out in the file that is checked.",
        ),
        AutoscalerReason::NoneWatches { cluster } => Sentences::unknown(
            format!("No autoscaler in the input watches the Cluster {cluster}."),
            GIVE_ONE_AUTOSCALER,
        ),
        AutoscalerReason::TwoCandidates { first, second } => Sentences::unknown(
            format!("Both {first} and {second} may be the autoscaler of this cluster."),
            GIVE_ONE_AUTOSCALER,
        ),
        AutoscalerReason::DiscoversNoGroup { discovery, example } => {
            undiscovered(discovery, "matches no group of this cluster", example)
        }
        AutoscalerReason::DoesNotDiscover { discovery, group } => undiscovered(discovery, "leaves it out", group),
        AutoscalerReason::StoppedByLimit { group, limit } => stopped_by_limit(group, limit),
        AutoscalerReason::TooManyUnready { unready, all } => Sentences::unknown(
            format!("{unready} of {all} Nodes are not Ready. Unless they are new, that stops the autoscaler."),
            "Mend or delete those Nodes, or raise --max-total-unready-percentage.",
        ),
        AutoscalerReason::BelowPriorityCutoff { priority, cutoff } => Sentences::new(
            Code::Ignored,
            format!("The pod's priority is {priority}, and the autoscaler adds no Node for one below {cutoff}."),
            format!("Give it a class of {cutoff} or more, or write --expendable-pods-priority-cutoff={priority}."),
        ),
        AutoscalerReason::PriorityClassMissing { name } => Sentences::unknown(
            format!("The PriorityClass {name} is not in the input, and may be below the autoscaler's cutoff."),
            "Add priorityclasses to the dump.",
        ),
        AutoscalerReason::AtMaxNodesTotal { nodes, most } => Sentences::new(
            Code::AtMax,
            format!("The cluster has {}, and the autoscaler has --max-nodes-total={most}.", counted(nodes, "Node")),
            format!("Raise it to {}, or more.", nodes + 1),
        ),
        AutoscalerReason::AboveTotal { total: ClusterTotal { flag, min, max, .. }, needed } => Sentences::new(
            Code::AtMax,
            format!("Another of its Nodes would take the cluster past the autoscaler's --{flag}={min}:{max}."),
            format!("Write --{flag}={min}:{needed}, or more."),
        ),
        AutoscalerReason::HasGpuTotal => Sentences::unknown(
            "The autoscaler has --gpu-total, and the input does not tell its GPUs' types.",
            "Compare that flag with the GPUs that the cluster has.",
        ),
        AutoscalerReason::BelowTotal { total: ClusterTotal { flag, min, max, .. }, left } => Sentences::new(
            Code::AtMin,
            format!("Without it the cluster would be below the autoscaler's --{flag}={min}:{max}."),
            format!("Write --{flag}={left}:{max}."),
        ),
        AutoscalerReason::SwitchedOff { flag } => {
            Sentences::new(Code::Disabled, format!("The autoscaler has --{flag}=false."), "Remove that flag.")
        }
        AutoscalerReason::WaitsForRollout => Sentences::new(
            Code::Disabled,
            "Its group still has machines in an old MachineSet, and the autoscaler removes no Node during a rollout.",
            "Let the rollout finish. If it is stuck, the conditions of the group's Machines say why.",
        ),
        AutoscalerReason::NeedsMachine => Sentences::new(
            Code::Broken,
            "Its MachinePool has no Machine for it, and the autoscaler can remove a Node only by its Machine.",
            "Let the cloud's own autoscaler scale this pool, or use a kind of group that has Machines.",
        ),
        AutoscalerReason::MachineNotShown => Sentences::unknown(
            "The input shows no Machine for it. Some MachinePools have none, and the autoscaler cannot shrink those.",
            "Add: kubectl get machines -A -o json, from the management cluster.",
        ),
    }
}

pub(super) fn fault(fault: &AutoscalerFault) -> Sentences {
    let exits = |written: &str, cause: &str, remedy: String| {
        let message = format!("The autoscaler exits at {written}, {cause}, so nothing is scaled.");
        Sentences::new(Code::Broken, message, remedy)
    };
    match fault {
        AutoscalerFault::NoReplicas { name } => Sentences::new(
            Code::Broken,
            format!("The autoscaler {name} has 0 replicas, so nothing is scaled."),
            "Set its replicas to 1.",
        ),
        AutoscalerFault::NoValue { written, name } => {
            exits(written, "which has no value", format!("Write --{name}=VALUE."))
        }
        AutoscalerFault::UnparsableValue { written, expected } => {
            exits(written, "which it cannot parse", format!("Give it {}.", value_of_type(*expected)))
        }
        AutoscalerFault::ValueAfterSpace { written, name } => {
            exits(written, "whose value follows a space in the same item", format!("Write --{name}=VALUE."))
        }
        AutoscalerFault::Misspelled { written, meant } => {
            exits(written, "which it does not know", format!("Write --{meant}."))
        }
        AutoscalerFault::OneDash { written } => exits(written, "which has only one dash", format!("Write -{written}.")),
        AutoscalerFault::NotInRelease { name, release, absence } => {
            let remedy = match absence {
                Absence::WentWith(gone) => format!("Remove that flag, which went with {gone}."),
                Absence::ComesWith(first) => format!("Remove that flag, which comes with {first}."),
            };
            exits(&format!("--{name}"), &format!("which version {release} does not have"), remedy)
        }
        AutoscalerFault::Locked { written, since } => {
            exits(written, &format!("which it refuses from version {since} on"), "Remove that flag.".to_owned())
        }
        AutoscalerFault::RuledOut { name, by } => {
            exits(&format!("--{name}"), &format!("which it refuses beside --{by}"), "Remove one of the two.".to_owned())
        }
        AutoscalerFault::NoProvider => Sentences::new(
            Code::Broken,
            "The autoscaler has no --cloud-provider, so it looks for groups in GCE, and nothing is scaled.",
            "Name the provider of the cluster's groups, as in --cloud-provider=clusterapi.",
        ),
    }
}

fn value_of_type(flag_type: FlagType) -> &'static str {
    match flag_type {
        FlagType::Switch => "true or false",
        FlagType::Integer => "a whole number",
        FlagType::Number => "a number, such as 0.5",
        FlagType::Duration => "a duration with its unit, such as 10m",
        FlagType::Range => "min:max in whole numbers, such as 0:64",
        FlagType::Discovery => "clusterapi:clusterName=NAME,namespace=NAME, with one colon",
        FlagType::Text => "any text",
    }
}

fn undiscovered(discovery: &Discovery, effect: &str, group: &DetailedGroup<'_>) -> Sentences {
    let (namespace, cluster) = (&group.id.namespace, group.cluster_name());
    Sentences::new(
        Code::NotAutoscaled,
        format!("The autoscaler's {} {effect}.", discovery.written.join(" ")),
        format!("Write --node-group-auto-discovery=clusterapi:namespace={namespace},clusterName={cluster}."),
    )
}

fn stopped_by_limit(group: &DetailedGroup<'_>, limit: BadLimit<'_>) -> Sentences {
    const WRITE_A_COUNT: &str = "Write a whole number in quotes.";
    let (namespace, name) = (&group.id.namespace, &group.id.name);
    let has = |fault: &str, remedy: &str| {
        let message = format!("The group {namespace}/{name} has {fault}, which stops the autoscaler for every group.");
        Sentences::new(Code::Broken, message, remedy)
    };
    match limit {
        BadLimit::MinIsNoCount => has("a min size that is not a count", WRITE_A_COUNT),
        BadLimit::MaxIsNoCount => has("a max size that is not a count", WRITE_A_COUNT),
        BadLimit::MinWithoutMax { min, max_key } => {
            has(&format!("a min size of {min} and no max"), &format!("Annotate it with {max_key}: \"{min}\", or more."))
        }
        BadLimit::MinAboveMax { min, max } => has(
            &format!("a min size of {min}, above its max of {max}"),
            &format!("Lower min to {max}, or raise max to {min}."),
        ),
    }
}
