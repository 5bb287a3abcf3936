//! A JSON tree that borrows from the payload and holds only the fields that the policy reads.
//!
//! It is built in one pass and takes any type in any place, so that a wrong type becomes a finding
//! with a path. What is left out is skipped without recursion, however deep it nests.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Number;

use super::keep::Keep;
use crate::syntax::compare;

/// Deeper than any field that the policy reads.
const MAX_DEPTH: u8 = 16;
/// Bounds memory. Cluster API allows a Cluster 4,000 pool entries.
const MAX_LIST_ITEMS: usize = 50_000;
/// Bounds memory where every field is kept.
const MAX_FIELDS: usize = 200_000;

#[derive(Clone, Debug)]
pub(crate) enum Json<'a> {
    Null,
    Bool(bool),
    Number(Number),
    String(Cow<'a, str>),
    List(Vec<Json<'a>>),
    Map(Vec<(Cow<'a, str>, Json<'a>)>),
}

/// The members of a map, in the order in which they were written.
pub(crate) type Entries<'a> = [(Cow<'a, str>, Json<'a>)];

/// Chooses what to keep of a member of the outermost map, given its name and the members before it.
pub(crate) type Choice = fn(&str, &Entries<'_>) -> Option<Keep>;

impl<'a> Json<'a> {
    pub(crate) fn read<D: Deserializer<'a>>(input: D, keep: Keep) -> Result<Self, D::Error> {
        Reader { keep, depth: 0, counts: &Counts::default(), choice: None }.deserialize(input)
    }

    pub(crate) fn read_choosing<D: Deserializer<'a>>(input: D, choice: Choice) -> Result<Self, D::Error> {
        Reader { keep: Keep::KnownFields, depth: 0, counts: &Counts::default(), choice: Some(choice) }
            .deserialize(input)
    }

    /// A document that holds only `value`, at a JSON pointer. Any position in a list becomes its first.
    pub(crate) fn nested(pointer: &str, value: Self) -> Option<Self> {
        let steps = pointer.strip_prefix('/')?.rsplit('/');
        let wrap = |inner, step: &str| match step {
            _ if step == "-" || step.parse::<u32>().is_ok() => Self::List(vec![inner]),
            _ => Self::Map(vec![(step.replace("~1", "/").replace("~0", "~").into(), inner)]),
        };
        (steps.clone().count() <= MAX_DEPTH.into()).then(|| steps.fold(value, wrap))
    }

    /// Null unless this is a map that has the member.
    pub(crate) fn get(&self, name: &str) -> &Self {
        match self {
            Self::Map(members) => member(members, name),
            _ => &Self::Null,
        }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }
}

/// As in Go, the last of a repeated name wins.
pub(crate) fn member<'m, 'a>(members: &'m Entries<'a>, name: &str) -> &'m Json<'a> {
    members
        .iter()
        .rfind(|(key, _)| key.len() == name.len() && compare::same(key, name))
        .map_or(&Json::Null, |(_, value)| value)
}

#[derive(Clone, Copy)]
struct Reader<'r> {
    keep: Keep,
    depth: u8,
    counts: &'r Counts,
    choice: Option<Choice>,
}

#[derive(Default)]
struct Counts {
    list_items: Cell<usize>,
    fields: Cell<usize>,
}

impl Reader<'_> {
    fn child(self, keep: Keep) -> Self {
        let keep = if self.depth < MAX_DEPTH { keep } else { Keep::Nothing };
        Self { keep, depth: self.depth + 1, choice: None, ..self }
    }
}

fn count<E: de::Error>(counter: &Cell<usize>, limit: usize, [holders, things]: [&str; 2]) -> Result<(), E> {
    counter.set(counter.get() + 1);
    if counter.get() > limit {
        Err(E::custom(format_args!("its {holders} hold more than {limit} {things}")))
    } else {
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Json<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json<'de>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Json<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json<'de>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json<'de>, E> {
        Ok(Json::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json<'de>, E> {
        Ok(Number::from_f64(value).map_or(Json::Null, Json::Number))
    }

    fn visit_borrowed_str<E>(self, value: &'de str) -> Result<Json<'de>, E> {
        Ok(Json::String(value.into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Json<'de>, E> {
        Ok(Json::String(value.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Json<'de>, A::Error> {
        let mut items = Vec::new();
        if let Keep::Nothing = self.keep {
            IgnoredAny.visit_seq(list)?;
            return Ok(Json::List(items));
        }
        while let Some(item) = list.next_element_seed(self.child(self.keep.of_items()))? {
            count(&self.counts.list_items, MAX_LIST_ITEMS, ["lists", "items"])?;
            items.push(item);
        }
        Ok(Json::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Json<'de>, A::Error> {
        let mut members = Vec::new();
        while let Some(Name(name)) = map.next_key()? {
            let inside = match self.choice {
                Some(choose) => choose(&name, &members),
                None => self.keep.of_member(&name),
            };
            if let Keep::Everything = self.keep {
                count(&self.counts.fields, MAX_FIELDS, ["objects", "fields"])?;
            }
            match inside {
                Some(keep) => members.push((name, map.next_value_seed(self.child(keep))?)),
                None => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(Json::Map(members))
    }
}

/// A member's name, borrowed unless it holds an escape.
#[derive(serde::Deserialize)]
#[serde(transparent)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);
