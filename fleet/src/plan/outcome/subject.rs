//! What a cause is about: an object, or a field of one.

use model::rollout::{Difference, ValueChange};

/// An object as a message names it.
#[derive(Clone, Debug, PartialEq)]
pub struct KindAndName {
    pub kind: String,
    pub name: String,
}

/// A field, and what becomes of its value.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldEdit {
    /// The end of the field's pointer: as much as tells it from the fields around it.
    pub pointer: String,
    pub change: ValueChange,
}

impl KindAndName {
    pub(in crate::plan) fn new(kind: &str, name: &str) -> Self {
        Self { kind: kind.to_owned(), name: name.to_owned() }
    }
}

impl From<&Difference> for FieldEdit {
    fn from(difference: &Difference) -> Self {
        let last_field = difference.field.rfind('/').map_or("", |slash| &difference.field[slash..]);
        let mut pointer = [last_field, &difference.inside].concat();
        // With no field, all that was compared differs as a whole, as when a template's `spec` is added.
        if pointer.is_empty() {
            pointer.push_str("/spec");
        }
        Self { pointer, change: difference.change.clone() }
    }
}
