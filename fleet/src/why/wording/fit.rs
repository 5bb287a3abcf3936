//! The sentences for a label, a taint and a size, whichever kind of group they are about.

use model::syntax::quantity::Quantity;
use model::syntax::resource::PODS;

use super::Sentences;
use super::phrases::{add_toleration, capacity_annotation, daemon_sets};
use crate::scheduling::{Expression, HOSTNAME, Operator};
use crate::why::answer::Code;
use crate::why::reasons::{FitReason, LabelFix, Overhead};

pub(super) fn fit(reason: &FitReason<'_>) -> Sentences {
    match *reason {
        FitReason::WrongLabel { asked, has, fix } => wrong_label(asked, has, fix),
        FitReason::LabelInMissingObject { asked } => {
            unknown_label(asked, "it may come from a bootstrap template or a class that is not in the input")
        }
        FitReason::LabelSetAtRunTime { asked } => unknown_label(asked, "kubelet, the cloud or an agent sets it"),
        FitReason::Untolerated { taint, may_come_to_tolerate } => Sentences::new(
            if may_come_to_tolerate { Code::Unknown } else { Code::Taint },
            format!("Its Nodes have the taint {taint}, which the pod does not tolerate."),
            add_toleration(taint),
        ),
        FitReason::TooSmall { resource, wanted, has, ref overhead } => too_small(resource, wanted, has, overhead),
        FitReason::SizeUnknown { resource } => Sentences::unknown(
            format!("Nothing in the input says how much {resource} its Nodes have."),
            format!("Add a dump of the group's Nodes, or annotate it with {}.", capacity_annotation(resource, "N")),
        ),
        FitReason::DependsOnDaemonSets { resource } => Sentences::unknown(
            format!("Whether a Node has enough {resource} left depends on DaemonSets that may or may not run there."),
            "Add a dump of the group's Nodes and their pods.",
        ),
    }
}

/// The way in which a new Node fails one expression.
pub(super) enum Mismatch<'a> {
    EmptyTerm,
    /// The pod asks for a Node by its name.
    Name,
    OtherValue(&'a str),
    /// The Node lacks a label such as this `key=value`.
    Lacks(String),
    /// The Node has a label, of whatever value, that it must lack.
    Unwanted,
}

impl<'a> Mismatch<'a> {
    /// `has` is the value that the Node has for the label.
    pub(super) fn of(asked: &Expression, has: Option<&'a str>) -> Self {
        if asked.operator == Operator::Never {
            Self::EmptyTerm
        } else if asked.is_field || (asked.key == HOSTNAME && asked.operator == Operator::In) {
            Self::Name
        } else if let Some(value) = has {
            Self::OtherValue(value)
        } else {
            asked.example().map_or(Self::Unwanted, Self::Lacks)
        }
    }

    /// `nodes_have` starts a sentence on what the Nodes have.
    pub(super) fn message(&self, asked: &Expression, nodes_have: &str) -> String {
        let key = &asked.key;
        match self {
            Self::EmptyTerm => "The pod's node affinity has an empty term, which matches no Node.".to_owned(),
            Self::Name => format!("The pod asks for {asked}, and a new Node has another name."),
            Self::OtherValue(value) => format!("{nodes_have} {key}={value}, and the pod asks for {asked}."),
            Self::Lacks(_) => format!("Its Nodes lack the label {key}, and the pod asks for {asked}."),
            Self::Unwanted => format!("{nodes_have} the label {key}, and the pod asks for {asked}."),
        }
    }

    /// `label_list` names where a label is added to the group.
    pub(super) fn remedy(&self, asked: &Expression, label_list: &str) -> String {
        match self {
            Self::EmptyTerm => "Remove it.".to_owned(),
            Self::Name => "Select by a label instead.".to_owned(),
            Self::OtherValue(value) => format!("To use this group, let the pod select {}={value}.", asked.key),
            Self::Lacks(example) => format!("Add {example} to {label_list}, or let the pod do without it."),
            Self::Unwanted => "Remove that from the pod's affinity.".to_owned(),
        }
    }
}

fn wrong_label(asked: &Expression, has: Option<&str>, fix: LabelFix) -> Sentences {
    let mismatch = Mismatch::of(asked, has);
    let remedy = match fix {
        LabelFix::MachineTemplate => mismatch.remedy(asked, "the labels of its machine template"),
        LabelFix::KubeletFlag => mismatch.remedy(asked, "kubelet's node-labels in its bootstrap template"),
        LabelFix::NodePoolTemplate => mismatch.remedy(asked, "its spec.template.metadata.labels"),
        LabelFix::InTheCloud => mismatch.remedy(asked, "the group's labels"),
        LabelFix::ReplaceNodes => {
            "The group declares that label, so these Nodes predate it. Replace them, or label them.".to_owned()
        }
    };
    Sentences::wrong_label(asked, mismatch.message(asked, "Its Nodes have"), remedy)
}

fn unknown_label(asked: &Expression, cause: &str) -> Sentences {
    Sentences::unknown(
        format!("The pod asks for {asked}. Nothing in the input gives that label: {cause}."),
        "Add a dump of the group's Nodes.",
    )
}

fn too_small(resource: &str, wanted: Quantity, has: Quantity, overhead: &Overhead<'_>) -> Sentences {
    let text = |amount: Quantity| amount.text_for(resource);
    let size = if has == Quantity::ZERO {
        "its Nodes have none".to_owned()
    } else if overhead.amount == Quantity::ZERO {
        format!("a Node has {}", text(has))
    } else {
        format!("a Node has {}, of which {} goes to {}", text(has), text(overhead.amount), takers(overhead))
    };
    let left = has - overhead.amount;
    let remedy = if resource == PODS {
        "Raise kubelet's maxPods in this group.".to_owned()
    } else if left <= Quantity::ZERO {
        format!("Give the group machines that have {} {resource} to spare.", text(wanted))
    } else {
        format!("Lower the pod's requests to {} {resource} in all, or give the group larger machines.", text(left))
    };
    Sentences::new(Code::TooSmall, format!("The pod asks for {} {resource}, and {size}.", text(wanted)), remedy)
}

fn takers(overhead: &Overhead<'_>) -> String {
    const KUBE_PROXY: &str = "the kube-proxy that the autoscaler assumes";
    match daemon_sets(&overhead.daemon_sets) {
        Some(named) if overhead.has_assumed_kube_proxy => format!("{named} and {KUBE_PROXY}"),
        Some(named) => named,
        None if overhead.has_assumed_kube_proxy => KUBE_PROXY.to_owned(),
        None => "DaemonSets".to_owned(),
    }
}
