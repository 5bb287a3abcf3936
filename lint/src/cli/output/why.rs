//! `--why` as text: the nearest miss first, and the rest folded.

use std::collections::BTreeMap;
use std::io::{Result, Write};

use fleet::why::{Code, GroupAnswer, NodeAnswer, NodeVerdict, PodAnswer, PodVerdict, WhyAnswer, WordedReason};

use super::words::{self, one_line};
use crate::{Place, counted, some_of};

// The JSON form has all that these leave out.
const MAX_GROUPS: usize = 5;
const MAX_GROUPS_WITH_WRONG_LABELS: usize = 2;
const MAX_REASONS: usize = 5;
const MAX_NAMES: usize = 5;

const MAX_NAME_COLUMN: usize = 24;
/// The column of names, with two spaces on each side.
const MAX_INDENT: usize = MAX_NAME_COLUMN + 4;

/// Lines that a blank one sets off from the next.
type Paragraph = Vec<String>;

pub(super) fn print(answer: &WhyAnswer<Place>, out: &mut impl Write) -> Result<()> {
    let (fitting, waiting): (Vec<_>, Vec<_>) = answer.pods.iter().partition(|pod| pod.verdict == PodVerdict::Fits);
    let mut paragraphs: Vec<_> = waiting.into_iter().map(waiting_pod).collect();
    paragraphs.push(fitting.into_iter().flat_map(fitting_pod).collect());
    paragraphs.extend(nodes(&answer.nodes));
    for paragraph in paragraphs.iter().filter(|paragraph| !paragraph.is_empty()) {
        paragraph.iter().try_for_each(|line| writeln!(out, "{}", one_line(line)))?;
        writeln!(out)?;
    }
    answer.assumptions.iter().try_for_each(|text| writeln!(out, "note: {}", one_line(text)))
}

pub(super) fn summary(answer: &WhyAnswer<Place>) -> String {
    let pods = |verdict| answer.pods.iter().filter(|pod| pod.verdict == verdict).count();
    let nodes = |verdict| answer.nodes.iter().filter(|node| node.verdict == verdict).count();
    format!(
        "Workloads: {} blocked, {} unknown, {} fit. Nodes: {} stay, {} unknown, {} free.",
        pods(PodVerdict::Blocked),
        pods(PodVerdict::Unknown),
        pods(PodVerdict::Fits),
        nodes(NodeVerdict::Stays),
        nodes(NodeVerdict::Unknown),
        nodes(NodeVerdict::Free),
    )
}

fn waiting_pod(pod: &PodAnswer<Place>) -> Paragraph {
    let takes_some = pod.node.is_some() || pod.groups.iter().any(|group| group.verdict == PodVerdict::Fits);
    let verdict = match pod.verdict {
        PodVerdict::Blocked if takes_some || pod.groups.is_empty() => "blocked",
        PodVerdict::Blocked => "blocked, as no group can take it",
        PodVerdict::Unknown | PodVerdict::Fits => "unknown",
    };
    [vec![pod_heading(pod, verdict)], what_holds_back(pod)].concat()
}

fn fitting_pod(pod: &PodAnswer<Place>) -> Vec<String> {
    if pod.is_placed {
        return vec![pod_heading(pod, "nothing waits for a Node")];
    }
    if let Some(node) = &pod.node {
        let first = if pod.count > 1 { ", the first" } else { "" };
        return vec![pod_heading(pod, &format!("fits{first} on the Node {node}"))];
    }
    let growing: Vec<_> = pod.groups.iter().filter(|group| group.verdict == PodVerdict::Fits).collect();
    if let Some(group) = growing.iter().find(|group| group.coming > 0) {
        let machines = counted(group.coming, "machine is on its", "machines are on their");
        return vec![pod_heading(pod, &format!("fits, and {machines} way in {}", group.name))];
    }
    let names = some_names(growing.iter().map(|group| &*group.name));
    let one_of = if growing.len() > 1 { "one of " } else { "" };
    let heading = pod_heading(pod, &format!("fits, as {one_of}{names} would grow"));
    let remarks = growing.first().map(|group| reason_lines("  ", &group.reasons)).unwrap_or_default();
    [vec![heading], remarks].concat()
}

fn pod_heading(pod: &PodAnswer<Place>, verdict: &str) -> String {
    let count = if pod.kind == "Pod" { String::new() } else { format!(" ({})", counted(pod.count, "pod", "pods")) };
    format!("{} {}/{}{count}: {verdict}", pod.kind, pod.namespace, pod.name)
}

/// The reasons for all groups, then those of the nearest groups, then a count of the others.
fn what_holds_back(pod: &PodAnswer<Place>) -> Vec<String> {
    // A line that is shown for all groups is not shown again for each.
    let is_own = |reason: &&WordedReason<Place>| !pod.reasons.iter().any(|shared| shared.message == reason.message);
    let groups: Vec<_> = pod.groups.iter().filter(|group| group.reasons.iter().any(|it| is_own(&it))).collect();

    // A group with the wrong labels is shown only where nothing nearer has been said.
    let near = groups.iter().take_while(|group| wrong_label(group).is_none()).count();
    let has_said_enough = near > 0 || !pod.reasons.is_empty() || groups.len() < pod.groups.len();
    let to_show = if has_said_enough { near.min(MAX_GROUPS) } else { groups.len().min(MAX_GROUPS_WITH_WRONG_LABELS) };
    let (shown, folded) = groups.split_at(to_show);

    let mut lines = reason_lines("  ", &pod.reasons);
    let width = shown.iter().map(|group| group.name.chars().count()).max().unwrap_or(0).min(MAX_NAME_COLUMN);
    for group in shown {
        lines.extend(reason_lines(&format!("  {:width$}  ", group.name), group.reasons.iter().filter(is_own)));
    }
    lines.extend(folded_groups(folded, if folded.len() == pod.groups.len() { "group" } else { "other group" }));
    lines
}

