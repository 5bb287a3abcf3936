//! Builds a document's tree from the YAML parser's events, with kubectl's scalars, keys and merges.

use std::collections::{BTreeSet, HashMap};

use granit_parser::{Event, Marker, Parser, ScalarStyle, ScanError, StrInput, StructureStyle, Tag};
use model::syntax::placeholder;
use serde_json::Value;

use super::lookalike::Lookalike;
use super::node::{Member, Node};
use super::scalar;
use super::source::Span;
use super::split::Piece;
use super::text_warning::{MapRole, TextFault, TextWarning, repeated_keys};

/// The schemas in CustomResourceDefinitions nest about half as deep.
const MAX_DEPTH: usize = 96;
const MAX_NODES: usize = 3_000_000;
const MAX_COPIED_NODES: usize = 1_000_000;
const MAX_COPIED_BYTES: usize = 64 << 20;

pub(super) struct Fault {
    pub span: Span,
    pub message: String,
}

pub(super) struct Tree {
    pub start: Span,
    pub node: Node,
    /// In the order of the text.
    pub warnings: Vec<TextWarning>,
}

/// What one file has used so far. Counting the copies is what stops an alias bomb.
#[derive(Clone, Copy, Default)]
pub(super) struct ParseAllowance {
    nodes: usize,
    copied_nodes: usize,
    copied_bytes: usize,
}

impl ParseAllowance {
    pub(super) fn is_spent(&self) -> bool {
        self.excess().is_some()
    }

    fn excess(&self) -> Option<&'static str> {
        if self.copied_nodes > MAX_COPIED_NODES || self.copied_bytes > MAX_COPIED_BYTES {
            return Some("the file's anchors and aliases expand to over a million nodes or 64 MiB");
        }
        (self.nodes > MAX_NODES).then_some("the file has over 3 million nodes; split it")
    }

    /// Counts a copy of the node, and returns its depth.
    fn add_copy(&mut self, node: &Node) -> usize {
        self.copied_nodes += 1;
        self.copied_bytes += node.as_str().map_or(0, str::len);
        self.copied_bytes += node.members().iter().map(|(key, ..)| key.len()).sum::<usize>();
        let children = node.items().chain(node.members().iter().map(|(.., child)| child));
        children.map(|child| 1 + self.add_copy(child)).max().unwrap_or(0)
    }
}

/// The piece's documents: one, unless it is empty or uses `...`.
pub(super) fn parse(piece: &Piece<'_>, budget: &mut ParseAllowance) -> Result<Vec<Tree>, Fault> {
    match Builder::new(piece, piece.text, budget).documents() {
        Err(_) if piece.is_json && !budget.is_spent() => {
            Builder::new(piece, &mask_unprintable(piece.text), budget).documents()
        }
        Err(fault) if placeholder::is_in(piece.text) && !budget.is_spent() => {
            let masked = placeholder::mask(piece.text);
            // Whichever reading got further has found the real fault.
            let further = |other: Fault| if other.span.offset >= fault.span.offset { other } else { fault };
            Builder::new(piece, &masked, budget).documents().map_err(further)
        }
        result => result,
    }
}

/// A JSON string may hold characters that YAML forbids. Their stand-ins take as many bytes.
fn mask_unprintable(json: &str) -> String {
    let mask = |c| match c {
        '\u{7f}' => '?',
        '\u{80}'..='\u{9f}' => '\u{bf}',
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    json.chars().map(mask).collect()
}

type PlacedEvent<'t> = (Event<'t>, granit_parser::Span);

struct Builder<'t> {
    piece: &'t Piece<'t>,
    is_masked: bool,
    parser: Parser<'t, StrInput<'t>>,
    anchors: HashMap<usize, Node>,
    budget: &'t mut ParseAllowance,
    warnings: Vec<TextWarning>,
}

impl<'t> Builder<'t> {
    fn new(piece: &'t Piece<'t>, text: &'t str, budget: &'t mut ParseAllowance) -> Self {
        let mut options = granit_parser::Options::default();
        options.set_emit_comments(false);
        let parser = Parser::new_from_str_with_options(text, options);
        let is_masked = !std::ptr::eq(text, piece.text);
        Self { piece, is_masked, parser, anchors: HashMap::new(), budget, warnings: Vec::new() }
    }

