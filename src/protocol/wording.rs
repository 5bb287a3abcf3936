//! Fits findings into a denial message, warnings and audit annotations.

use std::collections::BTreeMap;

use model::text::{keep_end, keep_start, keep_words};

use crate::decision::{Decision, Finding};

/// The API server keeps 4,096 characters of warnings: these, a count of the rest, and a failed lookup.
pub(super) const MOST_FINDINGS: usize = 14;
/// The API server may cut a longer warning.
const WARNING_LENGTH: usize = 256;
const SHORTEST_PATH: usize = 24;
/// With less room, nothing of use is left of a reason.
const SHORTEST_NOTE: usize = 24;
const AUDIT_VALUE_LENGTH: usize = 512;

pub(super) fn denial(decision: &Decision) -> Option<String> {
    let denials = &decision.denials;
    let in_full = |finding: &Finding| line(finding, &finding.path) + &override_note(finding);
    match denials.kept.as_slice() {
        [] => None,
        [only] => Some(in_full(only)),
        several => {
            let mut parts = vec![format!("{} problems:", denials.count)];
            parts.extend((1..).zip(several).map(|(number, finding)| format!("({number}) {}", in_full(finding))));
            parts.extend((denials.left_out() > 0).then(|| format!("And {} more.", denials.left_out())));
            Some(parts.join(" "))
        }
    }
}

pub(super) fn warnings(decision: &Decision) -> Vec<String> {
    let Decision { warnings, lookup_failures, .. } = decision;
    let shown = warnings.kept.len().min(MOST_FINDINGS + 1 - lookup_failures.len().max(1));
    let rest = (warnings.count > shown).then(|| format!("And {} more warnings.", warnings.count - shown));
    let lookups =
        lookup_failures.iter().map(|failure| keep_start(&format!("lookup-failed: {failure}"), WARNING_LENGTH));
    warnings.kept[..shown].iter().map(warning).chain(rest).chain(lookups).collect()
}

/// These give way in turn: the override's reason, the reason for an excuse, the middle of the path, and the problem.
/// That there is an excuse is always said, or the warning would read as a refusal.
fn warning(finding: &Finding) -> String {
    let excuse = finding.excuse.map(|excuse| format!(" (Not denied: {excuse}.)")).unwrap_or_default();
    let note = override_note(finding);
    let room = WARNING_LENGTH.saturating_sub(line(finding, "").len());
    if finding.path.len() + excuse.len() + note.len() <= room {
        return line(finding, &finding.path) + &excuse + &note;
    }
    if let Some(left) = room.checked_sub(finding.short_path.len() + excuse.len()) {
        let note = match &finding.changed_by {
            _ if note.len() <= left => note,
            Some(words) if left >= SHORTEST_NOTE => format!(" ({})", keep_words(words, left - " ()".len())),
            _ => String::new(),
        };
        return line(finding, &finding.short_path) + &excuse + &note;
    }
    let excuse = finding.why_excused.map(|excuse| format!(" ({}.)", excuse.in_short())).unwrap_or_default();
    let start = format!("{}: {}: ", finding.rule, cut_path(finding, room.saturating_sub(excuse.len())));
    let end = format!(" {}{excuse}", finding.remedy);
    let problem = keep_words(&finding.problem, WARNING_LENGTH.saturating_sub(start.len() + end.len()));
    keep_start(&format!("{start}{problem} {}", finding.remedy), WARNING_LENGTH - excuse.len()) + &excuse
}

/// Keeps the end of the path, and the name of the pool entry that it leads through.
fn cut_path(finding: &Finding, room: usize) -> String {
    let path = &finding.short_path;
    let entry = finding.subject.pool.as_ref().map(|pool| format!("[{pool}]"));
    match entry.as_ref().and_then(|entry| Some((entry, path.split_once(entry)?.1))).filter(|_| path.len() > room) {
        Some((entry, rest)) => {
            let start = format!("...{entry}");
            let room = room.saturating_sub(start.len()).max(SHORTEST_PATH);
            start + &keep_end(rest, room)
        }
        None => keep_end(path, room.max(SHORTEST_PATH)),
    }
}

fn override_note(finding: &Finding) -> String {
    finding.changed_by.as_ref().map(|words| format!(" ({words})")).unwrap_or_default()
}

fn line(finding: &Finding, path: &str) -> String {
    format!("{}: {path}: {} {}", finding.rule, finding.problem, finding.remedy)
}

/// What each fix changed, by rule id.
pub(super) fn audit_annotations(decision: &Decision) -> BTreeMap<&'static str, String> {
    let mut annotations = BTreeMap::<_, String>::new();
    for (finding @ Finding { rule, path, new_value, .. }, _) in &decision.fixes {
        let change = match new_value {
            Some(value) => format!("set {path} to {}", keep_start(&value.to_string(), AUDIT_VALUE_LENGTH)),
            None => format!("removed {path}"),
        } + &override_note(finding);
        let changes = annotations.entry(*rule).or_default();
        *changes = if changes.is_empty() { change } else { format!("{changes}; {change}") };
    }
    annotations
}
