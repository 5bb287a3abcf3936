//! The sentences about a Node that stays.

use super::Sentences;
use crate::ScaledKind;
use crate::why::answer::Code;
use crate::why::reasons::{NodeReason, UnknownGroup};

pub(super) fn node(reason: &NodeReason<'_>) -> Sentences {
    match *reason {
        NodeReason::Annotated { node, key } => Sentences::new(
            Code::Disabled,
            format!("It has the annotation {key}."),
            format!("Run: kubectl annotate node {node} {key}-"),
        ),
        NodeReason::Busy { resource, share, threshold, threshold_key } => Sentences::new(
            Code::Busy,
            format!(
                "Its pods request {}% of its {resource}, and the threshold is {}%.",
                percent(share),
                percent(threshold)
            ),
            format!("Lower their requests, or annotate its group with {threshold_key}: \"{}\".", next_twentieth(share)),
        ),
        NodeReason::InControlPlane => {
            Sentences::new(Code::NotAutoscaled, "It is in the control plane.", "Lower the control plane's replicas.")
        }
        NodeReason::InNoGroup => Sentences::new(
            Code::NotAutoscaled,
            "It is in no group of Cluster API's or Karpenter's.",
            "Drain it, and remove it as it was made.",
        ),
        NodeReason::GroupUnknown(group) => unknown_group(group),
    }
}

fn unknown_group(group: UnknownGroup<'_>) -> Sentences {
    match group {
        UnknownGroup::NotInInput { kind, name } => Sentences::unknown(
            format!("Its {} {name} is not in the input.", kind.name()),
            match kind {
                ScaledKind::NodePool => "Add: kubectl get nodepools -o json".to_owned(),
                _ => {
                    format!("Add: kubectl get {}s -A -o json, from the management cluster.", kind.name().to_lowercase())
                }
            },
        ),
        UnknownGroup::OnlyOwnerNamed { owner } => Sentences::unknown(
            format!("It names only {owner}, and nothing in the input says which group that is in."),
            "Add: kubectl get machinedeployments,machinesets,machines -A -o json, from the management cluster.",
        ),
        UnknownGroup::MayBeAnotherProviders => Sentences::unknown(
            "Nothing in the input ties it to a group of Cluster API's or Karpenter's.",
            "Add the cluster's groups, with its MachineSets and Machines.",
        ),
    }
}

/// To one decimal place.
fn percent(share: f64) -> f64 {
    (share * 1000.0).round() / 10.0
}

/// The least multiple of 0.05 that is above the share.
fn next_twentieth(share: f64) -> f64 {
    ((share * 20.0).floor() + 1.0) / 20.0
}
