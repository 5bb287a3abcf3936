//! The sentences about a group that is no object.

use super::Sentences;
use crate::why::answer::Code;
use crate::why::reasons::CloudGroupReason;

const ADD_STATUS: &str = "Add: kubectl get configmap cluster-autoscaler-status -n kube-system -o json";

pub(super) fn cloud_group(reason: &CloudGroupReason<'_>) -> Sentences {
    match *reason {
        CloudGroupReason::NotAutoscaled => Sentences::new(
            Code::NotAutoscaled,
            "No autoscaler scales this group of the cloud's.",
            "Grow the group yourself, by its desired size in the cloud.",
        ),
        CloudGroupReason::MayNotBeAutoscaled => Sentences::unknown(
            "Nothing in the input says whether an autoscaler scales this group of the cloud's.",
            format!("{ADD_STATUS}. If there is none, the group grows only by its desired size in the cloud."),
        ),
        CloudGroupReason::LimitsUnknown => Sentences::unknown(
            "Nothing ties this group of the cloud's to one that the autoscaler reports, so its limits are not known.",
            "See the group's min and max size in the cloud.",
        ),
        CloudGroupReason::AtMax { name, max } => Sentences::new(
            Code::AtMax,
            format!("It is at its max size of {max}."),
            format!("Raise the max size of {name} to {}, or more.", max.saturating_add(1)),
        ),
        CloudGroupReason::AtMin { name, min } => Sentences::new(
            Code::AtMin,
            format!("Its group is at its min size of {min}."),
            format!("If it may be smaller, lower the min size of {name}."),
        ),
        CloudGroupReason::NoNodeToGoBy => Sentences::unknown(
            "It has no Ready Node to go by, and only its provider knows what a new one would be.",
            "Compare the pod with the group's template, and with the tags by which the autoscaler knows it.",
        ),
        CloudGroupReason::OfSecondAutoscaler => Sentences::unknown(
            "Another autoscaler than Cluster API's may scale this group, and only one is followed at a time.",
            "Ask again without Cluster API's objects.",
        ),
        CloudGroupReason::GroupsMayBeMissing => Sentences::unknown(
            "An autoscaler runs whose groups are not all in the input.",
            "Add the cluster's NodePools, or the ConfigMap cluster-autoscaler-status.",
        ),
    }
}
