//! Builds a [`Json`] tree in one pass, with only the fields that the policy reads.
//!
//! What is left out is skipped without recursion, however deep it nests.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Number;

use super::json::{Entries, Json, MAX_DEPTH};
use super::keep::Keep;
use super::{Arena, ArenaVec};

/// Bounds memory. Cluster API allows a Cluster 4,000 pool entries.
const MAX_LIST_ITEMS: usize = 50_000;
/// Bounds memory where every field is kept.
const MAX_FIELDS: usize = 200_000;

/// Chooses what to keep of a member of the outermost map, given its name and the members before it.
pub(super) type Choice = fn(&str, &Entries<'_>) -> Option<Keep>;

impl<'a> Json<'a> {
    pub fn read<D: Deserializer<'a>>(input: D, keep: Keep, arena: &'a Arena) -> Result<Self, D::Error> {
        ValueSeed { tree: &mut TreeBuilder::new(arena, None), keep }.deserialize(input)
    }

    /// An object and its stored self, which share the bounds on size as they do in a request.
    pub fn read_with_old<D: Deserializer<'a>>(
        object: D,
        old: Option<D>,
        keep: Keep,
        arena: &'a Arena,
    ) -> Result<(Self, Option<Self>), D::Error> {
        let mut tree = TreeBuilder::new(arena, None);
        let mut read = |input| ValueSeed { tree: &mut tree, keep }.deserialize(input);
        Ok((read(object)?, old.map(read).transpose()?))
    }

    pub fn read_choosing<D: Deserializer<'a>>(input: D, choice: Choice, arena: &'a Arena) -> Result<Self, D::Error> {
        ValueSeed { tree: &mut TreeBuilder::new(arena, Some(choice)), keep: Keep::KnownFields }.deserialize(input)
    }
}

/// A tree that is being built.
struct TreeBuilder<'a> {
    arena: &'a Arena,
    choice: Option<Choice>,
    depth: u8,
    /// The members of the maps that are still open, innermost last. A map moves to the arena once its size is known.
    open_members: Vec<(&'a str, Json<'a>)>,
    list_items: usize,
    fields: usize,
}

impl<'a> TreeBuilder<'a> {
    fn new(arena: &'a Arena, choice: Option<Choice>) -> Self {
        Self { arena, choice, depth: 0, open_members: Vec::with_capacity(32), list_items: 0, fields: 0 }
    }

    /// Enters a list or a map, and says what to keep of it.
    fn open(&mut self, keep: Keep) -> Keep {
        self.depth += 1;
        if self.depth <= MAX_DEPTH + 1 { keep } else { Keep::Nothing }
    }
}

/// Reads one value of a tree.
struct ValueSeed<'t, 'a> {
    tree: &'t mut TreeBuilder<'a>,
    keep: Keep,
}

fn count<E: de::Error>(counter: &mut usize, limit: usize, holders: &str, things: &str) -> Result<(), E> {
    *counter += 1;
    if *counter > limit {
        Err(E::custom(format_args!("its {holders} hold more than {limit} {things}")))
    } else {
        Ok(())
    }
}

impl<'a> DeserializeSeed<'a> for ValueSeed<'_, 'a> {
    type Value = Json<'a>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Json<'a>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for ValueSeed<'_, 'a> {
    type Value = Json<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json<'a>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json<'a>, E> {
        Ok(Json::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json<'a>, E> {
        Ok(Json::Number(self.tree.arena.alloc(value.into())))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json<'a>, E> {
        Ok(Json::Number(self.tree.arena.alloc(value.into())))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json<'a>, E> {
        Ok(Number::from_f64(value).map_or(Json::Null, |number| Json::Number(self.tree.arena.alloc(number))))
    }

    fn visit_borrowed_str<E>(self, value: &'a str) -> Result<Json<'a>, E> {
        Ok(Json::String(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Json<'a>, E> {
        Ok(Json::String(self.tree.arena.alloc_str(value)))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Json<'a>, A::Error> {
        let (keep, tree) = (self.tree.open(self.keep), self.tree);
        let mut items = ArenaVec::new_in(tree.arena);
        if let Keep::Nothing = keep {
            IgnoredAny.visit_seq(list)?;
        } else {
            while let Some(item) = list.next_element_seed(ValueSeed { tree, keep: keep.of_items() })? {
                count(&mut tree.list_items, MAX_LIST_ITEMS, "lists", "items")?;
                items.push(item);
            }
        }
        tree.depth -= 1;
        Ok(Json::List(items.into_bump_slice()))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Json<'a>, A::Error> {
        let (keep, tree) = (self.tree.open(self.keep), self.tree);
        let (first, choice) = (tree.open_members.len(), tree.choice.take());
        while let Some(name) = map.next_key_seed(NameSeed(tree.arena))? {
            if let Keep::Everything = keep {
                count(&mut tree.fields, MAX_FIELDS, "objects", "fields")?;
            }
            let Some(inside) = choice.map_or_else(|| keep.of_member(name), |choose| choose(name, &tree.open_members))
            else {
                map.next_value::<IgnoredAny>()?;
                continue;
            };
            let value = map.next_value_seed(ValueSeed { tree, keep: inside })?;
            tree.open_members.push((name, value));
        }
        tree.depth -= 1;
        let members = tree.arena.alloc_slice_copy(&tree.open_members[first..]);
        tree.open_members.truncate(first);
        Ok(Json::Map(members))
    }
}

/// Reads a member's name, which is borrowed unless it holds an escape.
struct NameSeed<'a>(&'a Arena);

impl<'a> DeserializeSeed<'a> for NameSeed<'a> {
    type Value = &'a str;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<&'a str, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'a> Visitor<'a> for NameSeed<'a> {
    type Value = &'a str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_borrowed_str<E>(self, name: &'a str) -> Result<&'a str, E> {
        Ok(name)
    }

    fn visit_str<E>(self, name: &str) -> Result<&'a str, E> {
        Ok(self.0.alloc_str(name))
    }
}