    fn documents(&mut self) -> Result<Vec<Tree>, Fault> {
        let mut documents = Vec::new();
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => return Ok(documents),
                (Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. }, _) => {}
                step => {
                    let (start, node) = self.node(step, 0, MapRole::Document)?;
                    self.warnings.sort_by_key(|warning| warning.span.offset);
                    documents.push(Tree { start, node, warnings: std::mem::take(&mut self.warnings) });
                }
            }
        }
    }

    fn next(&mut self) -> Result<PlacedEvent<'t>, Fault> {
        let step = self.parser.next_event().expect("reading stops at the stream's end, or at its first error");
        step.map_err(|error: ScanError| Fault { span: self.span_at(error.marker(), 1), message: error.info() })
    }

    /// `role` is the one that the node has if it is a map.
    fn node(&mut self, (event, place): PlacedEvent<'t>, depth: usize, role: MapRole) -> Result<(Span, Node), Fault> {
        let span = self.span_at(&place.start, place.byte_range().map_or(1, |range| range.len()));
        let fault = |message: String| Fault { span, message };
        self.budget.nodes += 1;
        self.check_limits(depth, span)?;
        let anchor = event.anchor_id();
        let node = match event {
            Event::Scalar { value, style, tag, .. } => {
                let written = place.byte_range().and_then(|range| self.piece.text.get(range));
                let value = match written.filter(|_| self.is_masked) {
                    Some(written) if self.piece.is_json => serde_json::from_str(written).map_or(value, String::into),
                    Some(written) => placeholder::unmask(&value, written).into(),
                    None => value,
                };
                if let (ScalarStyle::Plain { .. }, Some(lookalike)) = (style, Lookalike::in_unquoted(&value)) {
                    let cause = TextFault::LookalikeInValue(lookalike);
                    self.warnings.push(TextWarning { span, is_top_level: depth <= 1, cause });
                }
                Node::Scalar(scalar_value(&value, style, tag.as_deref()).map_err(fault)?)
            }
            Event::SequenceStart { .. } => self.list(depth + 1)?,
            Event::MappingStart { style: StructureStyle::Flow, .. } if role == MapRole::Entry => {
                self.map(depth + 1, MapRole::Other)?
            }
            Event::MappingStart { .. } => self.map(depth + 1, role)?,
            Event::Alias { anchor_id, .. } => {
                let anchored = self.anchors.get(&anchor_id);
                let anchored = anchored.ok_or_else(|| fault("this alias is inside its own anchor".to_owned()))?;
                let added_depth = self.budget.add_copy(anchored);
                self.check_limits(depth + added_depth, span)?;
                let mut copy = anchored.clone();
                copy.move_to(span);
                copy
            }
            _ => return Err(fault("expected a value".to_owned())),
        };
        if let Some(anchor) = anchor {
            self.budget.add_copy(&node);
            self.check_limits(depth, span)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok((span, node))
    }

    fn check_limits(&self, depth: usize, span: Span) -> Result<(), Fault> {
        let excess = self.budget.excess().or((depth > MAX_DEPTH).then_some("this is nested over 96 levels deep"));
        excess.map_or(Ok(()), |message| Err(Fault { span, message: message.to_owned() }))
    }

    fn list(&mut self, depth: usize) -> Result<Node, Fault> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. }, _) => break,
                step => items.push(self.node(step, depth, MapRole::Entry)?),
            }
        }
        items.shrink_to_fit();
        Ok(Node::List(items))
    }

    fn map(&mut self, depth: usize, role: MapRole) -> Result<Node, Fault> {
        let (mut members, mut merged_offsets) = (Vec::<Member>::new(), BTreeSet::new());
        loop {
            let step = self.next()?;
            if matches!(step.0, Event::MappingEnd { .. }) {
                members.sort_by(|(a, ..), (b, ..)| a.cmp(b));
                self.warnings.extend(repeated_keys(&members, &merged_offsets, role));
                return Ok(Node::map(members));
            }
            let is_merge = matches!(step.0.scalar(), Some(("<<", ScalarStyle::Plain { .. })));
            let (span, key) = self.node(step, depth, MapRole::Other)?;
            if let Some(last) = self.warnings.last_mut().filter(|last| last.span.offset == span.offset)
                && let TextFault::LookalikeInValue(lookalike) = last.cause
            {
                last.cause = TextFault::LookalikeInKey(lookalike);
            }
            let fault = |message: &str| Fault { span, message: message.to_owned() };
            let key = key_text(key).ok_or_else(|| fault("a key must be a string, not null, a map or a list"))?;
            let step = self.next()?;
            let (_, value) = self.node(step, depth, MapRole::Other)?;
            if is_merge {
                let merged = merged(value).ok_or_else(|| fault("<< takes a map, or a list of maps"))?;
                merged_offsets.extend(merged.iter().map(|(_, span, _)| span.offset));
                members.extend(merged);
            } else {
                members.push((key, span, value));
            }
        }
    }

    fn span_at(&self, marker: &Marker, length: usize) -> Span {
        let start = self.piece.start;
        let lines_down = marker.line().saturating_sub(1) as u32;
        Span {
            line: start.line + lines_down,
            column: marker.col() as u32 + if lines_down == 0 { start.column } else { 1 },
            offset: start.offset + marker.byte_offset().unwrap_or(marker.index()) as u32,
            length: length as u32,
        }
    }
}

fn scalar_value(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Result<Value, String> {
    match tag {
        Some(tag) => scalar::tagged(&tag.suffix_in_namespace("tag:yaml.org,2002:").unwrap_or_default(), text),
        None if matches!(style, ScalarStyle::Plain { .. }) => scalar::plain(text),
        None => Ok(text.into()),
    }
}

/// A key such as `on` or `0x10` is read as a value first, and so becomes "true" or "16".
fn key_text(key: Node) -> Option<String> {
    match key {
        Node::Scalar(Value::String(text)) => Some(text),
        Node::Scalar(value) if !value.is_null() => Some(value.to_string()),
        _ => None,
    }
}

/// What `<<` brings in, the winners last. Unlike YAML's own rule, kubectl lets these replace the keys above them.
fn merged(value: Node) -> Option<Vec<Member>> {
    let members_of = |node| if let Node::Map(members) = node { Some(members) } else { None };
    let Node::List(items) = value else { return members_of(value) };
    let maps: Option<Vec<_>> = items.into_iter().rev().map(|(_, node)| members_of(node)).collect();
    Some(maps?.into_iter().flatten().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_refused_past_three_million_nodes() {
        let piece = Piece::of_yaml("[a, b]", Span::START);
        let is_read_after = |nodes| parse(&piece, &mut ParseAllowance { nodes, ..ParseAllowance::default() }).is_ok();
        assert_eq!([2_999_997, 2_999_998].map(is_read_after), [true, false]);
    }
}
