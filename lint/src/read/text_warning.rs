//! Text that is YAML, but does not say what its author meant.

use std::collections::BTreeSet;

use model::rollout::shown_key;

use super::lookalike::Lookalike;
use super::lost_text::{has_machines, may_take_machines};
use super::node::{Member, Node};
use super::source::{Span, bounded};

#[derive(Clone)]
pub(crate) struct TextWarning {
    pub span: Span,
    /// There it can hide what kind of object the document is.
    pub is_top_level: bool,
    pub cause: TextFault,
}

#[derive(Clone)]
pub(crate) enum TextFault {
    RepeatedKey {
        key: String,
        earlier: Span,
    },
    /// A second object starts in the same document.
    MissingSeparator {
        key: String,
        earlier: Span,
        /// Whether machines may go with one of the objects.
        has_machines: bool,
    },
    /// A second entry starts in the same item of a list.
    MissingDash {
        key: String,
        earlier: Span,
        /// Whether the entries are objects, and machines may go with one.
        has_machines: bool,
    },
    LookalikeInKey(Lookalike),
    LookalikeInValue(Lookalike),
}

/// What a map is to the text around it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MapRole {
    Document,
    /// It follows a list's dash.
    Entry,
    Other,
}

impl TextWarning {
    pub(crate) fn problem(&self) -> String {
        let repeated = |key: &str, earlier: &Span| match (earlier.line, self.span.line) {
            (first, second) if first == second => format!("the key {key:?} is repeated on line {first}"),
            (first, second) => format!("the key {key:?} is repeated, on lines {first} and {second}"),
        };
        match &self.cause {
            TextFault::RepeatedKey { key, earlier } => {
                format!("{}, and the first value is lost", repeated(key, earlier))
            }
            TextFault::MissingSeparator { key, earlier, .. } => {
                format!("{}, so --- is probably missing, and the object above is lost", repeated(key, earlier))
            }
            TextFault::MissingDash { key, earlier, .. } => {
                format!("{}, so a list's dash is probably missing, and the entry above is lost", repeated(key, earlier))
            }
            TextFault::LookalikeInKey(lookalike) => lookalike.problem("key"),
            TextFault::LookalikeInValue(lookalike) => lookalike.problem("value"),
        }
    }

    pub(crate) fn remedy(&self) -> &'static str {
        match &self.cause {
            TextFault::RepeatedKey { .. } => "Write the key once, with all that it should hold",
            TextFault::MissingSeparator { .. } => "Put a line of --- between the two objects",
            TextFault::MissingDash { .. } => "Start the second entry with a dash, or write the key once",
            TextFault::LookalikeInKey(lookalike) | TextFault::LookalikeInValue(lookalike) => lookalike.remedy(),
        }
    }

    /// Both, for an error or a note.
    pub(crate) fn message(&self) -> String {
        format!("{}. {}", self.problem(), self.remedy())
    }

    pub(crate) fn is_repeated_key(&self) -> bool {
        !matches!(self.cause, TextFault::LookalikeInKey(_) | TextFault::LookalikeInValue(_))
    }

    /// Whether what is lost from this object's text may be machines, or a part of them.
    pub(super) fn hides_machines(&self, object: &Node) -> bool {
        match self.cause {
            TextFault::MissingSeparator { has_machines, .. } => has_machines,
            TextFault::MissingDash { has_machines: in_entries, .. } => in_entries || has_machines(object),
            _ => false,
        }
    }
}

/// A key that is written again.
struct Repeat<'m> {
    earlier: &'m Member,
    later: &'m Member,
}

impl Repeat<'_> {
    fn key(&self) -> &str {
        &self.later.0
    }
}

/// `members` are sorted by key, and then as written. `merged` has the offsets of those that `<<` brought in, which
/// are there to be replaced.
pub(super) fn repeated_keys(members: &[Member], merged: &BTreeSet<u32>, role: MapRole) -> Vec<TextWarning> {
    let mut repeats = Vec::new();
    for alike in members.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1) {
        let written: Vec<_> = alike.iter().filter(|(_, span, _)| !merged.contains(&span.offset)).collect();
        repeats.extend(written.windows(2).map(|pair| Repeat { earlier: pair[0], later: pair[1] }));
    }
    // A second object or entry repeats many keys. The one that starts it stands for the rest.
    let start = match role {
        MapRole::Document => start_of_second_object(&repeats),
        MapRole::Entry => start_of_second_entry(&repeats, members),
        MapRole::Other => None,
    };
    let has_machines = start.is_some() && is_any_of_machines(members);
    let warning = |repeat: &Repeat<'_>| {
        let (key, earlier) = (bounded(shown_key(repeat.key())), repeat.earlier.1);
        let cause = match (start, role) {
            (None, _) => TextFault::RepeatedKey { key, earlier },
            (Some(_), MapRole::Document) => TextFault::MissingSeparator { key, earlier, has_machines },
            (Some(_), _) => TextFault::MissingDash { key, earlier, has_machines },
        };
        TextWarning { span: repeat.later.1, is_top_level: role == MapRole::Document, cause }
    };
    repeats.iter().filter(|repeat| start.is_none_or(|start| start == repeat.key())).map(warning).collect()
}

fn start_of_second_object<'r>(repeats: &'r [Repeat<'_>]) -> Option<&'r str> {
    repeats.iter().find(|repeat| repeat.key() == "kind")?;
    let of_type = repeats.iter().filter(|repeat| matches!(repeat.key(), "apiVersion" | "kind"));
    of_type.min_by_key(|repeat| repeat.later.1.offset).map(Repeat::key)
}

/// One key that is written twice may be a slip within an entry. It starts another if it is the entry's first key or
/// its name, and has a new value.
fn start_of_second_entry<'r>(repeats: &'r [Repeat<'_>], members: &[Member]) -> Option<&'r str> {
    let earliest = repeats.iter().min_by_key(|repeat| repeat.later.1.offset)?;
    let first_offset = members.iter().map(|(_, span, _)| span.offset).min()?;
    let starts_entry = |repeat: &Repeat<'_>| {
        (repeat.earlier.1.offset == first_offset || repeat.key() == "name")
            && repeat.earlier.2.to_json() != repeat.later.2.to_json()
    };
    repeats.iter().any(|repeat| repeat.key() != earliest.key() || starts_entry(repeat)).then(|| earliest.key())
}

/// For the members of several objects that have run together.
fn is_any_of_machines(members: &[Member]) -> bool {
    let values = |wanted: &'static str| members.iter().filter(move |(key, ..)| key == wanted).map(|(.., value)| value);
    let texts = |key| values(key).map(|value| value.as_str().unwrap_or_default());
    texts("apiVersion").zip(texts("kind")).any(|(api_version, kind)| may_take_machines(api_version, kind))
        || values("items").flat_map(Node::items).any(has_machines)
}
