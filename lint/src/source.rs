//! A file's text, and places in it.

use std::ops::Range;

use serde::Serialize;

pub const MAX_FILE_BYTES: usize = 32 << 20;
/// Minified JSON is one long line, so only this much of a line is shown on each side of a place.
const EXCERPT_REACH: usize = 120;

pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

/// Where something starts. Lines and columns count from 1; 0 means unknown.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    line: u32,
    column: u32,
    offset: u32,
    length: u32,
}

#[derive(Serialize)]
pub struct Place {
    pub file: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
}

/// A line of source, and the bytes of it to point at.
pub struct Excerpt {
    pub text: String,
    pub marked: Range<usize>,
}

impl From<serde_saphyr::Location> for Span {
    fn from(location: serde_saphyr::Location) -> Self {
        let narrow = |number: u64| u32::try_from(number).unwrap_or_default();
        let span = location.span();
        Self {
            line: narrow(location.line()),
            column: narrow(location.column()),
            offset: narrow(span.byte_offset().unwrap_or(span.offset())),
            length: narrow(span.byte_len().unwrap_or(1)),
        }
    }
}

impl Place {
    pub(crate) fn whole_file(name: &str) -> Self {
        Self { file: name.to_owned(), line: None, column: None, excerpt: None }
    }
}

impl Source {
    pub(crate) fn new(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: text.strip_prefix('\u{feff}').unwrap_or(text).to_owned() }
    }

    pub(crate) fn place(&self, span: Span) -> Place {
        if span.line == 0 {
            return Place::whole_file(&self.name);
        }
        let text = &self.text;
        let (before, after) = text.split_at(text.floor_char_boundary(span.offset as usize));
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(EXCERPT_REACH))..];
        let before = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let after = after[..after.floor_char_boundary(EXCERPT_REACH)].split(['\n', '\r']).next().unwrap_or_default();
        let marked = before.len()..before.len() + after.ceil_char_boundary(span.length.max(1) as usize);
        let excerpt = Some(Excerpt { text: [before, after].concat(), marked });
        Place { file: self.name.clone(), line: Some(span.line), column: Some(span.column), excerpt }
    }
}
