//! Annotations for GitHub Actions.

use std::io::{Result, Write};

use node_autoscaling_lint::{Level, Place, Report};

use super::words::{self, one_line};

pub(super) fn print(report: &Report, out: &mut impl Write) -> Result<()> {
    for finding in &report.findings {
        let command = match finding.level {
            Level::Deny => "error",
            Level::Warn => "warning",
            Level::Fix => "notice",
        };
        annotate(command, &finding.place, finding.rule, &words::message(finding), out)?;
    }
    for error in &report.errors {
        annotate("error", &error.place, "unreadable input", &error.message, out)?;
    }
    for note in report.notes.iter().take(words::MAX_NOTES_SHOWN) {
        annotate("notice", &note.place, "not checked in full", &note.message, out)?;
    }
    for line in words::notes_left_out(report).into_iter().chain(words::coverage(report)) {
        // The runner also takes `##[name]` for a command, anywhere in a line.
        writeln!(out, "{}", one_line(&line).replace("##[", "## ["))?;
    }
    writeln!(out, "{}", words::summary(report))?;
    words::nothing_checked(report).map_or(Ok(()), |why| writeln!(out, "::warning::{}", as_data(&why)))
}

fn annotate(command: &str, place: &Place, title: &str, message: &str, out: &mut impl Write) -> Result<()> {
    let (file, position) = place.to_open();
    let file = as_data(file.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
    let position = position.map(|(line, column)| format!(",line={line},col={column}"));
    writeln!(out, "::{command} file={file}{},title={title}::{}", position.unwrap_or_default(), as_data(message))
}

fn as_data(text: &str) -> String {
    one_line(text).replace('%', "%25")
}
