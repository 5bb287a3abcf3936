//! The sentences for a label, a taint and a size, whichever kind of group they are about.

use model::objects::keys::capacity::{self, DOMAIN};

use super::waiting::Waiting;
use crate::Place;
use crate::scheduling::{Expression, Operator, PODS, Taint, amount_text};
use crate::why::reason::{Code, Reason};

/// `has` is the value that the group's Nodes have, and `how` says how they get a label.
pub(super) fn label(
    waiting: &Waiting<'_>,
    asked: &Expression,
    has: Option<&str>,
    how: impl Fn(&str) -> String,
) -> Reason {
    let key = &asked.key;
    let (message, remedy) = match (has, asked.example()) {
        _ if asked.operator == Operator::Never => {
            ("The pod's node affinity has an empty term, which matches no Node.".to_owned(), "Remove it.".to_owned())
        }
        _ if asked.is_field || (key == "kubernetes.io/hostname" && asked.operator == Operator::In) => (
            format!("The pod asks for {asked}, and a new Node has another name."),
            "Select by a label instead.".to_owned(),
        ),
        (Some(value), _) => (
            format!("Its Nodes have {key}={value}, and the pod asks for {asked}."),
            format!("To use this group, let the pod select {key}={value}."),
        ),
        (None, Some(example)) => (
            format!("Its Nodes lack the label {key}, and the pod asks for {asked}."),
            format!("{}, or let the pod do without it.", how(&example)),
        ),
        (None, None) => (
            format!("Its Nodes have the label {key}, and the pod asks for {asked}."),
            "Remove that from the pod's affinity.".to_owned(),
        ),
    };
    Reason { label: Some(key.clone()), ..Reason::new(Code::Label, message, remedy).at(waiting.place_of(asked)) }
}

pub(super) fn taint(waiting: &Waiting<'_>, taint: &Taint, place: Place) -> Reason {
    let code = if waiting.may_come_to_tolerate(taint) { Code::Unknown } else { Code::Taint };
    let message = format!("Its Nodes have the taint {taint}, which the pod does not tolerate.");
    Reason::new(code, message, format!("Add {} to the pod's tolerations.", taint.toleration())).at(place)
}

/// `others` names what takes `taken` on every Node.
pub(super) fn too_small(waiting: &Waiting<'_>, resource: &str, has: i64, taken: i64, others: &str) -> Reason {
    let text = |amount| amount_text(resource, amount);
    let (wanted, left) = (text(waiting.needs.requests.of(resource)), has.saturating_sub(taken));
    let rest = match (has, taken) {
        (0, _) => "its Nodes have none".to_owned(),
        (_, 0) => format!("a Node has {}", text(has)),
        _ => format!("a Node has {}, of which {} goes to {others}", text(has), text(taken)),
    };
    let remedy = match resource {
        PODS => "Raise kubelet's maxPods in this group.".to_owned(),
        _ if left <= 0 => format!("Give the group machines that have {wanted} {resource} to spare."),
        _ => {
            format!("Lower the pod's requests to {} {resource} in all, or give the group larger machines.", text(left))
        }
    };
    Reason::new(Code::TooSmall, format!("The pod asks for {wanted} {resource}, and {rest}."), remedy)
        .at(waiting.place("/containers"))
}

/// The annotations that tell the autoscaler how much of a resource a Node has.
pub(super) fn capacity_annotation(resource: &str, amount: &str) -> String {
    match capacity::name_for(resource) {
        Some(name) => format!("{DOMAIN}/{name}: \"{amount}\""),
        None => format!("{DOMAIN}/gpu-type: {resource} and {DOMAIN}/gpu-count: \"{amount}\""),
    }
}
