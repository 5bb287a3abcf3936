//! The parts that sentences on several subjects share.

use std::time::Duration;

use model::objects::keys::capacity;
use model::text::keep_start;

use crate::cluster::{Pod, Workload};
use crate::scheduling::{Taint, UnjudgedPart};

const MAX_NAMED_DAEMON_SETS: usize = 3;
const MAX_QUOTED_BYTES: usize = 700;

/// The remedy where only the scheduler or the autoscaler can tell.
pub(super) fn see_events(pod: &Pod) -> String {
    if !pod.scheduler_message.is_empty() {
        "Go by what was last said of the pod.".to_owned()
    } else if pod.metadata.is_stored() {
        format!("See: kubectl describe pod -n {} {}", pod.metadata.namespace, pod.metadata.name)
    } else {
        "Once it is deployed, see the Pod's events.".to_owned()
    }
}

/// What follows "The pod has".
pub(super) fn unjudged_part(part: UnjudgedPart) -> &'static str {
    match part {
        UnjudgedPart::ResourceClaim => "a resource claim",
        UnjudgedPart::OwnScheduler => "a scheduler of its own",
        UnjudgedPart::PlaceholderInSpread => "a spread constraint with a count that is no number",
        UnjudgedPart::PlaceholderInPort => "a host port that is no number",
        UnjudgedPart::NamespaceSelector => {
            "affinity, its own or another pod's, by the labels of Namespaces that are not in the input"
        }
    }
}

/// The remedy for a taint, with a toleration in YAML.
pub(super) fn add_toleration(taint: &Taint) -> String {
    let Taint { key, value, effect } = taint;
    let value = if value.is_empty() { "operator: Exists".to_owned() } else { format!("value: \"{value}\"") };
    format!("Add {{key: {key}, {value}, effect: {effect}}} to the pod's tolerations.")
}

/// The annotations that tell the autoscaler how much of a resource a Node has.
pub(super) fn capacity_annotation(resource: &str, amount: &str) -> String {
    let domain = capacity::DOMAIN;
    match capacity::name_for(resource) {
        Some(name) => format!("{domain}/{name}: \"{amount}\""),
        None => format!("{domain}/gpu-type: {resource} and {domain}/gpu-count: \"{amount}\""),
    }
}

/// `None` if there are none.
pub(super) fn daemon_sets(all: &[&Workload]) -> Option<String> {
    let names: Vec<_> = all.iter().take(MAX_NAMED_DAEMON_SETS).map(|it| it.metadata.full_name()).collect();
    let names = names.join(", ");
    match all.len() {
        0 => None,
        1 => Some(format!("the DaemonSet {names}")),
        2..=MAX_NAMED_DAEMON_SETS => Some(format!("DaemonSets ({names})")),
        _ => Some(format!("DaemonSets ({names} and more)")),
    }
}

pub(super) fn named(pod: &Pod) -> String {
    format!("Pod {}", pod.metadata.full_name())
}

/// Ends a sentence, with another program's words if there are any.
pub(super) fn quoted(words: &str) -> String {
    if words.trim().is_empty() { ".".to_owned() } else { format!(": {}", in_quotes(words)) }
}

/// Another program's words, on one line.
pub(super) fn in_quotes(words: &str) -> String {
    format!("\"{}\"", keep_start(&Vec::from_iter(words.split_whitespace()).join(" "), MAX_QUOTED_BYTES))
}

/// In whole units of the largest that it has two of.
pub(super) fn duration(time: Duration) -> String {
    let seconds = time.as_secs();
    let units = [(86_400, "days"), (3600, "hours"), (60, "minutes")];
    match units.into_iter().find(|(length, _)| seconds >= 2 * length) {
        Some((length, unit)) => format!("{} {unit}", seconds / length),
        None => model::text::counted(seconds, "second"),
    }
}
