//! A JSON tree that borrows from the payload and lives in an arena, so that nothing in it is freed one by one.
//!
//! It takes any type in any place, so that a wrong type becomes a finding with a path.

use serde_json::Number;

use super::Arena;
use crate::syntax::compare;

/// Deeper than any field that the policy reads.
pub(super) const MAX_DEPTH: u8 = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Json<'a> {
    Null,
    Bool(bool),
    Number(&'a Number),
    String(&'a str),
    List(&'a [Json<'a>]),
    Map(&'a Entries<'a>),
}

/// The members of a map, in the order in which they were written.
pub(crate) type Entries<'a> = [(&'a str, Json<'a>)];

impl<'a> Json<'a> {
    /// A document that holds only `value`, at a JSON pointer. Any position in a list becomes its first.
    pub(crate) fn nested(pointer: &str, value: Self, arena: &'a Arena) -> Option<Self> {
        let steps = pointer.strip_prefix('/')?.rsplit('/');
        let wrap = |inner, step: &str| match step {
            _ if step == "-" || step.parse::<u32>().is_ok() => Self::List(arena.alloc([inner])),
            _ => Self::Map(arena.alloc([(&*arena.alloc_str(&step.replace("~1", "/").replace("~0", "~")), inner)])),
        };
        (steps.clone().count() <= MAX_DEPTH.into()).then(|| steps.fold(value, wrap))
    }

    /// Null unless this is a map that has the member.
    pub(crate) fn get(&self, name: &str) -> &'a Self {
        match self {
            Self::Map(members) => member(members, name),
            _ => &Self::Null,
        }
    }

    pub(crate) fn as_str(&self) -> Option<&'a str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }
}

/// As in Go, the last of a repeated name wins.
pub(crate) fn member<'m, 'a>(members: &'m Entries<'a>, name: &str) -> &'m Json<'a> {
    members.iter().rfind(|(key, _)| compare::same(key, name)).map_or(&Json::Null, |(_, value)| value)
}
