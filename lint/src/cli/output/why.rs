//! `--why` as text: the nearest miss first, and the rest folded.

use std::collections::BTreeMap;
use std::io::{Result, Write};

use fleet::why::{Code, GroupAnswer, NodeAnswer, NodeVerdict, PodAnswer, PodVerdict, WhyAnswer, WordedReason};
use node_autoscaling_lint::{Place, counted, some_of};

use super::words::{self, one_line};

/// The JSON form has them all.
const MAX_GROUPS: usize = 5;
const MAX_REASONS: usize = 4;
const MAX_NAMES: usize = 5;
const MAX_NAME_COLUMN: usize = 24;

pub(super) fn print(answer: &WhyAnswer<Place>, out: &mut impl Write) -> Result<()> {
    let (fitting, waiting): (Vec<_>, Vec<_>) = answer.pods.iter().partition(|pod| pod.verdict == PodVerdict::Fits);
    let mut blocks: Vec<_> = waiting.into_iter().map(waiting_pod).collect();
    blocks.push(fitting.into_iter().flat_map(fitting_pod).collect());
    blocks.extend(nodes(&answer.nodes));
    for block in blocks.iter().filter(|block| !block.is_empty()) {
        block.iter().try_for_each(|line| writeln!(out, "{}", one_line(line)))?;
        writeln!(out)?;
    }
    answer.assumptions.iter().try_for_each(|text| writeln!(out, "note: {}", one_line(text)))
}

pub(super) fn summary(answer: &WhyAnswer<Place>) -> String {
    let pods = |verdict| answer.pods.iter().filter(|pod| pod.verdict == verdict).count();
    let nodes = |verdict| answer.nodes.iter().filter(|node| node.verdict == verdict).count();
    let [blocked, unknown, fit] = [PodVerdict::Blocked, PodVerdict::Unknown, PodVerdict::Fits].map(pods);
    let [stay, unsure, free] = [NodeVerdict::Stays, NodeVerdict::Unknown, NodeVerdict::Free].map(nodes);
    format!(
        "Workloads: {blocked} blocked, {unknown} unknown, {fit} fit. Nodes: {stay} stay, {unsure} unknown, {free} free."
    )
}

fn heading(pod: &PodAnswer<Place>, verdict: &str) -> String {
    let count = if pod.kind == "Pod" { String::new() } else { format!(" ({})", counted(pod.count, "pod", "pods")) };
    format!("{} {}/{}{count}: {verdict}", pod.kind, pod.namespace, pod.name)
}

fn waiting_pod(pod: &PodAnswer<Place>) -> Vec<String> {
    let verdict = if pod.verdict == PodVerdict::Blocked { "blocked, as no group can take it" } else { "unknown" };
    let mut lines = vec![heading(pod, verdict)];
    lines.extend(reason_lines("  ", pod.reasons.iter()));

    let own = |reason: &&WordedReason<Place>| !pod.reasons.iter().any(|shared| shared.message == reason.message);
    let wrong_label = |group: &'_ GroupAnswer<Place>| group.reasons.iter().find_map(|reason| reason.label.clone());
    let mut groups: Vec<_> = pod.groups.iter().filter(|group| group.reasons.iter().any(|it| own(&it))).collect();
    // A group with the wrong labels is shown only where nothing nearer has been said.
    let near = groups.iter().take_while(|group| wrong_label(group).is_none()).count();
    let has_said_enough = near > 0 || !pod.reasons.is_empty() || groups.len() < pod.groups.len();
    let folded = groups.split_off(if has_said_enough { near.min(MAX_GROUPS) } else { groups.len().min(2) });

    let width = groups.iter().map(|group| group.name.chars().count()).max().unwrap_or(0).min(MAX_NAME_COLUMN);
    for group in &groups {
        lines.extend(reason_lines(&format!("  {:width$}  ", group.name), group.reasons.iter().filter(own)));
    }
    let mut counts = BTreeMap::<_, usize>::new();
    folded.iter().for_each(|group| *counts.entry(wrong_label(group)).or_default() += 1);
    let other = if folded.len() == pod.groups.len() { "" } else { "other " };
    lines.extend(counts.into_iter().map(|(label, count)| {
        let (groups, verb) = (
            counted(count, &format!("{other}group"), &format!("{other}groups")),
            if count == 1 { "does" } else { "do" },
        );
        match label {
            Some(key) => {
                format!("  {groups} {verb} not match on {}.", if key.is_empty() { "the affinity" } else { &key })
            }
            None => format!("  --format json shows {groups}."),
        }
    }));
    lines
}

