//! A file's text, and places in it.

use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use serde::Serialize;

pub const MAX_FILE_BYTES: usize = 32 << 20;
/// Minified JSON is one long line, so only this much of a line is shown on each side of a place.
const EXCERPT_REACH: usize = 120;
/// No valid name is longer, and a huge one would be copied into every finding.
const MAX_NAME_BYTES: usize = 253;

#[derive(Clone)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
    /// Standard input has no file that a reader of the report could open.
    is_piped: bool,
    /// Past [`MAX_FILE_BYTES`]. The text may then be only the file's start.
    pub(crate) is_too_large: bool,
    /// The chart or kustomization that was rendered.
    pub(super) folder: Option<PathBuf>,
    /// Where the text is in its file, if it is one part of a dump.
    pub(crate) start: Span,
    /// The object that the text is, if an API server sent it. Its lines mean nothing to a user.
    served_as: Option<Rc<str>>,
}

/// Where something starts. Lines and columns count from 1.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub line: u32,
    pub column: u32,
    pub offset: u32,
    pub length: u32,
}

/// Where a document is, and what it was rendered from.
#[derive(Clone)]
pub(crate) struct Location {
    pub source: Rc<Source>,
    pub start: Span,
    /// The bytes from one `---` to the next. A list's items share them.
    pub extent: Range<u32>,
    pub origin: Option<Rc<str>>,
}

#[derive(Clone, Serialize)]
pub struct Place {
    pub file: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
    /// The file that Helm or kustomize rendered this from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(skip)]
    pub is_piped: bool,
    #[serde(skip)]
    pub excerpt: Option<Box<Excerpt>>,
}

/// A line of source, and the bytes of it to point at.
#[derive(Clone)]
pub struct Excerpt {
    pub text: String,
    pub marked: Range<usize>,
}

impl Span {
    pub(crate) const START: Self = Self { line: 1, column: 1, offset: 0, length: 1 };
}

impl Source {
    pub fn file(name: &str, text: impl Into<String>) -> Self {
        let text = text.into();
        let is_too_large = text.len() > MAX_FILE_BYTES;
        let name = name.to_owned();
        Self { name, is_too_large, text, is_piped: false, folder: None, start: Span::START, served_as: None }
    }

    /// All such objects count as one file, so that they find each other as those of a dump do.
    pub(super) fn served(object: String, json: String) -> Self {
        Self { served_as: Some(object.into()), ..Self::file("<cluster>", json) }
    }

    pub(crate) fn is_served(&self) -> bool {
        self.served_as.is_some()
    }

    pub(super) fn served_place(&self) -> Option<Place> {
        self.served_as.as_deref().map(Place::whole_file)
    }

    /// Some other text of the same file.
    pub(super) fn part(&self, text: String, start: Span) -> Self {
        let (folder, served_as) = (self.folder.clone(), self.served_as.clone());
        Self { is_piped: self.is_piped, folder, start, served_as, ..Self::file(&self.name, text) }
    }

    /// The same file, had it held this text.
    pub(crate) fn with_text(&self, text: String) -> Self {
        Self { is_too_large: self.is_too_large, ..self.part(text, self.start) }
    }

    /// The place of the character that starts at this byte.
    pub(crate) fn place_at(&self, offset: usize) -> Place {
        let above = self.text[..offset].split('\n');
        let column = above.clone().next_back().unwrap_or_default().chars().count() + 1;
        let start = Span { line: above.count() as u32, column: column as u32, offset: offset as u32, length: 1 };
        Location { source: Rc::new(self.clone()), start, extent: 0..0, origin: None }.place(start)
    }

    /// UTF-8, or UTF-16 with a byte order mark. One byte past the limit is enough to have the file refused.
    #[cfg(feature = "cli")]
    pub fn decode(name: &str, bytes: &[u8]) -> Self {
        Self { is_too_large: bytes.len() > MAX_FILE_BYTES, ..Self::file(name, encoding_rs::UTF_8.decode(bytes).0) }
    }

    /// The sources that rendered text names are taken to be in `folder`, if one is given.
    pub fn piped(self, folder: Option<PathBuf>) -> Self {
        Self { is_piped: true, folder, ..self }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn is_piped(&self) -> bool {
        self.is_piped
    }
}

impl Place {
    pub(crate) fn whole_file(name: &str) -> Self {
        Self { file: name.to_owned(), line: None, column: None, source: None, is_piped: false, excerpt: None }
    }

    /// The file to open, with the line and column if they are known there.
    pub fn to_open(&self) -> (&str, Option<(u32, u32)>) {
        match &self.source {
            Some(source) if self.is_piped => (source, None),
            _ => (&self.file, self.line.zip(self.column)),
        }
    }
}

impl Location {
    pub(crate) fn text(&self) -> &str {
        &self.source.text[self.extent.start as usize..self.extent.end as usize]
    }

    pub(crate) fn place(&self, span: Span) -> Place {
        if let Some(place) = self.source.served_place() {
            return place;
        }
        let text = &self.source.text;
        let (before, after) = text.split_at(text.floor_char_boundary(span.offset as usize));
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(EXCERPT_REACH))..];
        let before = before.rsplit(['\n', '\r', '\u{feff}']).next().unwrap_or_default();
        let after = after[..after.floor_char_boundary(EXCERPT_REACH)].split(['\n', '\r']).next().unwrap_or_default();
        let marked = before.len()..before.len() + after.ceil_char_boundary(span.length.max(1) as usize);
        Place {
            file: self.source.name.clone(),
            line: Some(span.line),
            column: Some(span.column),
            source: self.origin.as_deref().map(str::to_owned),
            is_piped: self.source.is_piped,
            excerpt: Some(Box::new(Excerpt { text: [before, after].concat(), marked })),
        }
    }
}

pub(crate) fn bounded(name: &str) -> String {
    name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_owned()
}
