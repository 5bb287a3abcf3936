//! The plan as lines of text, for a terminal and for Markdown's code block.

use super::words::one_line;
use crate::{OutlineLine, OutlineSection, ReportedCause};

const WIDTH: usize = 110;
/// One long name must not push every headline aside.
const WIDEST_NAME: usize = 32;

/// A section's title and its changes. A mark stands in the first column, where a diff's highlighter looks for it.
pub(super) fn section(section: &OutlineSection<'_>) -> Vec<String> {
    let mut lines = wrapped(&one_line(&section.title));
    let names: Vec<_> = section.lines.iter().map(|line| one_line(&line.name)).collect();
    let width = names.iter().map(|name| name.chars().count()).filter(|it| *it <= WIDEST_NAME).max().unwrap_or_default();
    for (OutlineLine { mark, headline, causes, remarks, .. }, name) in section.lines.iter().zip(names) {
        lines.push(format!("{mark} {name:width$}  {}", one_line(headline)));
        let details = causes.iter().map(cause).chain(remarks.iter().cloned());
        lines.extend(details.map(|detail| format!("    {}", one_line(&detail))));
    }
    lines
}

fn cause(cause: &ReportedCause) -> String {
    match cause.place.to_open() {
        (file, Some((line, _))) => format!("{}  {file}:{line}", cause.message),
        (file, None) => format!("{}  {file}", cause.message),
    }
}

/// Breaks a list of clusters after its commas. Only the first line starts in the first column.
fn wrapped(title: &str) -> Vec<String> {
    let mut lines = vec![String::new()];
    for item in title.split_inclusive(", ") {
        match lines.last_mut() {
            Some(line) if line.is_empty() || line.len() + item.len() <= WIDTH => *line += item,
            _ => lines.push(format!("    {item}")),
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}