fn fitting_pod(pod: &PodAnswer<Place>) -> Vec<String> {
    let growing: Vec<_> = pod.groups.iter().filter(|group| group.verdict == PodVerdict::Fits).collect();
    if let Some(node) = &pod.node {
        let mut lines = waiting_pod(pod);
        lines[0] = heading(pod, &format!("fits on the Node {node}"));
        lines.truncate(if pod.reasons.is_empty() { 1 } else { lines.len() });
        return lines;
    }
    let names = some_names(growing.iter().map(|group| &*group.name));
    let mut lines =
        vec![heading(pod, &format!("fits, as {}{names} would grow", if growing.len() > 1 { "one of " } else { "" }))];
    lines.extend(growing.iter().take(1).flat_map(|group| reason_lines("  ", group.reasons.iter())));
    lines
}

/// Each as its message and place, with its remedy below. `start` begins the first line.
fn reason_lines<'r>(start: &str, reasons: impl Iterator<Item = &'r WordedReason<Place>>) -> Vec<String> {
    let (reasons, indent) = (Vec::from_iter(reasons), " ".repeat(start.chars().count().min(MAX_NAME_COLUMN + 4)));
    let mut lines = Vec::new();
    for reason in reasons.iter().take(MAX_REASONS) {
        let place = reason.place.as_ref().map(|place| format!("  {}", words::position(place))).unwrap_or_default();
        lines.push(format!("{}{}{place}", if lines.is_empty() { start } else { &indent }, reason.message));
        lines.push(format!("{indent}  {}", reason.remedy));
    }
    let more = reasons.len().saturating_sub(MAX_REASONS);
    lines.extend(
        (more > 0).then(|| format!("{indent}--format json shows {}.", counted(more, "more reason", "more reasons"))),
    );
    lines
}

/// Nodes with the same reasons share a block, and those that are busy or free a line.
fn nodes(all: &[NodeAnswer<Place>]) -> Vec<Vec<String>> {
    let is_busy = |node: &&NodeAnswer<Place>| {
        node.verdict == NodeVerdict::Stays && node.reasons.iter().any(|it| it.code == Code::Busy)
    };
    let (mut busy, mut rest): (Vec<_>, Vec<_>) = all.iter().partition(is_busy);
    if busy.len() <= MAX_NAMES {
        rest.append(&mut busy);
    }
    let (free, held): (Vec<_>, Vec<_>) = rest.into_iter().partition(|node| node.verdict == NodeVerdict::Free);
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for node in held {
        let messages: Vec<_> = node.reasons.iter().map(|reason| &reason.message).collect();
        alike.entry((node.verdict, &node.group, messages)).or_default().push(node);
    }
    let mut alike: Vec<_> = alike.into_values().collect();
    alike.sort_by_key(|nodes| (nodes[0].verdict, nodes[0].used));

    let names = |nodes: &[&NodeAnswer<Place>]| some_names(nodes.iter().map(|node| &*node.name));
    let block = |nodes: Vec<&NodeAnswer<Place>>| {
        let (first, is_held) = (nodes[0], nodes[0].verdict == NodeVerdict::Stays);
        let group = first.group.as_ref().map(|group| format!(" of {group}")).unwrap_or_default();
        let heading = if nodes.len() == 1 {
            let used = first.used.map(|used| format!(" ({used}% used)")).unwrap_or_default();
            format!("Node {}{group}{used}: {}", first.name, if is_held { "stays" } else { "unknown" })
        } else {
            format!(
                "{} Nodes{group} ({}): {}",
                nodes.len(),
                names(&nodes),
                if is_held { "each stays" } else { "unknown" }
            )
        };
        [vec![heading], reason_lines("  ", first.reasons.iter())].concat()
    };
    let line = |nodes: &[&NodeAnswer<Place>], one, many| {
        (!nodes.is_empty()).then(|| format!("{}: {}", counted(nodes.len(), one, many), names(nodes)))
    };
    let lines = [
        line(&busy, "Node stays, as it is busy", "Nodes stay, as they are busy"),
        line(&free, "Node is free to go", "Nodes are free to go"),
    ];
    alike.into_iter().map(block).chain([lines.into_iter().flatten().collect()]).collect()
}

fn some_names<'n>(names: impl ExactSizeIterator<Item = &'n str>) -> String {
    some_of(names.map(str::to_owned), MAX_NAMES)
}
