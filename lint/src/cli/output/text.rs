//! Like a compiler's messages.

use std::io::{Result, Write};

use annotate_snippets::{AnnotationKind, Group, Level as Style, Origin, Renderer, Snippet};

use super::words::{self, one_line};
use super::{plan, table, why};
use crate::{Diagnostic, Level, Place, Report};

pub(super) fn print(report: &Report, out: &mut impl Write) -> Result<()> {
    let has_colour = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
    let renderer = if has_colour { Renderer::styled() } else { Renderer::plain() };
    let errors = report.errors.iter().map(|error| {
        with_place(Group::with_title(Style::ERROR.primary_title(one_line(&error.message))), &error.place, None)
    });
    for group in report.findings.iter().map(finding).chain(errors) {
        writeln!(out, "{}\n", renderer.render(&[group]))?;
    }
    if let Some(inventory) = &report.inventory {
        table::print(inventory, out)?;
    }
    if let Some(answer) = &report.why {
        why::print(answer, out)?;
    }
    let outline = report.plan.as_ref().map(|it| it.outline());
    for section in outline.iter().flat_map(|it| &it.sections) {
        writeln!(out, "{}\n", plan::section(section).join("\n"))?;
    }
    let notes = report.notes.iter().take(words::MAX_NOTES_SHOWN);
    let mut lines: Vec<_> = notes.map(|it| format!("note: {}: {}", words::position(&it.place), it.message)).collect();
    lines.extend(words::notes_left_out(report));
    lines.extend(words::coverage(report));
    let summary = report.inventory.as_ref().map(table::summary).or_else(|| report.why.as_ref().map(why::summary));
    lines.push(summary.unwrap_or_else(|| words::summary(report)));
    lines.extend(words::nothing_checked(report));
    lines.extend(outline.map(|it| it.summary));
    lines.iter().try_for_each(|line| writeln!(out, "{}", one_line(line)))
}

fn finding(finding: &Diagnostic) -> Group<'_> {
    let style = match finding.level {
        Level::Deny => Style::ERROR,
        Level::Warn => Style::WARNING,
        Level::Fix => Style::NOTE.with_name("fix"),
    };
    let title = style.primary_title(&finding.problem).id(finding.rule);
    let mut group = with_place(Group::with_title(title), &finding.place, None);
    if let Some(related) = &finding.related {
        group = with_place(group, &related.place, Some(format!("from {}", related.object)));
    }
    let footer = |name, text: &str| Style::NOTE.with_name(name).message(one_line(text));
    group
        .element(footer("in", &words::subject(finding)))
        .elements(finding.place.source.iter().filter(|_| !finding.place.is_piped).map(|it| footer("rendered from", it)))
        .elements(words::broken_clusters(finding).map(|clusters| footer("breaks", &clusters)))
        .element(Style::HELP.message(one_line(&finding.advice())))
}

/// A place with a label is a second one.
fn with_place<'a>(mut group: Group<'a>, place: &'a Place, label: Option<String>) -> Group<'a> {
    if let Some(source) = place.source.as_ref().filter(|_| place.is_piped) {
        group = group.element(Origin::path(one_line(source)));
    }
    let origin = Origin::path(one_line(&place.file));
    let (Some(line), Some(column)) = (place.line, place.column) else { return group.element(origin) };
    let origin = origin.line(line as usize).char_column(column as usize);
    let Some(excerpt) = &place.excerpt else { return group.element(origin) };
    let (text, marked) = (&excerpt.text, &excerpt.marked);
    let [before, inside, after] = [&text[..marked.start], &text[marked.clone()], &text[marked.end..]]
        .map(|part| words::escape(part, &['\t'], |c| c.escape_default().to_string()));
    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    let mark = kind.span(before.len()..before.len() + inside.len()).label(label.as_deref().map(one_line));
    // A snippet works its column out from its text, which is right only if that starts the line.
    let starts_line = before.chars().count() + 1 == column as usize;
    let snippet = Snippet::source([before, inside, after].concat()).line_start(line as usize).annotation(mark);
    if starts_line {
        group.element(snippet.path(one_line(&place.file)))
    } else {
        group.element(origin).element(snippet)
    }
}
