//! The sentences about the pods that hold a Node.

use super::Sentences;
use super::phrases::unjudged_part;
use crate::cluster::{DO_NOT_DISRUPT, Pod, SAFE_TO_EVICT, SAFE_VOLUMES};
use crate::scheduling::{LocalVolume, LocalVolumeKind};
use crate::why::answer::Code;
use crate::why::reasons::{DrainReason, EvictionReason, Immobility};

const REMOVE_ANNOTATION: &str = "Remove that annotation.";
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
            allow_eviction_or("run it from a Deployment or a Job"),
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
            Sentences::new(Code::NoRoom, cannot_move(pod, cause), let_move(cause))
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
        DrainReason::MayNotAllFit => {
            Sentences::unknown("Each of its pods fits on another Node, but perhaps not all of them at once.", SEE_LOG)
        }
    }
}

fn named(pod: &Pod) -> String {
    format!("Pod {}", pod.metadata.full_name())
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

fn cannot_move(pod: &Pod, cause: Immobility) -> String {
    let cause = match cause {
        Immobility::NoRoom => "no other Node that it may run on has room for it",
        Immobility::NoOtherNodeAllowed => "its selector, affinity and tolerations allow no other Node",
    };
    format!("{} cannot move: {cause}.", named(pod))
}

fn let_move(cause: Immobility) -> &'static str {
    match cause {
        Immobility::NoRoom => "Lower its requests, or those of other pods.",
        Immobility::NoOtherNodeAllowed => "Widen them, so that another group's Nodes match.",
    }
}
