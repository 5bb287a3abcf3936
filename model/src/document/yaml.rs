//! YAML that objects hold inside strings. Every scalar but null is read as text, as Go reads one into a string field.
//!
//! It is built from the parser's events, since a whole deserializer would double the size of the module.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt;

use granit_parser::{Event, Parser, ScalarStyle, StrInput};

use super::{Arena, Json};

// These bound the time spent on one object. What aliases repeat counts too. A whole Talos config has about 500 nodes.
const MAX_BYTES: usize = 1 << 20;
const MAX_NODES: usize = 20_000;
const MAX_DEPTH: usize = 64;

pub enum Error {
    TooLarge,
    /// The line of the text, counted from 1.
    Malformed(usize),
}

/// The end of a sentence that starts with the text.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => f.write_str("is too large or too deep to read"),
            Self::Malformed(line) => write!(f, "is not YAML at its line {line}"),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Spent {
    nodes: usize,
    bytes: usize,
}

/// Reads all the texts of one object, within one budget.
#[derive(Default)]
pub struct Reader(Cell<Spent>);

impl Reader {
    pub fn documents<'a>(&self, text: &str, arena: &'a Arena) -> Result<Vec<Json<'a>>, Error> {
        self.spend(Spent { nodes: 0, bytes: text.len() })?;
        let mut builder =
            EventReader { reader: self, arena, events: Parser::new_from_str(text), line: 1, anchors: HashMap::new() };
        std::iter::from_fn(|| builder.node(0).transpose()).collect()
    }

    fn spend(&self, more: Spent) -> Result<(), Error> {
        let spent = Spent { nodes: self.0.get().nodes + more.nodes, bytes: self.0.get().bytes + more.bytes };
        self.0.set(spent);
        if spent.nodes > MAX_NODES || spent.bytes > MAX_BYTES { Err(Error::TooLarge) } else { Ok(()) }
    }
}

struct EventReader<'b, 'a> {
    arena: &'a Arena,
    reader: &'b Reader,
    events: Parser<'b, StrInput<'b>>,
    line: usize,
    anchors: HashMap<usize, Json<'a>>,
}

impl<'a> EventReader<'_, 'a> {
    /// `None` at the end of a list, a map or the text.
    fn node(&mut self, depth: usize) -> Result<Option<Json<'a>>, Error> {
        let (node, anchor) = loop {
            let Some(next) = self.events.next() else { return Ok(None) };
            let (event, span) = next.map_err(|error| Error::Malformed(error.marker().line()))?;
            self.line = span.start.line();
            match event {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => return Ok(None),
                Event::SequenceStart { .. } | Event::MappingStart { .. } if depth == MAX_DEPTH => {
                    return Err(Error::TooLarge);
                }
                Event::SequenceStart { anchor_id, .. } => {
                    break (Json::List(self.arena.alloc_slice_copy(&self.items(depth + 1)?)), anchor_id);
                }
                Event::MappingStart { anchor_id, .. } => break (self.map(depth + 1)?, anchor_id),
                Event::Scalar { value, style, anchor_id, .. } => {
                    let is_null = matches!(style, ScalarStyle::Plain { .. })
                        && matches!(&*value, "" | "~" | "null" | "Null" | "NULL");
                    break (if is_null { Json::Null } else { Json::String(self.arena.alloc_str(&value)) }, anchor_id);
                }
                Event::Alias { anchor_id, .. } => {
                    break (self.copy(self.anchors.get(&anchor_id).ok_or(Error::Malformed(self.line))?, depth)?, 0);
                }
                _ => {}
            }
        };
        self.reader.spend(Spent { nodes: 1, bytes: 0 })?;
        if anchor != 0 {
            self.anchors.insert(anchor, self.copy(&node, depth)?);
        }
        Ok(Some(node))
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Json<'a>>, Error> {
        std::iter::from_fn(|| self.node(depth).transpose()).collect()
    }

    /// Merged members come first, since the last of a repeated name wins.
    fn map(&mut self, depth: usize) -> Result<Json<'a>, Error> {
        let (mut merged, mut own) = (Vec::new(), Vec::new());
        let mut items = self.items(depth)?.into_iter();
        while let (Some(key), Some(value)) = (items.next(), items.next()) {
            match (key, value) {
                (Json::String("<<"), Json::List(maps)) => merged.extend(maps.iter().rev()),
                (Json::String("<<"), map) => merged.push(map),
                (Json::String(key), value) => own.push((key, value)),
                _ => {}
            }
        }
        let merged = merged.into_iter().flat_map(|map| if let Json::Map(members) = map { members } else { &[] });
        let members: Vec<_> = merged.copied().chain(own).collect();
        Ok(Json::Map(self.arena.alloc_slice_copy(&members)))
    }

    fn copy(&self, node: &Json<'a>, depth: usize) -> Result<Json<'a>, Error> {
        self.pay_for(node, depth).map(|()| *node)
    }

    fn pay_for(&self, node: &Json<'_>, depth: usize) -> Result<(), Error> {
        self.reader.spend(Spent { nodes: 1, bytes: node.as_str().map_or(0, str::len) })?;
        match node {
            _ if depth > MAX_DEPTH => Err(Error::TooLarge),
            Json::List(items) => items.iter().try_for_each(|item| self.pay_for(item, depth + 1)),
            Json::Map(members) => members.iter().try_for_each(|(key, value)| {
                self.reader.spend(Spent { nodes: 1, bytes: key.len() }).and_then(|()| self.pay_for(value, depth + 1))
            }),
            _ => Ok(()),
        }
    }
}
