//! YAML and JSON, read as kubectl reads them, into a tree that remembers where each part was.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{Serialize, Serializer};
use serde_json::Value;
use serde_saphyr::options::{DuplicateKeyPolicy, NonFiniteFloatPolicy};
use serde_saphyr::{Spanned, UserMessageFormatter, budget, options};

use crate::placeholder;
use crate::report::InputError;
use crate::source::{MAX_FILE_BYTES, Source, Span};

/// The schemas in CustomResourceDefinitions nest about half as deep.
const MAX_DEPTH: usize = 96;
/// Counted after aliases are expanded, which is what stops an alias bomb.
const MAX_NODES: usize = 3_000_000;

pub(crate) enum Node {
    Scalar(Value),
    List(Vec<(Span, Node)>),
    /// Sorted by key. The span is that of the key.
    Map(Vec<(String, Span, Node)>),
}

/// The documents that are not empty.
pub(crate) fn parse(source: &Source) -> Result<Vec<(Span, Node)>, InputError> {
    if source.text.len() > MAX_FILE_BYTES {
        return Err(InputError::in_file(
            &source.name,
            format!("is larger than {} MiB; split it", MAX_FILE_BYTES >> 20),
        ));
    }
    let options = options! {
        budget: budget! {
            max_depth: MAX_DEPTH,
            max_nodes: MAX_NODES,
            max_events: 2 * MAX_NODES,
            max_documents: MAX_NODES,
            max_anchors: MAX_NODES,
            max_aliases: MAX_NODES,
            max_merge_keys: MAX_NODES,
            enforce_alias_anchor_ratio: false,
        },
        duplicate_keys: DuplicateKeyPolicy::PassThrough,
        legacy_octal_numbers: true,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        with_snippet: false,
    };
    match serde_saphyr::from_multiple_with_options(&placeholder::mask(&source.text), options) {
        Ok(documents) => Ok(documents.into_iter().map(located).collect()),
        Err(error) => Err(describe(&error, source)),
    }
}

fn describe(error: &serde_saphyr::Error, source: &Source) -> InputError {
    let place = source.place(error.location().map(Span::from).unwrap_or_default());
    let hint = if source.text.contains('\u{a0}') {
        "; the file holds a no-break space, which YAML does not take for a space"
    } else if place.excerpt.as_ref().is_some_and(|line| line.text.contains("{{")) {
        "; if this is a Helm template, check the output of `helm template`"
    } else {
        ""
    };
    InputError { place, message: error.render_with_formatter(&UserMessageFormatter) + hint }
}

fn located<T>(spanned: Spanned<T>) -> (Span, T) {
    (spanned.referenced.into(), spanned.value)
}

impl Node {
    /// A member of a map or an item of a list.
    fn child(&self, step: &str) -> Option<(Span, &Self)> {
        match self {
            Self::Map(members) => {
                let (_, span, node) = &members[members.binary_search_by_key(&step, |(key, ..)| key).ok()?];
                Some((*span, node))
            }
            Self::List(items) => items.get(step.parse::<usize>().ok()?).map(|(span, node)| (*span, node)),
            Self::Scalar(_) => None,
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Self> {
        self.child(name).map(|(_, node)| node)
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match self {
            Self::Scalar(value) => value.as_str(),
            _ => None,
        }
    }

    /// Follows a JSON pointer as far as it leads.
    pub(crate) fn nearest(&self, pointer: &str) -> (Option<Span>, &Self) {
        let mut reached = (None, self);
        for step in pointer.split('/').skip(1) {
            let Some((span, node)) = reached.1.child(&step.replace("~1", "/").replace("~0", "~")) else { break };
            reached = (Some(span), node);
        }
        reached
    }

    pub(crate) fn get_mut(&mut self, name: &str) -> Option<&mut Self> {
        let Self::Map(members) = self else { return None };
        members.iter_mut().find(|(key, ..)| key == name).map(|(_, _, node)| node)
    }

    pub(crate) fn to_json(&self) -> Value {
        serde_json::to_value(self).expect("every key is a string")
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Scalar(value) => value.serialize(serializer),
            Self::List(items) => serializer.collect_seq(items.iter().map(|(_, node)| node)),
            Self::Map(members) => serializer.collect_map(members.iter().map(|(key, _, node)| (key, node))),
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

macro_rules! visit_scalars {
    ($($method:ident($type:ty as $held:ty)),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Node, E> {
            Ok(Node::Scalar((value as $held).into()))
        }
    )*};
}

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    visit_scalars!(visit_bool(bool as bool), visit_i64(i64 as i64), visit_u64(u64 as u64), visit_f64(f64 as f64));
    visit_scalars!(visit_i128(i128 as f64), visit_u128(u128 as f64));

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Value::Null))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        Ok(Node::Scalar(placeholder::unmask(text).into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(located(item));
        }
        items.shrink_to_fit();
        Ok(Node::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let mut members = Vec::new();
        while let Some((key, node)) = map.next_entry::<Spanned<String>, _>()? {
            members.push((placeholder::unmask(&key.value).into_owned(), key.referenced.into(), node));
        }
        // As in kubectl, the last of a repeated key wins.
        members.reverse();
        members.sort_by(|(a, ..), (b, ..)| a.cmp(b));
        members.dedup_by(|(a, ..), (b, ..)| a == b);
        members.shrink_to_fit();
        Ok(Node::Map(members))
    }
}
