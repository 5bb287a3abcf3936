//! For a comment on a pull request, or a job's summary.
//!
//! Users' text is only ever in a code block, where GitHub makes no link, mention or image of it.

use std::io::{Result, Write};

use super::plan;
use super::words::{self, one_line};
use crate::{Diagnostic, Level, Report, counted};

/// GitHub takes 65,536 characters in a comment. The rest is for the headings and the fences.
const ROOM: usize = 60_000;
const LONGEST_LINE: usize = 2_000;

pub(super) fn print(report: &Report, out: &mut impl Write) -> Result<()> {
    let errors = report.errors.iter().map(|it| format!("- unreadable: {}: {}", words::position(&it.place), it.message));
    let mut findings: Vec<_> = report.findings.iter().collect();
    findings.sort_by_key(|it| it.level != Level::Deny);
    let notes = report.notes.iter().take(words::MAX_NOTES_SHOWN);
    let notes = notes.map(|it| format!("  note: {}: {}", words::position(&it.place), it.message));
    let rest =
        words::notes_left_out(report).into_iter().chain(words::coverage(report)).chain(words::nothing_checked(report));
    let findings: Vec<_> = errors
        .chain(findings.into_iter().map(finding))
        .chain(notes)
        .chain(rest.map(|it| format!("  {it}")))
        .map(|it| one_line(&it))
        .collect();

    let mut room = ROOM;
    if let Some(outline) = report.plan.as_ref().map(|it| it.outline()) {
        writeln!(out, "### {}\n", outline.summary)?;
        let sections = outline.sections.iter().map(|it| plan::section(it).into_iter().chain([String::new()]));
        let mut lines: Vec<_> = sections.flatten().collect();
        lines.pop();
        let for_findings = findings.iter().map(String::len).sum::<usize>().min(ROOM / 2);
        room -= block(&lines, ROOM - for_findings, out)?;
    }
    writeln!(out, "### {}\n", words::summary(report))?;
    block(&findings, room, out).map(drop)
}

fn finding(finding: &Diagnostic) -> String {
    let start = match finding.level {
        Level::Deny => "- error",
        Level::Warn => "! warning",
        Level::Fix => "+ fix",
    };
    format!("{start}[{}]: {}: {}", finding.rule, words::position(&finding.place), words::message(finding))
}

/// Returns how much of the room it took. No line can close the block, as none starts with a backtick.
fn block(lines: &[String], room: usize, out: &mut impl Write) -> Result<usize> {
    if lines.is_empty() {
        return Ok(0);
    }
    let (mut text, mut shown) = (String::new(), 0);
    for line in lines.iter().map(|line| &line[..line.floor_char_boundary(LONGEST_LINE)]) {
        if text.len() + line.len() >= room {
            break;
        }
        text.extend([line, "\n"]);
        shown += 1;
    }
    writeln!(out, "```diff\n{text}```\n")?;
    if shown < lines.len() {
        writeln!(
            out,
            "{} did not fit. `--format json` has everything.\n",
            counted(lines.len() - shown, "more line", "more lines")
        )?;
    }
    Ok(text.len())
}
