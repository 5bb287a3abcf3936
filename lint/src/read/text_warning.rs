//! Text that is YAML, but does not say what its author meant.

use std::collections::BTreeSet;

use model::rollout::shown_key;

use super::lookalike::Lookalike;
use super::node::Member;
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
    },
    LookalikeInKey(Lookalike),
    LookalikeInValue(Lookalike),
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
            TextFault::MissingSeparator { key, earlier } => {
                format!("{}, so --- is probably missing, and the object above is lost", repeated(key, earlier))
            }
            TextFault::LookalikeInKey(lookalike) => lookalike.problem("key"),
            TextFault::LookalikeInValue(lookalike) => lookalike.problem("value"),
        }
    }

    pub(crate) fn remedy(&self) -> &'static str {
        match &self.cause {
            TextFault::RepeatedKey { .. } => "Write the key once, with all that it should hold",
            TextFault::MissingSeparator { .. } => "Put a line of --- between the two objects",
            TextFault::LookalikeInKey(lookalike) | TextFault::LookalikeInValue(lookalike) => lookalike.remedy(),
        }
    }

    /// Both, for an error or a note.
    pub(crate) fn message(&self) -> String {
        format!("{}. {}", self.problem(), self.remedy())
    }

    pub(crate) fn is_repeated_key(&self) -> bool {
        matches!(self.cause, TextFault::RepeatedKey { .. } | TextFault::MissingSeparator { .. })
    }
}

/// `members` are sorted by key, and then as written. `merged` has the offsets of those that `<<` brought in, which
/// are there to be replaced.
pub(super) fn repeated_keys(members: &[Member], merged: &BTreeSet<u32>, is_top_level: bool) -> Vec<TextWarning> {
    let mut repeats = Vec::new();
    for alike in members.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1) {
        let spans: Vec<_> = alike.iter().map(|it| it.1).filter(|span| !merged.contains(&span.offset)).collect();
        repeats.extend(spans.windows(2).map(|pair| (&*alike[0].0, pair[0], pair[1])));
    }
    let first_of = |wanted: &str| repeats.iter().find(|(key, ..)| *key == wanted).copied();
    let has_second_object = is_top_level && first_of("kind").is_some();
    // Each object repeats all the top keys. The one that starts it stands for the rest.
    let type_keys = ["apiVersion", "kind"].into_iter().filter_map(first_of);
    let start = type_keys.min_by_key(|(.., span)| span.offset).map(|(key, ..)| key).filter(|_| has_second_object);
    let warning = |(key, earlier, span): (&str, Span, Span)| {
        let key = bounded(shown_key(key));
        let cause = if start.is_some() {
            TextFault::MissingSeparator { key, earlier }
        } else {
            TextFault::RepeatedKey { key, earlier }
        };
        TextWarning { span, is_top_level, cause }
    };
    repeats.iter().copied().filter(|(key, ..)| start.is_none_or(|start| start == *key)).map(warning).collect()
}
