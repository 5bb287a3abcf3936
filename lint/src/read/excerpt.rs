//! Hides the secrets in a line of source. Beside the field that is pointed at, a line can hold a whole object.

use std::ops::Range;

use model::document::pointer::join;
use model::rollout::{is_harmless, shown_key};
use serde_json::Value;

use super::node::Node;
use super::source::{Excerpt, Location, Place, Span};

const HIDDEN: char = '…';
const QUOTES: [char; 2] = ['"', '\''];

impl Location {
    /// Its excerpt shows the keys of `object` and its harmless values, and no other text.
    pub(crate) fn place_in(&self, object: &Node, span: Span) -> Place {
        let (mut place, text) = (self.place(span), &*self.source.text);
        if let Some(excerpt) = &mut place.excerpt {
            let start = text.floor_char_boundary(span.offset as usize) - excerpt.marked.start;
            let mut line = Line { text, range: start..start + excerpt.text.len(), shown: Vec::new() };
            // A key that is repeated further down is not in the tree.
            line.shown.extend(key_at(text, span).filter(|(key, _)| shown_key(key) == *key).map(|(_, range)| range));
            line.visit(object, "", None);
            **excerpt = line.excerpt(start + excerpt.marked.start..start + excerpt.marked.end);
        }
        place
    }

    /// For text that does not parse, where nothing tells a key from a password.
    pub(super) fn place_without_excerpt(&self, span: Span) -> Place {
        Place { excerpt: None, ..self.place(span) }
    }
}

/// All ranges are bytes of the file's `text`.
struct Line<'t> {
    text: &'t str,
    range: Range<usize>,
    shown: Vec<Range<usize>>,
}

impl Line<'_> {
    /// Goes only into the parts that can reach the line. `start` is where the node is written, if that is known.
    fn visit(&mut self, node: &Node, pointer: &str, start: Option<usize>) {
        let (first, end) = (self.range.start as u32, self.range.end as u32);
        match node {
            Node::Scalar(value) => {
                let written = start.and_then(|start| value_at(self.text, start, value));
                self.shown.extend(written.filter(|range| is_harmless(pointer, &self.text[range.clone()])));
            }
            Node::List(items) => {
                let skipped = items.partition_point(|(span, _)| span.offset < first).saturating_sub(1);
                for (at, (span, item)) in items.iter().enumerate().skip(skipped).take_while(|it| it.1.0.offset < end) {
                    self.visit(item, &format!("{pointer}/{at}"), Some(span.offset as usize));
                }
            }
            Node::Map(members) => {
                let last_above = members.iter().map(|(_, span, _)| span.offset).filter(|it| *it < first).max();
                let reach = last_above.unwrap_or(first)..end;
                for (key, span, member) in members.iter().filter(|(_, span, _)| reach.contains(&span.offset)) {
                    let pointer = join(pointer, flag_name(node, pointer).unwrap_or(key));
                    // What an alias brings in has the alias's span, and not its own.
                    let written = key_at(self.text, *span).filter(|(written, _)| written == key).map(|it| it.1);
                    let start = written.as_ref().map(|range| range.end);
                    self.shown.extend(written.filter(|_| shown_key(key) == key || is_harmless(&pointer, key)));
                    self.visit(member, &pointer, start);
                }
            }
        }
    }

    /// Each stretch that is not shown becomes one mark, between the punctuation at its ends.
    fn excerpt(mut self, marked: Range<usize>) -> Excerpt {
        let Range { start: mut done, end } = self.range;
        self.shown.push(end..end);
        self.shown.sort_by_key(|range| range.start);
        let mut hidden = Vec::new();
        for range in &self.shown {
            let gap = &self.text[done..range.start.clamp(done, end)];
            let start = done + gap.len() - gap.trim_start_matches(is_punctuation).len();
            let length = gap.trim_matches(is_punctuation).len();
            hidden.extend((length > 0).then_some(start..start + length));
            done = range.end.clamp(done, end);
        }

        let mut excerpt = Excerpt { text: String::new(), marked: 0..0 };
        for (offset, c) in self.text[self.range.clone()].char_indices() {
            let offset = self.range.start + offset;
            let shown = if hidden.iter().any(|range| range.contains(&offset)) { HIDDEN } else { c };
            if !hidden.iter().any(|range| range.start < offset && offset < range.end) {
                excerpt.text.push(shown);
            }
            if offset == marked.start {
                excerpt.marked.start = excerpt.text.len() - shown.len_utf8();
            }
            if offset < marked.end {
                excerpt.marked.end = excerpt.text.len();
            }
        }
        if marked.is_empty() {
            excerpt.marked.start = excerpt.marked.end;
        }
        excerpt
    }
}

fn is_punctuation(c: char) -> bool {
    " \t:,-{}[]|>#".contains(c) || QUOTES.contains(&c)
}

/// kubeadm's `{name: a, value: b}` is judged as the `a: b` of its older API version is.
fn flag_name<'n>(item: &'n Node, pointer: &str) -> Option<&'n str> {
    let (list, _) = pointer.rsplit_once('/')?;
    item.at(&["name"])?.as_str().filter(|_| list.ends_with("/kubeletExtraArgs"))
}

/// The key that is written there, and its bytes up to and with its colon.
fn key_at(text: &str, span: Span) -> Option<(&str, Range<usize>)> {
    let start = span.offset as usize;
    let (key, rest) = text.get(start..)?.split_at_checked(span.length as usize)?;
    let after = rest.trim_start_matches(' ').strip_prefix(':')?;
    Some((key.trim_matches(QUOTES), start..text.len() - after.len()))
}

/// The bytes of a value that follows `start` on its line. `None` for a string that is written with escapes.
fn value_at(text: &str, start: usize, value: &Value) -> Option<Range<usize>> {
    let rest = text.get(start..)?.trim_start_matches([' ', '\t']);
    let (rest, length) = match value {
        Value::String(string) => {
            (Some(rest.strip_prefix(QUOTES).unwrap_or(rest)).filter(|it| it.starts_with(string))?, string.len())
        }
        // YAML has many ways to write these, such as `08` and `yes`.
        _ => (rest, rest.bytes().take_while(|it| it.is_ascii_alphanumeric() || b"+-._~".contains(it)).count()),
    };
    let start = text.len() - rest.len();
    Some(start..start + length)
}