/// The key of the first label on which the group fails. It is empty for an empty term.
fn wrong_label(group: &GroupAnswer<Place>) -> Option<&str> {
    group.reasons.iter().find_map(|reason| reason.label.as_deref())
}

/// A line for each label on which some groups fail, and one for the rest.
fn folded_groups(groups: &[&GroupAnswer<Place>], noun: &str) -> Vec<String> {
    let mut counts = BTreeMap::<Option<&str>, usize>::new();
    for group in groups {
        *counts.entry(wrong_label(group)).or_default() += 1;
    }
    let line = |(label, count)| {
        let groups = counted(count, noun, &format!("{noun}s"));
        let verb = if count == 1 { "does" } else { "do" };
        match label {
            Some("") => format!("  {groups} {verb} not match on the affinity."),
            Some(key) => format!("  {groups} {verb} not match on {key}."),
            None => format!("  --format json shows {groups}."),
        }
    };
    counts.into_iter().map(line).collect()
}

/// Each as its message and place, with its remedy below. `start` begins the first line.
fn reason_lines<'r>(start: &str, reasons: impl IntoIterator<Item = &'r WordedReason<Place>>) -> Vec<String> {
    let indent = " ".repeat(start.chars().count().min(MAX_INDENT));
    let mut reasons = reasons.into_iter();
    let mut lines = Vec::new();
    for reason in reasons.by_ref().take(MAX_REASONS) {
        let start = if lines.is_empty() { start } else { &indent };
        let place = reason.place.as_ref().map(|place| format!("  {}", words::position(place))).unwrap_or_default();
        lines.push(format!("{start}{}{place}", reason.message));
        lines.extend((!reason.remedy.is_empty()).then(|| format!("{indent}  {}", reason.remedy)));
    }
    let left_out = reasons.count();
    if left_out > 0 {
        lines.push(format!("{indent}--format json shows {}.", counted(left_out, "more reason", "more reasons")));
    }
    lines
}

/// Nodes that would read the same share a paragraph. Those that need nothing done get a line for each kind.
fn nodes(all: &[NodeAnswer<Place>]) -> Vec<Paragraph> {
    let is_unmanaged = |node: &NodeAnswer<Place>| node.reasons.iter().any(|reason| reason.code == Code::NotAutoscaled);
    let (mut free, mut unmanaged, mut busy, mut held) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for node in all {
        match node.verdict {
            NodeVerdict::Free => free.push(node),
            // The only Node is the one that was asked about.
            _ if all.len() == 1 => held.push(node),
            NodeVerdict::Stays if is_unmanaged(node) => unmanaged.push(node),
            _ if node.is_busy => busy.push(node),
            _ => held.push(node),
        }
    }
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for node in held {
        let messages: Vec<_> = node.reasons.iter().map(|reason| &reason.message).collect();
        alike.entry((node.verdict, &node.group, messages)).or_default().push(node);
    }
    let mut alike: Vec<_> = alike.into_values().collect();
    alike.sort_by_key(|nodes| (nodes[0].verdict, nodes[0].used));

    let mut paragraphs: Vec<_> = alike.iter().map(|nodes| held_nodes(nodes)).collect();
    let busy = folded_nodes(&busy, "Node is busy", "Nodes are busy");
    let unmanaged = folded_nodes(
        &unmanaged,
        "Node stays, as no autoscaler manages it",
        "Nodes stay, as no autoscaler manages them",
    );
    let free = folded_nodes(&free, "Node is free to go", "Nodes are free to go");
    paragraphs.push(busy.into_iter().chain(unmanaged).chain(free).collect());
    paragraphs
}

/// For one or more Nodes with the same verdict, group and reasons.
fn held_nodes(nodes: &[&NodeAnswer<Place>]) -> Paragraph {
    let first = nodes[0];
    let stays = first.verdict == NodeVerdict::Stays;
    let group = first.group.as_ref().map(|group| format!(" of {group}")).unwrap_or_default();
    let heading = if nodes.len() == 1 {
        let used = first.used.map(|used| format!(" ({used}% used)")).unwrap_or_default();
        format!("Node {}{group}{used}: {}", first.name, if stays { "stays" } else { "unknown" })
    } else {
        let verdict = if stays { "each stays" } else { "unknown" };
        format!("{} Nodes{group} ({}): {verdict}", nodes.len(), node_names(nodes))
    };
    [vec![heading], reason_lines("  ", &first.reasons)].concat()
}

fn folded_nodes(nodes: &[&NodeAnswer<Place>], one: &str, many: &str) -> Option<String> {
    (!nodes.is_empty()).then(|| format!("{}: {}", counted(nodes.len(), one, many), node_names(nodes)))
}

fn node_names(nodes: &[&NodeAnswer<Place>]) -> String {
    some_names(nodes.iter().map(|node| &*node.name))
}

fn some_names<'n>(names: impl ExactSizeIterator<Item = &'n str>) -> String {
    some_of(names.map(str::to_owned), MAX_NAMES)
}
