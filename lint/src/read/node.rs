//! A JSON value that remembers where each of its parts was written.

use std::collections::BTreeMap;

use model::document::Step;
use model::document::pointer::{join, steps};
use model::rollout::{is_harmless, shown_key};
use model::syntax::placeholder::without_defaults;
use serde::ser::{Serialize, Serializer};
use serde_json::Value;

use super::source::{Span, bounded};

#[derive(Clone)]
pub(crate) enum Node {
    Scalar(Value),
    List(Vec<(Span, Node)>),
    /// Sorted by key.
    Map(Vec<Member>),
}

/// The span is that of the key.
pub(crate) type Member = (String, Span, Node);

impl Node {
    pub(crate) const NULL: Self = Self::Scalar(Value::Null);

    /// `members` are sorted by key, and then as written. As in kubectl, the last of a repeated key wins.
    pub(super) fn map(mut members: Vec<Member>) -> Self {
        members.dedup_by(|later, kept| {
            let is_repeat = later.0 == kept.0;
            if is_repeat {
                std::mem::swap(later, kept);
            }
            is_repeat
        });
        members.shrink_to_fit();
        Self::Map(members)
    }

    /// A member of a map or an item of a list.
    pub(crate) fn child(&self, step: &str) -> Option<(Span, &Self)> {
        match self {
            Self::Map(members) => {
                let (_, span, node) = &members[position(members, step).ok()?];
                Some((*span, node))
            }
            Self::List(items) => items.get(step.parse::<usize>().ok()?).map(|(span, node)| (*span, node)),
            Self::Scalar(_) => None,
        }
    }

