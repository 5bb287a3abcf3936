//! A cursor over a document that knows its path, and notes each field of the wrong type.

use super::json::{Entries, Json, member};
use super::keep::Keep;
use super::path::Path;
use super::wrong_type::{Expected, WrongType, WrongTypes};

/// A field that is absent, null or of the wrong type reads as empty.
#[derive(Clone, Copy)]
pub struct Field<'a, 'w> {
    pub path: Path<'a>,
    json: &'a Json<'a>,
    /// What the reader has kept of it.
    keep: Keep,
    wrong_types: &'w WrongTypes<'a>,
}

impl<'a, 'w> Field<'a, 'w> {
    pub fn root(path: Path<'a>, json: &'a Json<'a>, keep: Keep, wrong_types: &'w WrongTypes<'a>) -> Self {
        Self { path, json, keep, wrong_types }
    }

    pub fn json(&self) -> Option<&'a Json<'a>> {
        self.is_set().then_some(self.json)
    }

    pub fn is_set(&self) -> bool {
        !matches!(self.json, Json::Null)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.json, Json::List(_))
    }

    pub fn get(&self, name: &'static str) -> Self {
        Self { keep: self.keep.checked_for(name), ..self.child(self.path.field(name), member(self.members(), name)) }
    }

    /// As `get(name).string()`. It makes a path only for a wrong type, and most fields are read this way.
    pub fn text(&self, name: &'static str) -> Option<&'a str> {
        self.keep.checked_for(name);
        match member(self.members(), name) {
            Json::Null => None,
            Json::String(text) => Some(text),
            _ => self.get(name).string(),
        }
    }

    pub fn at(&self, names: &[&'static str]) -> Self {
        names.iter().fold(*self, |field, name| field.get(name))
    }

    /// The members of a map whose keys are the user's.
    pub fn entries(&self) -> impl Iterator<Item = (&'a str, Self)> + use<'a, 'w> {
        self.keep.check_every_key();
        let map = *self;
        self.members().iter().map(move |(key, value)| (*key, map.child(map.path.key(key), value)))
    }

    /// The entries of a map of strings. As in Go, a null is an empty string; a value of another type is `None`.
    pub fn strings(&self) -> impl ExactSizeIterator<Item = (&'a str, Option<&'a str>)> {
        self.keep.check_every_key();
        self.members().iter().map(|(key, value)| match value {
            Json::Null => (*key, Some("")),
            // The usual case, which needs no path.
            Json::String(text) => (*key, Some(*text)),
            _ => (*key, self.child(self.path.key(key), value).string()),
        })
    }

    pub fn items(&self) -> impl Iterator<Item = Self> + use<'a, 'w> {
        self.items_named_by(None)
    }

    pub fn strings_in_list(&self) -> impl Iterator<Item = (Path<'a>, &'a str)> + use<'a, 'w> {
        self.items().filter_map(|item| item.string().map(|text| (item.path, text)))
    }

    /// The items of a list, each known by its own `name_field` and not by its position.
    pub fn named_items(&self, name_field: &'static str) -> impl Iterator<Item = Self> + use<'a, 'w> {
        self.items_named_by(Some(name_field))
    }

    fn items_named_by(&self, name_field: Option<&'static str>) -> impl Iterator<Item = Self> + use<'a, 'w> {
        let items = match self.json {
            Json::List(items) => *items,
            _ => self.mismatch(Expected::List).unwrap_or_default(),
        };
        let list = Self { keep: self.keep.of_items(), ..*self };
        name_field.inspect(|name| _ = list.keep.checked_for(name));
        items.iter().enumerate().map(move |(index, item)| {
            let name = name_field.and_then(|name_field| item.key(name_field).as_str());
            list.child(list.path.item(index, name), item)
        })
    }

    pub fn map(&self) -> Option<&'a Json<'a>> {
        match self.json {
            Json::Map(_) => Some(self.json),
            _ => self.mismatch(Expected::Map),
        }
    }

    pub fn string(&self) -> Option<&'a str> {
        match self.json {
            Json::String(text) => Some(text),
            _ => self.mismatch(Expected::String),
        }
    }

    pub fn is_true(&self) -> bool {
        match self.json {
            Json::Bool(value) => *value,
            _ => self.mismatch(Expected::Boolean).unwrap_or_default(),
        }
    }

    pub fn int32(&self) -> Option<i32> {
        // Kubernetes takes 3.0 for 3.
        let whole = |number: f64| (f64::from(number as i32) == number).then_some(number as i32);
        let value = match self.json {
            Json::Number(number) => number.as_f64().and_then(whole),
            _ => None,
        };
        value.or_else(|| self.mismatch(Expected::Integer))
    }

    #[inline]
    fn members(&self) -> &'a Entries<'a> {
        match self.json {
            Json::Map(members) => members,
            _ => self.mismatch(Expected::Map).unwrap_or_default(),
        }
    }

    fn child(&self, path: Path<'a>, json: &'a Json<'a>) -> Self {
        Self { path, json, ..*self }
    }

    fn mismatch<T>(&self, expected: Expected) -> Option<T> {
        self.note_wrong_type(expected, self.json()?);
        None
    }

    #[cold]
    fn note_wrong_type(&self, expected: Expected, found: &'a Json<'a>) {
        self.wrong_types.note(WrongType { path: self.path, expected, found });
    }
}
