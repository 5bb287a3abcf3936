//! The sentences about the pods that hold a Node.

use super::Sentences;
use super::phrases::{named, unjudged_part};
use crate::cluster::{DO_NOT_DISRUPT, Pod, SAFE_TO_EVICT, SAFE_VOLUMES};
use crate::scheduling::{LocalVolume, LocalVolumeKind};
use crate::why::answer::Code;
use crate::why::reasons::{DrainReason, EvictionReason, Immobility};

const REMOVE_ANNOTATION: &str = "If the pod may be interrupted, remove that annotation.";
const SEE_LOG: &str = "See the autoscaler's log or events for this Node.";

pub(super) fn eviction(reason: &EvictionReason<'_>) -> Sentences {
    match *reason {
        EvictionReason::NotSafeToEvict { pod } => Sentences::new(
            Code::PodProtected,
            format!("{} has {SAFE_TO_EVICT}: \"false\".", named(pod)),
            REMOVE_ANNOTATION,
        ),
        EvictionReason::SafeOnlyOnCompletion { pod } => Sentences::new(
            Code::PodProtected,
            format!("{} is still running, and has {SAFE_TO_EVICT}: on-completion.", named(pod)),
            "Wait for it, or remove that annotation.",
        ),
        EvictionReason::NoController { pod } => Sentences::new(
            Code::PodUnmanaged,
            format!("{} has no controller, so nothing would make it again.", named(pod)),
            format!(
                "Run it from a Deployment or a Job. If it may be lost, annotate the pod with {SAFE_TO_EVICT}: \"true\"."
            ),
        ),
        EvictionReason::CustomController { pod, kind } => Sentences::new(
            Code::PodUnmanaged,
            format!("{} belongs to a {kind}, which the autoscaler does not know to make it again.", named(pod)),
            allow_eviction_or("give the autoscaler --skip-nodes-with-custom-controller-pods=false"),
        ),
        EvictionReason::SystemPod { pod, until_age } => {
            let until = until_age
                .map_or_else(String::new, |age| format!(", until it is {} old", humantime::format_duration(age)));
            Sentences::new(
                Code::SystemPod,
                format!("{} is in kube-system with no PodDisruptionBudget, which holds its Node{until}.", named(pod)),
                allow_eviction_or("give it a PodDisruptionBudget"),
            )
        }
        EvictionReason::LocalStorage { pod, volume } => local_storage(pod, volume),
        EvictionReason::LocalStorageOnAks { pod, volume } => Sentences::unknown(
            format!(
                "{} has a local volume, {}. On AKS that holds a Node only with skip-nodes-with-local-storage, which is off by default.",
                named(pod),
                volume.name
            ),
            "See the cluster's setting: az aks show -g GROUP -n CLUSTER --query autoScalerProfile",
        ),
        EvictionReason::TooFewReplicas { pod, least } => Sentences::new(
            Code::Disabled,
            format!("The autoscaler has --min-replica-count={least}, and {} has fewer replicas.", named(pod)),
            "Remove that flag, or add replicas.",
        ),
        EvictionReason::ReplicasUnknown { owner_kind, owner_name, least } => Sentences::unknown(
            format!(
                "The autoscaler has --min-replica-count={least}, and {owner_kind} {owner_name} is not in the input."
            ),
            "Add replicasets to the dump.",
        ),
        EvictionReason::DoNotDisrupt { pod } => Sentences::new(
            Code::PodProtected,
            format!("{} has {DO_NOT_DISRUPT}: \"true\".", named(pod)),
            REMOVE_ANNOTATION,
        ),
        EvictionReason::DoNotDisruptYet { pod } => Sentences::new(
            Code::PodProtected,
            format!(
                "{} has {DO_NOT_DISRUPT}: \"{}\", and has not run that long.",
                named(pod),
                pod.metadata.annotations.do_not_disrupt
            ),
            REMOVE_ANNOTATION,
        ),
        EvictionReason::TwoBudgets { pod, first, second } => Sentences::new(
            Code::Pdb,
            format!(
                "{} is under two PodDisruptionBudgets, {} and {}, and no such pod can be evicted.",
                named(pod),
                first.metadata.name,
                second.metadata.name
            ),
            "Narrow one's selector, or delete it.",
        ),
        EvictionReason::BudgetAllowsNone { pod, budget } => Sentences::new(
            Code::Pdb,
            format!(
                "{} is under the PodDisruptionBudget {}, which allows no disruption.",
                named(pod),
                budget.metadata.name
            ),
            "Give it maxUnavailable: 1, or get more of its pods Ready.",
        ),
        EvictionReason::BudgetStatusMissing { pod, budget } => Sentences::unknown(
            format!(
                "{} is under the PodDisruptionBudget {}, whose status is not in the input.",
                named(pod),
                budget.metadata.name
            ),
            "Add: kubectl get pdb -A -o json",
        ),
    }
}

