//! Cuts a file into documents before any is parsed, as kubectl does. So one that is broken hides no other.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::source::Span;

const SEPARATOR: &str = "---";

pub(super) struct Piece<'t> {
    pub text: &'t str,
    pub start: Span,
    pub is_json: bool,
    /// It starts on a separator's line, which kubectl refuses.
    pub is_beside_separator: bool,
}

impl<'t> Piece<'t> {
    pub(super) fn of_yaml(text: &'t str, start: Span) -> Self {
        Self { text, start, is_json: false, is_beside_separator: false }
    }
}

pub(super) fn pieces(text: &str, mut start: Span) -> impl Iterator<Item = Piece<'_>> {
    let (mut ranges, json_end) = json_stream(text);
    ranges.extend(yaml_stream(text, json_end));
    ranges.into_iter().map(move |range| {
        // A piece may start with a byte order mark, as when files are joined.
        let piece = text[range.clone()].trim_start_matches('\u{feff}');
        start = advance(start, &text[start.offset as usize..range.end - piece.len()]);
        Piece {
            text: piece,
            start,
            is_json: range.end <= json_end,
            is_beside_separator: start.column == 4 && text[..range.start].ends_with(SEPARATOR),
        }
    })
}

/// The JSON objects that the text starts with, and where they end. What follows them is read as YAML.
fn json_stream(text: &str) -> (Vec<Range<usize>>, usize) {
    let (mut ranges, mut end) = (Vec::new(), 0);
    loop {
        let rest = text[end..].trim_start_matches([' ', '\t', '\r', '\n', '\u{feff}']);
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        if !rest.starts_with('{') || !matches!(values.next(), Some(Ok(_))) {
            return (ranges, end);
        }
        let start = text.len() - rest.len();
        end = start + values.byte_offset();
        ranges.push(start..end);
    }
}

fn yaml_stream(text: &str, mut start: usize) -> Vec<Range<usize>> {
    let (mut ranges, mut line_start) = (Vec::new(), start);
    for line in text[start..].split_inclusive('\n') {
        if let Some(rest) = line.trim_start_matches('\u{feff}').strip_prefix(SEPARATOR) {
            ranges.push(start..line_start);
            let is_bare = rest.trim_start().chars().next().is_none_or(|first| first == '#');
            start = line_start + line.len() - if is_bare { 0 } else { rest.len() };
        }
        line_start += line.len();
    }
    ranges.push(start..text.len());
    ranges.retain(|range| !text[range.clone()].trim_ascii().is_empty());
    ranges
}

fn advance(from: Span, passed: &str) -> Span {
    let width = |line: &str| line.chars().filter(|c| *c != '\u{feff}').count() as u32;
    Span {
        line: from.line + passed.bytes().filter(|byte| *byte == b'\n').count() as u32,
        column: passed.rsplit_once('\n').map_or_else(|| from.column + width(passed), |(_, line)| 1 + width(line)),
        offset: from.offset + passed.len() as u32,
        length: 1,
    }
}
