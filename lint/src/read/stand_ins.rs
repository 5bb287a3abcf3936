//! Prints a template so that it means the same once its placeholders are filled in.
//!
//! To YAML, `"${CPU}"` and `${CPU}` are one string, but filled in they are a string and a number. So the text is read
//! with a plain word standing in for each such scalar, and after printing, each word gives way to what was written.

use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, StructureStyle};
use model::syntax::placeholder;
use serde::ser::{Serialize, Serializer};
use serde_saphyr::{FlowMap, FlowSeq, LitStr};

use super::document::documents;
use super::node::Node;
use super::source::{Location, Source};

const OPENER: &str = "${";

/// The stand-ins of one text. With none, it prints any object.
#[derive(Default)]
pub(crate) struct StandIns {
    /// Starts each stand-in, and is nowhere in the text. A position in `replaced` and an `x` follow it.
    prefix: String,
    replaced: Vec<Replaced>,
}

struct Replaced {
    range: Range<usize>,
    written: String,
    context: Context,
}

#[derive(Clone, Copy, PartialEq)]
enum Context {
    /// Without quotes, between `[ ]` or `{ }`. There it may be filled with several entries.
    BareInFlow,
    /// In a `|` or `>` block, of which only each `${` is replaced.
    Block,
    Other,
}

/// A text's objects, read with stand-ins.
pub(crate) struct Template {
    pub stand_ins: StandIns,
    /// Each with the offset at which it starts in the file, in that order.
    objects: Vec<(usize, Node)>,
}

impl Template {
    /// Reads the document at `location`, with all of its items if it is a list.
    pub(crate) fn read(location: &Location) -> Option<Self> {
        let text = location.text();
        let replaced = find(text, &placeholder::mask(text)).or_else(|| find(text, text))?;
        let prefix = (0..).map(|number| format!("standin{number}x")).find(|prefix| !text.contains(prefix))?;

        // Each anchor pairs an offset in the rewritten text with the same place in the original.
        let (mut rewritten, mut copied, mut anchors) = (String::new(), 0, vec![(0, 0)]);
        for (position, Replaced { range, context, .. }) in replaced.iter().enumerate() {
            let quote = if *context == Context::Block { "" } else { "\"" };
            rewritten += &format!("{}{quote}{prefix}{position}x{quote}", &text[copied..range.start]);
            copied = range.end;
            anchors.push((rewritten.len(), copied));
        }
        rewritten += &text[copied..];
        let offset_in_file = |offset: usize| {
            let (in_rewritten, in_original) = anchors[anchors.partition_point(|(at, _)| *at <= offset) - 1];
            location.extent.start as usize + in_original + offset - in_rewritten
        };

        let parsed = documents(Source::file("", rewritten)).into_iter();
        let objects =
            parsed.filter_map(|it| Some((offset_in_file(it.location.start.offset as usize), it.content.ok()?)));
        Some(Self { objects: objects.collect(), stand_ins: StandIns { prefix, replaced } })
    }

    pub(crate) fn object_at(&self, location: &Location) -> Option<&Node> {
        let position =
            self.objects.binary_search_by_key(&(location.start.offset as usize), |(start, _)| *start).ok()?;
        Some(&self.objects[position].1)
    }
}

/// What to replace in `text`, in order. `readable` is the same text, or one with its placeholders masked.
fn find(text: &str, readable: &str) -> Option<Vec<Replaced>> {
    let (mut found, mut open_collections) = (Vec::new(), Vec::new());
    for step in Parser::new_from_str(readable) {
        match step.ok()? {
            (Event::SequenceStart { style, .. } | Event::MappingStart { style, .. }, _) => open_collections.push(style),
            (Event::SequenceEnd { .. } | Event::MappingEnd { .. }, _) => _ = open_collections.pop(),
            (Event::Scalar { style, tag, .. }, span) => {
                let range = span.byte_range().filter(|it| text.get(it.clone()).is_some_and(placeholder::is_in));
                let Some(range) = range else { continue };
                let written = &text[range.clone()];
                let context = match style {
                    ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } => {
                        found.extend(openers_in_block(written, range.start));
                        continue;
                    }
                    ScalarStyle::Plain { .. } if open_collections.contains(&StructureStyle::Flow) => {
                        Context::BareInFlow
                    }
                    _ => Context::Other,
                };
                let tag = tag.map(|tag| format!("!!{} ", tag.core_suffix().unwrap_or("str"))).unwrap_or_default();
                found.push(Replaced { range, written: tag + written, context });
            }
            _ => {}
        }
    }
    Some(found)
}