    pub(crate) fn at(&self, names: &[&str]) -> Option<&Self> {
        names.iter().try_fold(self, |node, name| Some(node.child(name)?.1))
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self, Self::Scalar(Value::Null))
    }

    /// Empty if there is no string there.
    pub(crate) fn text_at(&self, names: &[&str]) -> &str {
        self.at(names).and_then(Self::as_str).unwrap_or_default()
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match self {
            Self::Scalar(value) => value.as_str(),
            _ => None,
        }
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = &Self> {
        let items = if let Self::List(items) = self { items.as_slice() } else { &[] };
        items.iter().map(|(_, node)| node)
    }

    pub(crate) fn members(&self) -> &[Member] {
        if let Self::Map(members) = self { members } else { &[] }
    }

    /// Follows a JSON pointer as far as it leads.
    pub(crate) fn nearest(&self, pointer: &str) -> (Option<Span>, &Self) {
        let mut reached = (None, self);
        for step in steps(pointer) {
            let Some((span, node)) = reached.1.child(&step) else { break };
            reached = (Some(span), node);
        }
        reached
    }

    /// A JSON pointer as findings write it: an item of a list goes by its name if that may be shown, and a user's
    /// key is in brackets.
    pub(crate) fn path_of(&self, pointer: &str) -> String {
        let (mut path, mut followed, mut parent) = (String::new(), String::new(), Some(self));
        let mut parent_name = String::new();
        for step in steps(pointer) {
            followed = join(&followed, &step);
            let node = parent.and_then(|it| it.at(&[&step]));
            match parent {
                Some(Self::List(_)) => {
                    let name = node.and_then(|item| item.harmless_name(&followed));
                    Step::Key(bounded(name.unwrap_or(&step))).append_to(&mut path);
                }
                _ => member_step(&step, &parent_name).append_to(&mut path),
            }
            (parent, parent_name) = (node, step);
        }
        path
    }

    /// The name of the list item that is at `pointer`, if it has one that may be shown.
    fn harmless_name(&self, pointer: &str) -> Option<&str> {
        ["name", "class"].into_iter().find_map(|key| {
            Some(self.text_at(&[key])).filter(|name| !name.is_empty() && is_harmless(&join(pointer, key), name))
        })
    }

    /// The path, as findings write it, of what is written at this offset or last before it.
    pub(crate) fn path_to(&self, offset: u32) -> String {
        let (mut path, mut node, mut name) = (String::new(), self, "");
        loop {
            match node {
                Self::Scalar(_) => return path,
                Self::List(items) => {
                    let Some(at) = items.iter().rposition(|(span, _)| span.offset <= offset) else { return path };
                    Step::Key(at).append_to(&mut path);
                    (node, name) = (&items[at].1, "");
                }
                Self::Map(members) => {
                    let before = members.iter().filter(|(_, span, _)| span.offset <= offset);
                    let Some((key, span, child)) = before.max_by_key(|(_, span, _)| span.offset) else { return path };
                    member_step(key, name).append_to(&mut path);
                    if span.offset == offset {
                        return path;
                    }
                    (node, name) = (child, key);
                }
            }
        }
    }

    /// As Helm's values are merged: maps key by key, and anything else replaces what was there.
    pub(crate) fn merge(self, later: Self) -> Self {
        match (self, later) {
            (Self::Map(members), Self::Map(added)) => {
                let mut by_key: BTreeMap<_, _> = members.into_iter().map(|(key, span, it)| (key, (span, it))).collect();
                for (key, span, node) in added {
                    let earlier = by_key.remove(&key).map_or(Self::NULL, |(_, earlier)| earlier);
                    by_key.insert(key, (span, earlier.merge(node)));
                }
                Self::Map(by_key.into_iter().map(|(key, (span, node))| (key, span, node)).collect())
            }
            (_, later) => later,
        }
    }

    pub(crate) fn remove(&mut self, names: &[impl AsRef<str>]) -> Option<Self> {
        let (Self::Map(members), [name, rest @ ..]) = (self, names) else { return None };
        let at = position(members, name.as_ref()).ok()?;
        if rest.is_empty() { Some(members.remove(at).2) } else { members[at].2.remove(rest) }
    }

    /// Makes maps on the way where there are none. What is new counts as written at `span`.
    pub(crate) fn set(&mut self, names: &[impl AsRef<str>], value: Value, span: Span) {
        let [name, rest @ ..] = names else { return *self = Self::Scalar(value) };
        let mut members = if let Self::Map(members) = self { std::mem::take(members) } else { Vec::new() };
        let at = position(&members, name.as_ref()).unwrap_or_else(|at| {
            members.insert(at, (name.as_ref().to_owned(), span, Self::NULL));
            at
        });
        members[at].2.set(rest, value, span);
        *self = Self::Map(members);
    }

    /// Makes every part count as written at `span`.
    pub(super) fn move_to(&mut self, span: Span) {
        let move_part = |(place, node): (&mut Span, &mut Self)| {
            *place = span;
            node.move_to(span);
        };
        match self {
            Self::Scalar(_) => {}
            Self::List(items) => items.iter_mut().map(|(place, node)| (place, node)).for_each(move_part),
            Self::Map(members) => members.iter_mut().map(|(_, place, node)| (place, node)).for_each(move_part),
        }
    }

    pub(crate) fn to_json(&self) -> Value {
        serde_json::to_value(self).expect("every key is a string")
    }
}

fn member_step(name: &str, parent: &str) -> Step<String> {
    Step::of_member(name, parent, bounded(shown_key(name)))
}

fn position(members: &[Member], name: &str) -> Result<usize, usize> {
    members.binary_search_by_key(&name, |(key, ..)| key)
}

/// The form that the rules see.
impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Scalar(Value::String(text)) => without_defaults(text).serialize(serializer),
            Self::Scalar(value) => value.serialize(serializer),
            Self::List(_) => serializer.collect_seq(self.items()),
            Self::Map(members) => {
                serializer.collect_map(members.iter().map(|(key, _, node)| (without_defaults(key), node)))
            }
        }
    }
}

/// Serialises with whole placeholders, and with keys in the order of the text.
pub(crate) struct AsWritten<'n>(pub &'n Node);

impl Serialize for AsWritten<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Node::Scalar(value) => value.serialize(serializer),
            Node::List(items) => serializer.collect_seq(items.iter().map(|(_, node)| AsWritten(node))),
            Node::Map(members) => {
                let mut members: Vec<_> = members.iter().collect();
                members.sort_by_key(|(_, span, _)| span.offset);
                serializer.collect_map(members.into_iter().map(|(key, _, node)| (key, AsWritten(node))))
            }
        }
    }
}
