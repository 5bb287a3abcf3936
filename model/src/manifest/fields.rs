//! Reads fields of a JSON value. Whatever is absent, or has another type, reads as null or as empty.

use serde_json::Value;

use crate::Change;
use crate::document::is_same;

/// A part of an object, with the way to it.
#[derive(Clone)]
pub struct Located<'v> {
    pub value: &'v Value,
    /// A JSON pointer from the object's root. For a null, it says where the value would go.
    pub pointer: String,
}

/// A field that API versions spell in several ways, as one object spells it.
#[derive(Clone, Copy)]
pub struct Spelled<'v> {
    /// A JSON pointer from the value that was searched.
    pub field: &'static str,
    pub value: &'v Value,
}

/// The value at a pointer that holds no escapes and no list positions.
pub fn at<'v>(value: &'v Value, pointer: &str) -> &'v Value {
    pointer.split('/').skip(1).fold(value, |value, name| &value[name])
}

/// The first of the spellings that is set. The newest comes first, and stands for a field that is absent.
pub fn first_set<'v>(value: &'v Value, spellings: &[&'static str]) -> Spelled<'v> {
    let mut candidates = spellings.iter().map(|field| Spelled { field, value: at(value, field) });
    candidates.find(|it| !it.value.is_null()).unwrap_or(Spelled { field: spellings[0], value: &Value::Null })
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A number of machines. Kubernetes takes 3.0 for 3.
pub fn as_count(value: &Value) -> Option<i32> {
    let number = value.as_f64()?;
    let count = number as i32;
    (count >= 0 && f64::from(count) == number).then_some(count)
}

impl<'v> Located<'v> {
    pub(super) fn in_object(object: &'v Value, pointer: &str) -> Self {
        Self { value: at(object, pointer), pointer: pointer.to_owned() }
    }

    /// The pointer from the object's root, for one from this value.
    pub fn pointer_to(&self, field: &str) -> String {
        [&self.pointer, field].concat()
    }

    pub(super) fn at(&self, field: &str) -> Self {
        Self { value: at(self.value, field), pointer: self.pointer_to(field) }
    }

    pub(super) fn first_set(&self, spellings: &[&'static str]) -> Self {
        self.at(first_set(self.value, spellings).field)
    }

    pub(super) fn items(self) -> impl Iterator<Item = Self> {
        let item = move |(position, value)| Self { value, pointer: format!("{}/{position}", self.pointer) };
        items(self.value).iter().enumerate().map(item)
    }

    /// The first item of a list that has this `name`.
    pub(super) fn item_named(&self, name: &str) -> Option<Self> {
        let position = items(self.value).iter().position(|item| item["name"] == name)?;
        Some(Self { value: &self.value[position], pointer: format!("{}/{position}", self.pointer) })
    }
}

impl Change<&Value> {
    /// The same field of both sides.
    pub fn at(self, pointer: &str) -> Self {
        self.map(|value| at(value, pointer))
    }

    /// Whether the API server takes the two for the same.
    pub fn is_same(self) -> bool {
        is_same(self.before, self.after)
    }
}
