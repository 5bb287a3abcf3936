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
            format!("If it may go, run: kubectl annotate node {node} {key}-"),
        ),
        NodeReason::Busy { resource, share, threshold, threshold_key } => Sentences::new(
            Code::Busy,
            format!(
                "Its pods request {}% of its {resource}, and the threshold is {}%.",
                percent(share),
                percent(threshold)
            ),
            match threshold_key {
                Some(key) => format!(
                    "If that is more than they use, lower their requests, or annotate its group with {key}: \"{}\".",
                    next_twentieth(share)
                ),
                None => "If that is more than they use, lower their requests.".to_owned(),
            },
        ),
        NodeReason::InControlPlane => Sentences::new(Code::NotAutoscaled, "It is in the control plane.", ""),
        NodeReason::InNoGroup => Sentences::new(Code::NotAutoscaled, "No autoscaler manages it.", ""),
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
            "Nothing in the input ties it to a group.",
            "Add the cluster's groups with its MachineSets and Machines, or the ConfigMap cluster-autoscaler-status.",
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
