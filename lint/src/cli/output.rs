//! The three output formats.

use std::io::{Result, Write};

use annotate_snippets::{AnnotationKind, Group, Level as Style, Origin, Renderer, Snippet};
use node_autoscaling_lint::{Diagnostic, Level, Place, Report};

pub(crate) fn json(report: &Report, out: &mut impl Write) -> Result<()> {
    serde_json::to_writer_pretty(&mut *out, report)?;
    writeln!(out)
}

pub(crate) fn text(report: &Report, has_colour: bool, out: &mut impl Write) -> Result<()> {
    let renderer = if has_colour { Renderer::styled() } else { Renderer::plain() };
    for finding in &report.findings {
        let style = match finding.level {
            Level::Deny => Style::ERROR,
            Level::Warn => Style::WARNING,
            Level::Fix => Style::NOTE.with_name("fix"),
        };
        let title = style.primary_title(&finding.problem).id(finding.rule);
        let group = with_place(Group::with_title(title), &finding.place)
            .element(Style::NOTE.with_name("in").message(subject(finding)))
            .element(Style::HELP.message(advice(finding)));
        writeln!(out, "{}\n", renderer.render(&[group]))?;
    }
    for error in &report.errors {
        let group = with_place(Group::with_title(Style::ERROR.primary_title(one_line(&error.message))), &error.place);
        writeln!(out, "{}\n", renderer.render(&[group]))?;
    }
    writeln!(out, "{}", summary(report))
}

fn with_place<'a>(group: Group<'a>, place: &'a Place) -> Group<'a> {
    let origin = Origin::path(one_line(&place.file));
    let (Some(line), Some(column), Some(excerpt)) = (place.line, place.column, &place.excerpt) else {
        return group.element(origin);
    };
    let mark = AnnotationKind::Primary.span(excerpt.marked.clone());
    let snippet = Snippet::source(&excerpt.text).line_start(line as usize).annotation(mark);
    // A snippet works its column out from its text, which is right only if that starts the line.
    if excerpt.text[..excerpt.marked.start].chars().count() + 1 == column as usize {
        group.element(snippet.path(one_line(&place.file)))
    } else {
        group.element(origin.line(line as usize).char_column(column as usize)).element(snippet)
    }
}

pub(crate) fn github(report: &Report, out: &mut impl Write) -> Result<()> {
    for finding in &report.findings {
        let command = match finding.level {
            Level::Deny => "error",
            Level::Warn => "warning",
            Level::Fix => "notice",
        };
        let message = format!("{}: {} {}", subject(finding), finding.problem, advice(finding));
        annotate(command, &finding.place, finding.rule, &message, out)?;
    }
    for error in &report.errors {
        annotate("error", &error.place, "unreadable input", &error.message, out)?;
    }
    writeln!(out, "{}", summary(report))
}

fn annotate(command: &str, place: &Place, title: &str, message: &str, out: &mut impl Write) -> Result<()> {
    let as_data = |text: &str| one_line(text).replace('%', "%25");
    let file = as_data(place.file.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
    let position = place.line.zip(place.column).map(|(line, column)| format!(",line={line},col={column}"));
    writeln!(out, "::{command} file={file}{},title={title}::{}", position.unwrap_or_default(), as_data(message))
}

fn subject(finding: &Diagnostic) -> String {
    one_line(&format!("{}, {}", finding.object, finding.path))
}

fn advice(finding: &Diagnostic) -> String {
    one_line(&finding.advice())
}

/// Users' text must not start a line of its own, or drive the terminal.
fn one_line(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

fn summary(report: &Report) -> String {
    let counted = |count: usize, one: &str, many: &str| format!("{count} {}", if count == 1 { one } else { many });
    let mut parts = vec![
        counted(report.count(Level::Deny), "denial", "denials"),
        counted(report.count(Level::Warn), "warning", "warnings"),
    ];
    let unless_none = |count, one, many| (count > 0).then(|| counted(count, one, many));
    parts.extend(unless_none(report.count(Level::Fix), "fix", "fixes"));
    parts.extend(unless_none(report.errors.len(), "unreadable input", "unreadable inputs"));
    format!("Checked {}: {}.", counted(report.checked, "object", "objects"), parts.join(", "))
}
