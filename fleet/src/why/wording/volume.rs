//! The sentences about a pod's claims. No remedy deletes a claim or a volume, as its data would go with it.

use super::Sentences;
use super::phrases::{duration, named, quoted};
use crate::scheduling::Expression;
use crate::why::answer::Code;
use crate::why::reasons::{VolumeReason, VolumeTie};

pub(super) fn volume(reason: &VolumeReason<'_>) -> Sentences {
    let holds = |message: String, remedy: &str| Sentences::new(Code::Volume, message, remedy);
    match *reason {
        VolumeReason::Elsewhere { claim, tie, asked } => Sentences {
            label: Some(asked.key.clone()),
            ..holds(
                format!("{}.", tied(claim, tie, asked)),
                &format!(
                    "Give the pod room on a Node with {asked}. If a group there is at 0, tell the autoscaler of that label."
                ),
            )
        },
        VolumeReason::MayBeElsewhere { claim, tie, asked } => Sentences::unknown(
            format!("{}, and it is not known whether a new Node is one.", tied(claim, tie, asked)),
            "Add a dump of the group's Nodes.",
        ),
        VolumeReason::NoSuchClaim { claim } => {
            holds(format!("The pod's claim {claim} does not exist."), "Create it, or correct the claimName.")
        }
        VolumeReason::ClaimBeingDeleted { claim } => holds(
            format!("The pod's claim {claim} is being deleted."),
            "If its data matters, first set its volume's persistentVolumeReclaimPolicy to Retain. Then give the pod a new claim.",
        ),
        VolumeReason::UsedByAnotherPod { claim, other } => holds(
            format!("The claim {claim} is ReadWriteOncePod, and {} has it.", named(other)),
            "Give each pod a claim of its own.",
        ),
        VolumeReason::NoSuchVolume { claim, volume } => holds(
            format!("The claim {claim} is bound to the volume {volume}, which does not exist."),
            "Restore that PersistentVolume.",
        ),
        VolumeReason::VolumeTaken { claim, volume } => holds(
            format!("The claim {claim} names the volume {volume}, which is or was another claim's."),
            "If its data is meant for this claim, and no other claim uses it, clear the volume's claimRef.",
        ),
        VolumeReason::MayWantTheSameVolume { claim } => Sentences::unknown(
            format!(
                "The claim {claim} and another both need a volume that was made beforehand, and may want the same."
            ),
            "Check that one Node has a free volume for each.",
        ),
        VolumeReason::NoSuchClass { claim, class: Some(class) } => holds(
            format!("The claim {claim} names the StorageClass {class}, which does not exist."),
            "Create that class, or correct the name.",
        ),
        VolumeReason::NoSuchClass { claim, class: None } => holds(
            format!("The claim {claim} names no StorageClass, and the cluster has no default one."),
            "Give the claim a storageClassName.",
        ),
        VolumeReason::NoFreeVolume { claim } => holds(
            format!("Nothing makes a volume for the claim {claim}, and no free one suits it."),
            "Create a PersistentVolume of its class and size, or name a class that has a provisioner.",
        ),
        VolumeReason::NotBound { claim, age, words } => holds(
            format!(
                "The claim {claim} was made {} ago, and has no volume yet{}",
                duration(age),
                quoted(words.unwrap_or_default())
            ),
            "See to the provisioner of its StorageClass. No new Node would help.",
        ),
        VolumeReason::BoundBeforeScheduling { claim } => Sentences::unknown(
            format!(
                "The claim {claim} gets its volume before the pod has a Node, perhaps in a zone with no room for it."
            ),
            "Name a StorageClass with volumeBindingMode: WaitForFirstConsumer.",
        ),
        VolumeReason::NotInInput { kind, name } => Sentences::unknown(
            format!("The pod needs the {kind} {name}, which is not in the input."),
            "Add: kubectl get pvc,pv,storageclasses -A -o json",
        ),
        VolumeReason::ClassNotInInput { claim, class } => Sentences::unknown(
            match class {
                Some(class) => format!("The claim {claim} names the StorageClass {class}, which is not in the input."),
                None => format!("The claim {claim} takes the default StorageClass, which is not in the input."),
            },
            "Add: kubectl get storageclasses -o json",
        ),
        VolumeReason::VolumesNotInInput { claim } => Sentences::unknown(
            format!("The claim {claim} needs a volume that was made beforehand, and the input has none."),
            "Add: kubectl get pv -o json",
        ),
    }
}

fn tied(claim: &str, tie: VolumeTie<'_>, asked: &Expression) -> String {
    match tie {
        VolumeTie::Volume(volume) => format!("The volume {volume} of the claim {claim} is only for Nodes with {asked}"),
        VolumeTie::Class(class) => {
            format!("The StorageClass {class} of the claim {claim} makes volumes only for Nodes with {asked}")
        }
        VolumeTie::FreeVolumes => {
            format!("The free volumes for the claim {claim} are only for some Nodes, such as those with {asked}")
        }
    }
}