pub(super) fn drain(reason: &DrainReason<'_>) -> Sentences {
    match *reason {
        DrainReason::CannotMove { pod, cause } => {
            Sentences::new(code_of(cause), cannot_move(pod, cause), let_move(cause))
        }
        DrainReason::CannotMoveUnlessReplaced { pod, cause } => Sentences::unknown(
            format!(
                "{} Karpenter may still replace the Node, if its catalogue has a cheaper one.",
                cannot_move(pod, cause)
            ),
            let_move(cause),
        ),
        DrainReason::Unjudged { pod, part } => Sentences::unknown(
            format!(
                "{} has {}, so only the scheduler can tell whether it fits elsewhere.",
                named(pod),
                unjudged_part(part)
            ),
            SEE_LOG,
        ),
        DrainReason::MayNotAllFit => Sentences::unknown(
            "Each of its pods may fit on another Node, but perhaps not all of them at once, or not yet.",
            SEE_LOG,
        ),
    }
}

fn allow_eviction_or(alternative: &str) -> String {
    format!("Annotate the pod with {SAFE_TO_EVICT}: \"true\", or {alternative}.")
}

fn local_storage(pod: &Pod, volume: &LocalVolume) -> Sentences {
    let kind = match volume.kind {
        LocalVolumeKind::EmptyDir => "an emptyDir",
        LocalVolumeKind::HostPath => "a hostPath",
    };
    let all: Vec<_> = pod.local_volumes.iter().map(|volume| &*volume.name).collect();
    Sentences::new(
        Code::LocalStorage,
        format!("{} has {kind} volume, {}, whose data would be lost.", named(pod), volume.name),
        format!("If it may be, annotate the pod with {SAFE_VOLUMES}: \"{}\".", all.join(",")),
    )
}

fn cannot_move(pod: &Pod, cause: Immobility<'_>) -> String {
    let cause = match cause {
        Immobility::Spread => "on any other Node with room, it would break its spread constraint".to_owned(),
        Immobility::PodAffinity => "pod affinity or anti-affinity keeps it from every other Node with room".to_owned(),
        Immobility::NoRoom => "no other Node that it may run on has room for it".to_owned(),
        Immobility::HostPort => "its host port is taken on every other Node that it may run on".to_owned(),
        Immobility::Volume { claim } => {
            format!("no other Node that it may run on can reach the volume of its claim {claim}")
        }
        Immobility::Taints => {
            "every other Node that it may run on is cordoned, or has a taint that it does not tolerate".to_owned()
        }
        Immobility::Selector => "its selector and node affinity allow no other Node".to_owned(),
        Immobility::NoOtherNode => "there is no other Node".to_owned(),
    };
    format!("{} cannot move: {cause}.", named(pod))
}

fn code_of(cause: Immobility<'_>) -> Code {
    match cause {
        Immobility::Spread => Code::Spread,
        Immobility::PodAffinity => Code::Affinity,
        Immobility::HostPort => Code::Port,
        Immobility::Volume { .. } => Code::Volume,
        Immobility::NoRoom | Immobility::Taints | Immobility::Selector | Immobility::NoOtherNode => Code::NoRoom,
    }
}

fn let_move(cause: Immobility<'_>) -> &'static str {
    match cause {
        Immobility::Spread | Immobility::PodAffinity => "If the pod can do without that rule, make it a preference.",
        Immobility::NoRoom => "If they ask for more than they use, lower its requests, or those of other pods.",
        Immobility::Selector => "If it can run elsewhere, widen them, so that another group's Nodes match.",
        Immobility::HostPort | Immobility::Volume { .. } | Immobility::Taints | Immobility::NoOtherNode => {
            "The Node is needed for as long as the pod is."
        }
    }
}
