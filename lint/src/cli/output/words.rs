//! The sentences that the formats share.

use crate::{Diagnostic, Level, PassedOver, Place, Report, UnreadKind, counted, some_of};

/// The JSON form has them all.
const MAX_CLUSTERS_NAMED: usize = 10;
const MAX_KINDS_NAMED: usize = 30;
pub(super) const MAX_NOTES_SHOWN: usize = 10;

/// Users' text must not start a line of its own, or drive the terminal.
pub(super) fn one_line(text: &str) -> String {
    escape(text, &[], |c| c.escape_default().to_string())
}

/// Rewrites control characters but for those in `kept`, and the marks that break or reverse a line.
pub(super) fn escape(text: &str, kept: &[char], rewrite: impl Fn(char) -> String) -> String {
    let mut result = String::with_capacity(text.len());
    for c in text.chars() {
        if (c.is_control() && !kept.contains(&c)) || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            result += &rewrite(c);
        } else {
            result.push(c);
        }
    }
    result
}

pub(super) fn position(place: &Place) -> String {
    match place.to_open() {
        (file, Some((line, column))) => format!("{file}:{line}:{column}"),
        (file, None) => file.to_owned(),
    }
}

/// The object and the field. A Cluster's own name, and its entry's, are there already.
pub(super) fn subject(finding: &Diagnostic) -> String {
    let owners = [("cluster", &finding.cluster), ("pool", &finding.pool)].into_iter();
    let owners = owners.filter(|_| !finding.object.kind.starts_with("Cluster"));
    let owners: Vec<_> = owners.filter_map(|(what, name)| Some(format!("{what} {}", name.as_ref()?))).collect();
    let owners = if owners.is_empty() { String::new() } else { format!(" ({})", owners.join(", ")) };
    let folder = finding.folder.as_ref().map(|it| format!(" of {it}")).unwrap_or_default();
    format!("{}{owners}{folder}, {}", finding.object, finding.path)
}

pub(super) fn broken_clusters(finding: &Diagnostic) -> Option<String> {
    let names = some_of(finding.breaks.iter().map(|cluster| cluster.object.full_name()), MAX_CLUSTERS_NAMED);
    (!names.is_empty()).then(|| format!("{}: {names}", counted(finding.breaks.len(), "Cluster", "Clusters")))
}

/// All of a finding, for a format that has one message.
pub(super) fn message(finding: &Diagnostic) -> String {
    let mut message = format!("{}: {} {}", subject(finding), finding.problem, finding.advice());
    message.extend(finding.related.iter().map(|it| format!(" See {} at {}.", it.object, position(&it.place))));
    message.extend(broken_clusters(finding).map(|clusters| format!(" This breaks {clusters}.")));
    message
}

/// A sentence for each thing that was not read.
pub(super) fn coverage(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    if !report.passed_over.is_empty() {
        let parts: Vec<_> = report.passed_over.iter().map(|(why, count)| passed_over(*why, *count)).collect();
        lines.push(format!("Passed over {}.", parts.join(", ")));
    }
    let (near_misses, others): (Vec<_>, Vec<_>) = report.unread_kinds.iter().partition(|it| it.near_miss_of.is_some());
    if !others.is_empty() {
        let kinds = others.iter().map(|unread| format!("{} ({})", unread.kind, unread.count));
        lines.push(format!("No rule reads {}.", some_of(kinds, MAX_KINDS_NAMED)));
    }
    if !near_misses.is_empty() {
        let describe = |it: &&UnreadKind| {
            let name = UnreadKind::full_name(&it.group, &it.kind);
            format!("{name} at {} ({})", position(&it.place), it.question().unwrap_or_default())
        };
        lines.push(format!("Near misses, not read: {}.", some_of(near_misses.iter().map(describe), MAX_NOTES_SHOWN)));
    }
    lines
}

fn passed_over(why: PassedOver, count: usize) -> String {
    let (one, many) = match why {
        PassedOver::Template => ("template", "templates"),
        PassedOver::Patch => ("kustomize patch", "kustomize patches"),
        PassedOver::NothingToJudge => ("file with nothing to judge", "files with nothing to judge"),
        PassedOver::TooLarge => ("file that is too large", "files that are too large"),
        PassedOver::BrokenLink => ("broken link", "broken links"),
        PassedOver::Excluded => ("excluded path", "excluded paths"),
        PassedOver::Previous => ("path given as --previous", "paths given as --previous"),
        PassedOver::OtherFile => ("file that is not YAML or JSON", "files that are not YAML or JSON"),
        PassedOver::Hidden => ("hidden path", "hidden paths"),
        PassedOver::ReachedAgain => ("folder that a link reached again", "folders that links reached again"),
        PassedOver::OtherDocument => ("document that no rule reads", "documents that no rule reads"),
        PassedOver::NotReached => ("build that the change does not reach", "builds that the change does not reach"),
        PassedOver::Copy => ("controller's copy", "controllers' copies"),
        PassedOver::BeingDeleted => ("object that is being deleted", "objects that are being deleted"),
    };
    counted(count, one, many)
}

pub(super) fn notes_left_out(report: &Report) -> Option<String> {
    let more = report.notes.len().saturating_sub(MAX_NOTES_SHOWN);
    (more > 0).then(|| format!("--format json shows {}.", counted(more, "more note", "more notes")))
}

pub(super) fn nothing_checked(report: &Report) -> Option<String> {
    report.nothing_checked.as_ref().map(|why| format!("Nothing was checked: {why}."))
}

pub(super) fn summary(report: &Report) -> String {
    let mut parts = vec![
        counted(report.count(Level::Deny), "denial", "denials"),
        counted(report.count(Level::Warn), "warning", "warnings"),
    ];
    let unless_none = |count, one, many| (count > 0).then(|| counted(count, one, many));
    parts.extend(unless_none(report.count(Level::Fix), "fix", "fixes"));
    parts.extend(unless_none(report.errors.len(), "unreadable input", "unreadable inputs"));
    format!("Checked {}: {}.", counted(report.checked, "object", "objects"), parts.join(", "))
}