fn openers_in_block(block: &str, start: usize) -> impl Iterator<Item = Replaced> {
    let ranges = block.match_indices(OPENER).map(move |(at, _)| start + at..start + at + OPENER.len());
    ranges.map(|range| Replaced { range, written: OPENER.to_owned(), context: Context::Block })
}

impl StandIns {
    /// The object as YAML, with its keys in the order of the text.
    pub(crate) fn print(&self, object: &Node) -> Option<String> {
        let options = serde_saphyr::ser_options! { folded_wrap_chars: usize::MAX };
        let printed = serde_saphyr::to_string_with_options(&Styled { node: object, stand_ins: self }, options).ok()?;
        Some(printed.split_inclusive('\n').map(|line| self.put_back(line)).collect())
    }

    fn put_back(&self, line: &str) -> String {
        // A scalar of several lines must go on deeper than its key.
        let indentation = line.len() - line.trim_start_matches([' ', '-']).len() + 2;
        let line_break = format!("\n{:indentation$}", "");
        let (mut restored, mut rest) = (String::new(), line);
        while let Some((before, replaced, after)) = self.split_at_first(rest) {
            let lines: Vec<_> = replaced.written.lines().map(|it| it.trim_start_matches([' ', '\t'])).collect();
            restored.extend([before, &lines.join(&line_break)]);
            // `{${LABELS}}` was read as a key with no value.
            rest = after.strip_prefix(": null").filter(|_| replaced.context == Context::BareInFlow).unwrap_or(after);
        }
        restored + rest
    }

    fn split_at_first<'t>(&self, text: &'t str) -> Option<(&'t str, &Replaced, &'t str)> {
        let (before, rest) = text.split_once(&self.prefix)?;
        let (position, after) = rest.split_once('x')?;
        Some((before, self.replaced.get(position.parse::<usize>().ok()?)?, after))
    }

    fn is_in(&self, text: &str, context: Context) -> bool {
        self.split_at_first(text).is_some_and(|(_, replaced, _)| replaced.context == context)
    }
}

/// Serialises a block or a flow collection as one, where a placeholder depends on that.
#[derive(Clone, Copy)]
struct Styled<'n> {
    node: &'n Node,
    stand_ins: &'n StandIns,
}

/// The entries of a map, in the order of the text.
struct Entries<'n>(Styled<'n>);

impl Serialize for Styled<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_bare = |text: &str| self.stand_ins.is_in(text, Context::BareInFlow);
        match self.node {
            Node::Scalar(value) => match value.as_str().filter(|text| self.stand_ins.is_in(text, Context::Block)) {
                Some(block) => LitStr(block).serialize(serializer),
                None => value.serialize(serializer),
            },
            Node::List(_) => {
                let items: Vec<_> = self.node.items().map(|node| Self { node, ..*self }).collect();
                let is_flow = self.node.items().filter_map(Node::as_str).any(is_bare);
                if is_flow { FlowSeq(items).serialize(serializer) } else { items.serialize(serializer) }
            }
            Node::Map(members) if members.iter().any(|(key, ..)| is_bare(key)) => {
                FlowMap(Entries(*self)).serialize(serializer)
            }
            Node::Map(_) => Entries(*self).serialize(serializer),
        }
    }
}

impl Serialize for Entries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut members: Vec<_> = self.0.node.members().iter().collect();
        members.sort_by_key(|(_, span, _)| span.offset);
        serializer.collect_map(members.into_iter().map(|(key, _, node)| (key, Styled { node, ..self.0 })))
    }
}
