//! Places in an object.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Arena, Step, pointer};
use crate::text::{self, Escaped};

const KEY_LENGTH: usize = 120;
/// No valid name is longer. Bounding it keeps a huge name from being hashed once per finding.
const NAME_LENGTH: usize = 256;
const SHORT_KEY_LENGTH: usize = 33;

/// A path shares its parent's segments, so that every field can carry one.
#[derive(Clone, Copy)]
pub struct Path<'a> {
    /// Where its segments live, and those of the paths below it.
    pub arena: &'a Arena,
    last: Option<&'a Link<'a>>,
}

struct Link<'a> {
    parent: Option<&'a Link<'a>>,
    segment: Segment<'a>,
}

enum Segment<'a> {
    /// Starts a path in another object than the request's.
    Object(&'a ObjectName<'a>),
    Field(&'static str),
    /// Ends a path whose value is written in a class, at the place given.
    InheritedFrom(Path<'a>),
    Key(&'a str),
    Item {
        index: usize,
        name: Option<&'a str>,
    },
}

/// An object that was looked up.
pub struct ObjectName<'a> {
    pub api_version: &'a str,
    pub kind: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
}

impl<'a> Path<'a> {
    pub fn root(arena: &'a Arena) -> Self {
        Self { arena, last: None }
    }

    pub fn in_object(name: ObjectName<'a>, arena: &'a Arena) -> Self {
        Self::root(arena).join(Segment::Object(arena.alloc(name)))
    }

    pub fn field(&self, name: &'static str) -> Self {
        self.join(Segment::Field(name))
    }

    pub fn key(&self, key: &'a str) -> Self {
        self.join(Segment::Key(key))
    }

    /// A key that a Cluster's pool entry takes from its class.
    pub fn inherited_key(&self, key: &'a str, class_map: &Self) -> Self {
        self.key(key).join(Segment::InheritedFrom(class_map.key(key)))
    }

    /// The field `name` next to this one, whose value a pool entry takes from `source` in its class.
    pub fn beside(&self, name: &'static str, source: &Self) -> Self {
        self.parent().field(name).join(Segment::InheritedFrom(*source))
    }

    pub fn parent(&self) -> Self {
        Self { last: self.last.and_then(|last| last.parent), ..*self }
    }

    /// The name of the list item that this leads to.
    pub fn item_name(&self) -> Option<&'a str> {
        match self.last?.segment {
            Segment::Item { name, .. } => name,
            _ => None,
        }
    }

    pub fn is_inherited(&self) -> bool {
        self.inherited_from().is_some()
    }

    fn inherited_from(&self) -> Option<&Self> {
        match self.last_to_first().next()? {
            Segment::InheritedFrom(source) => Some(source),
            _ => None,
        }
    }

    /// The object that the value is written in and its pointer there, unless that is the request's own object.
    pub fn source(&self) -> Option<(&'a ObjectName<'a>, String)> {
        let path = self.inherited_from().unwrap_or(self);
        match path.last_to_first().last()? {
            Segment::Object(name) => Some((name, path.pointer())),
            _ => None,
        }
    }

    pub(super) fn item(&self, index: usize, name: Option<&'a str>) -> Self {
        self.join(Segment::Item { index, name })
    }

    #[inline]
    fn join(&self, segment: Segment<'a>) -> Self {
        Self { last: Some(self.arena.alloc(Link { parent: self.last, segment })), ..*self }
    }

    fn last_to_first(&self) -> impl Iterator<Item = &Segment<'a>> {
        std::iter::successors(self.last, |link| link.parent).map(|link| &link.segment)
    }

    fn segments(&self) -> impl Iterator<Item = &Segment<'a>> {
        let inside = self.last_to_first().filter(|segment| !matches!(segment, Segment::Object(_)));
        inside.collect::<Vec<_>>().into_iter().rev()
    }

    /// The path as an RFC 6901 JSON pointer.
    pub fn pointer(&self) -> String {
        let step = |segment: &Segment<'_>| match segment {
            Segment::Object(_) | Segment::InheritedFrom(_) => String::new(),
            Segment::Field(name) => format!("/{name}"),
            Segment::Key(key) => pointer::join("", key),
            Segment::Item { index, .. } => format!("/{index}"),
        };
        self.segments().map(step).collect()
    }
}

/// The alternate form, `{:#}`, shortens long keys for places with little room.
impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, segment) in self.segments().enumerate() {
            let step: Step<&dyn fmt::Display> = match segment {
                Segment::Object(_) => continue,
                Segment::InheritedFrom(_) => {
                    f.write_str(" (from its class)")?;
                    continue;
                }
                Segment::Field(name) => Step::Field(name),
                Segment::Key(key) if f.alternate() => {
                    Step::Key(&text::keep_end(&Escaped(key, KEY_LENGTH).to_string(), SHORT_KEY_LENGTH))
                }
                Segment::Key(name) | Segment::Item { name: Some(name), .. } => Step::Key(&Escaped(name, KEY_LENGTH)),
                Segment::Item { index, name: None } => Step::Key(index),
            };
            step.write(position == 0, f)?;
        }
        Ok(())
    }
}

/// A place stays the same when a list is reordered, so positions are left out.
impl Hash for Path<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for segment in self.last_to_first() {
            match segment {
                Segment::Object(_) | Segment::InheritedFrom(_) => {}
                Segment::Field(name) => name.hash(state),
                Segment::Key(key) => key.hash(state),
                Segment::Item { name, .. } => {
                    name.map(|name| &name[..name.floor_char_boundary(NAME_LENGTH)]).hash(state);
                }
            }
        }
    }
}
