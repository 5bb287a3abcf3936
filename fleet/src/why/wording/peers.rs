//! The sentences about other pods: affinity, spread and host ports.

use model::text::counted;

use super::Sentences;
use super::phrases::named;
use crate::scheduling::{HOSTNAME, PeerTerm};
use crate::why::answer::Code;
use crate::why::reasons::{PeerReason, PeerRule, PortReason, Repeller};

const CHOOSE_ANOTHER_PORT: &str = "Give the pod another host port, or none.";

pub(super) fn peers(reason: &PeerReason<'_>) -> Sentences {
    match *reason {
        PeerReason::LacksKey { rule, key } => Sentences {
            label: Some(key.to_owned()),
            ..Sentences::new(
                code_of(rule),
                format!("The pod's {} goes by the label {key}, which these Nodes are not seen to have.", name_of(rule)),
                "Give them that label. For a group at 0, also tell the autoscaler of it.",
            )
        },
        PeerReason::KeyUnknown { rule, key } => Sentences::unknown(
            format!("The pod's {} goes by the label {key}, and a new Node's value for it is not known.", name_of(rule)),
            "Add a dump of the group's Nodes.",
        ),
        PeerReason::NoPeerAnywhere { term } => Sentences::new(
            Code::Affinity,
            format!("The pod must run beside {}, and none runs.", wanted(term)),
            "Start that pod first, or correct the selector of the pod's affinity.",
        ),
        PeerReason::PeerElsewhere { term } => Sentences::new(
            Code::Affinity,
            format!(
                "The pod must share its {} with {}, and none runs there.",
                place_by(&term.topology_key),
                wanted(term)
            ),
            "Make room where that pod runs, or make the affinity a preferred one.",
        ),
        PeerReason::PeerMayCome { term } => Sentences::unknown(
            format!("The pod must run beside {}, and it is not known where one will be.", wanted(term)),
            "Ask again once that pod runs, with a dump of the cluster's pods.",
        ),
        PeerReason::Repelled { whose, other, key, domain } => {
            let other = other.map_or_else(|| "Another pod".to_owned(), named);
            let whose = if whose == Repeller::ThisPod { "this pod's" } else { "that pod's" };
            Sentences::new(
                Code::Affinity,
                format!("{other} runs {}, and {whose} anti-affinity keeps the two apart.", there(key, domain)),
                format!("Give it a {} without such a pod, or make that anti-affinity a preferred one.", place_by(key)),
            )
        }
        PeerReason::RepelledByDaemon { daemon } => Sentences::new(
            Code::Affinity,
            format!("The pod's anti-affinity selects the pod of {daemon} that a new Node gets."),
            "Narrow the selector of that anti-affinity.",
        ),
        PeerReason::Skewed { spread, domain, count, least, too_few_domains } => {
            let (key, skew) = (&spread.term.topology_key, spread.max_skew);
            let against = if too_few_domains {
                format!("with fewer domains than its minDomains of {}", spread.min_domains)
            } else {
                format!("against {least} in the emptiest {}", place_by(key))
            };
            Sentences::new(
                Code::Spread,
                format!(
                    "It counts {} {}, {against}, so another would pass its maxSkew of {skew}.",
                    counted(count, "pod"),
                    there(key, domain)
                ),
                format!("Give it room in an emptier {}, or write whenUnsatisfiable: ScheduleAnyway.", place_by(key)),
            )
        }
    }
}

pub(super) fn port(reason: &PortReason<'_>) -> Sentences {
    let message = match *reason {
        PortReason::Taken { port, other } => {
            format!("{} already has the host port {port} on the Node {}.", named(other), other.node)
        }
        PortReason::TakenByDaemon { port, daemon } => {
            format!("On a new Node, the pod of {daemon} takes the host port {port}.")
        }
    };
    Sentences::new(Code::Port, message, CHOOSE_ANOTHER_PORT)
}

/// What a user calls one domain of the key.
pub(super) fn place_by(key: &str) -> &str {
    match key {
        HOSTNAME => "Node",
        _ if key.ends_with("/zone") => "zone",
        _ => key,
    }
}

fn there(key: &str, domain: &str) -> String {
    if key == HOSTNAME { format!("on the Node {domain}") } else { format!("in {key}={domain}") }
}

fn wanted(term: &PeerTerm) -> String {
    term.peers
        .labels
        .as_ref()
        .map_or_else(|| "a pod that it has no selector for".to_owned(), |labels| format!("a pod with {labels}"))
}

fn code_of(rule: PeerRule) -> Code {
    match rule {
        PeerRule::Affinity => Code::Affinity,
        PeerRule::Spread => Code::Spread,
    }
}

fn name_of(rule: PeerRule) -> &'static str {
    match rule {
        PeerRule::Affinity => "affinity",
        PeerRule::Spread => "spread constraint",
    }
}
