//! Characters that look like a space or like nothing, which text gains on its way through a web page or a chat.

use super::document::Block;
use crate::read::lookalike::Lookalike;
use crate::read::{InputError, Node, Source, Span};

#[derive(Clone, Copy)]
enum Invisible {
    /// YAML takes only the ordinary space and the tab for one.
    Space(char),
    /// A joiner, a soft hyphen, a byte order mark, or a mark of the text's direction.
    WithoutWidth(char),
}

impl Invisible {
    fn of(c: char) -> Option<Self> {
        match c {
            '\u{ad}'
            | '\u{180e}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{feff}' => Some(Self::WithoutWidth(c)),
            _ => (c.is_whitespace() && !c.is_ascii()).then_some(Self::Space(c)),
        }
    }

    fn message(self, holder: &str) -> String {
        match self {
            Self::Space(c) => format!("{}. {}", Lookalike::Space(c).problem(holder), Lookalike::Space(c).remedy()),
            Self::WithoutWidth(c) => format!(
                "this {holder} has an invisible character (U+{:04X}), which YAML reads as part of the text. Delete \
                 each one",
                u32::from(c)
            ),
        }
    }
}

/// The invisible character that `error` comes from, if there is one. Such a character can move a key to another map,
/// or make a string of a whole map, so the error may be on another line. One in a comment causes nothing. So the text
/// is read again as it was meant, to find the first character that makes a difference.
pub(super) fn cause_of(
    error: &InputError,
    source: &Source,
    error_in: impl Fn(Source) -> Option<InputError>,
) -> Option<InputError> {
    let text = source.text();
    let suspects: Vec<_> = text.char_indices().filter_map(|(at, c)| Some((at, Invisible::of(c)?))).collect();
    let first_that_matters = suspects.partition_point(|(at, _)| {
        let (start, rest) = text.split_at(text.ceil_char_boundary(at + 1));
        error_in(source.with_text(as_meant(start) + rest)).is_some_and(|it| is_same_fault(&it, error))
    });
    let (at, character) = suspects.get(first_that_matters)?;
    Some(InputError { place: source.place_at(*at), message: character.message("line") })
}

/// With ordinary spaces, and without the characters that have no width, unless one stands where a space is due.
fn as_meant(text: &str) -> String {
    let mut meant = String::with_capacity(text.len());
    for c in text.chars() {
        match Invisible::of(c) {
            None => meant.push(c),
            Some(Invisible::WithoutWidth(_)) if !meant.ends_with([':', '-']) => {}
            Some(_) => meant.push(' '),
        }
    }
    meant
}

/// What follows a semicolon is advice, or a guess at the cause.
fn is_same_fault(a: &InputError, b: &InputError) -> bool {
    a.place.line == b.place.line && a.message.split(';').next() == b.message.split(';').next()
}

/// A name that has such a character is a valid setting, and matches nobody.
pub(super) fn notes_on_values(block: &Block) -> Vec<InputError> {
    let mut found = Vec::new();
    find_in_values(block.start, &block.settings, &mut found);
    found.retain(|(span, _)| block.warnings.iter().all(|warning| warning.span.line != span.line));
    found.into_iter().map(|(span, character)| block.error(span, character.message("value"))).collect()
}

fn find_in_values(span: Span, node: &Node, found: &mut Vec<(Span, Invisible)>) {
    found.extend(node.as_str().and_then(|text| text.chars().find_map(Invisible::of)).map(|it| (span, it)));
    if let Node::List(items) = node {
        items.iter().for_each(|(span, item)| find_in_values(*span, item, found));
    }
    // An override's reason is prose.
    for (_, span, value) in node.members().iter().filter(|(key, ..)| key != "reason") {
        find_in_values(*span, value, found);
    }
}
