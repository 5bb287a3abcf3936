//! Annotations for GitHub Actions.

use std::io::{Result, Write};

use fleet::plan::Effect;

use super::words::{self, one_line};
use crate::{Level, OutlineLine, Place, Report};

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
    let outline = report.plan.as_ref().map(|it| it.outline());
    for section in outline.iter().flat_map(|it| &it.sections) {
        section.lines.iter().try_for_each(|line| annotate_change(&section.title, line, out))?;
    }
    for note in report.notes.iter().take(words::MAX_NOTES_SHOWN) {
        annotate("notice", &note.place, "not checked in full", &note.message, out)?;
    }
    for line in words::notes_left_out(report).into_iter().chain(words::coverage(report)) {
        // The runner also takes `##[name]` for a command, anywhere in a line.
        writeln!(out, "{}", one_line(&line).replace("##[", "## ["))?;
    }
    writeln!(out, "{}", words::summary(report))?;
    outline.iter().try_for_each(|it| writeln!(out, "{}", it.summary))?;
    words::nothing_checked(report).map_or(Ok(()), |why| writeln!(out, "::warning::{}", as_data(&why)))
}

/// What is only in the base has no line in the pull request, so it is said of the job as a whole.
fn annotate_change(title: &str, line: &OutlineLine<'_>, out: &mut impl Write) -> Result<()> {
    let is_harmless =
        |effect: &Effect| matches!(effect, Effect::Create | Effect::Grow | Effect::Limits | Effect::InPlace);
    let command = if line.effects.iter().all(is_harmless) { "notice" } else { "warning" };
    let details: Vec<_> = line.causes.iter().map(|it| &it.message).chain(&line.remarks).map(String::as_str).collect();
    let message = format!("{}: {} ({}). {title}", line.name, line.headline, details.join("; "));
    match line.causes.first().filter(|cause| !cause.is_in_base) {
        Some(cause) => annotate(command, &cause.place, "plan", &message, out),
        None => writeln!(out, "::{command} title=plan::{}", as_data(&message)),
    }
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
