//! A JSON tree that borrows from the payload and lives in an arena, so that nothing in it is freed one by one.
//!
//! It takes any type in any place, so that a wrong type becomes a finding with a path.

use serde_json::{Map, Number, Value};

use super::Arena;
use super::keep::Keep;

/// Deeper than any field that the policy reads.
pub(super) const MAX_DEPTH: u8 = 16;

#[derive(Clone, Copy, Debug)]
pub enum Json<'a> {
    Null,
    Bool(bool),
    Number(&'a Number),
    String(&'a str),
    List(&'a [Json<'a>]),
    Map(&'a Entries<'a>),
}

/// The members of a map, in the order in which they were written.
pub type Entries<'a> = [(&'a str, Json<'a>)];

impl<'a> Json<'a> {
    /// A document that holds only `value`, at a JSON pointer. Any position in a list becomes its first.
    pub fn nested(pointer: &str, value: Self, arena: &'a Arena) -> Option<Self> {
        let wrap = |inner, step: String| match step {
            _ if step == "-" || step.parse::<u32>().is_ok() => Self::List(arena.alloc([inner])),
            _ => Self::Map(arena.alloc([(&*arena.alloc_str(&step), inner)])),
        };
        let depth = super::pointer::steps(pointer).count();
        (1..=MAX_DEPTH.into()).contains(&depth).then(|| super::pointer::steps(pointer).rev().fold(value, wrap))
    }

    /// As [`key`](Self::key), for a field that is kept of every object.
    pub fn get(&self, name: &'static str) -> &'a Self {
        Keep::KnownFields.checked_for(name);
        self.key(name)
    }

    /// Null unless this is a map that has the member. The map must have been kept whole.
    pub fn key(&self, name: &str) -> &'a Self {
        match self {
            Self::Map(members) => member(members, name),
            _ => &Self::Null,
        }
    }

    pub fn to_value(self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => value.into(),
            Self::Number(number) => number.clone().into(),
            Self::String(text) => text.into(),
            Self::List(items) => items.iter().map(|item| item.to_value()).collect(),
            Self::Map(members) => {
                // Collecting would sort first, which adds much code to the module.
                let mut map = Map::new();
                map.extend(members.iter().map(|(key, value)| ((*key).to_owned(), value.to_value())));
                map.into()
            }
        }
    }

    /// Empty unless this is a list.
    pub fn items(&self) -> &'a [Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn as_str(&self) -> Option<&'a str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }
}

/// As in Go, the last of a repeated name wins.
pub fn member<'m, 'a>(members: &'m Entries<'a>, name: &str) -> &'m Json<'a> {
    members.iter().rfind(|(key, _)| *key == name).map_or(&Json::Null, |(_, value)| value)
}
