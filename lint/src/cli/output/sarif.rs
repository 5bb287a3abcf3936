//! SARIF 2.1.0.

use node_autoscaling_policy::RuleInfo;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::words;
use crate::{Diagnostic, InputError, Level, Place, Report, rules};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(super) fn log(report: &Report) -> Value {
    let placed = |level, it: &InputError| json!({ "level": level, "message": message(&it.message), "locations": [location(&it.place)] });
    let unplaced = |level, text: String| json!({ "level": level, "message": message(&text) });
    let mut notifications: Vec<_> = report.errors.iter().map(|error| placed("error", error)).collect();
    notifications.extend(report.notes.iter().map(|note| placed("note", note)));
    notifications.extend(words::coverage(report).into_iter().map(|line| unplaced("note", line)));
    notifications.extend(words::nothing_checked(report).map(|why| unplaced("warning", why)));
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": env!("CARGO_PKG_NAME"),
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules().map(rule).collect::<Value>(),
            } },
            "invocations": [{
                "executionSuccessful": report.errors.is_empty(),
                "toolExecutionNotifications": notifications,
            }],
            "columnKind": "unicodeCodePoints",
            "results": report.findings.iter().map(result).collect::<Value>(),
        }],
    })
}

fn rule(rule: RuleInfo) -> Value {
    let [summary, explanation] = [rule.summary, &rule.explanation].map(with_doubled_braces);
    json!({
        "id": rule.id,
        "shortDescription": { "text": summary },
        "fullDescription": { "text": summary },
        "help": { "text": explanation, "markdown": explanation },
    })
}

fn result(finding: &Diagnostic) -> Value {
    let level = match finding.level {
        Level::Deny => "error",
        Level::Warn => "warning",
        Level::Fix => "note",
    };
    let others = finding.related.as_deref().into_iter().chain(&finding.breaks).enumerate().map(|(id, other)| {
        let mut location = location(&other.place);
        (location["id"], location["message"]) = (id.into(), message(&other.object.to_string()));
        location
    });
    json!({
        "ruleId": finding.rule,
        "level": level,
        "message": message(&words::message(finding)),
        "locations": [location(&finding.place)],
        "relatedLocations": others.collect::<Value>(),
    })
}

/// `[a](b)` would be a link, even in plain text.
fn message(text: &str) -> Value {
    json!({ "text": with_doubled_braces(&words::one_line(text).replace("](", "] (")) })
}

/// `{0}` would be a placeholder.
fn with_doubled_braces(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

fn location(place: &Place) -> Value {
    let (file, position) = place.to_open();
    let scheme = if file.starts_with('/') { "file://" } else { "" };
    let uri = format!("{scheme}{}", utf8_percent_encode(file.trim_start_matches("./"), ESCAPED_IN_PATHS));
    let mut location = json!({ "artifactLocation": { "uri": uri } });
    if let Some((line, column)) = position {
        location["region"] = json!({ "startLine": line, "startColumn": column });
    }
    json!({ "physicalLocation": location })
}
