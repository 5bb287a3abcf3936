//! One field that differs, and the words for it.

use serde_json::Value;

use super::harmless::is_harmless;
use super::placeholders::{PLACEHOLDER, could_be_equal};
use crate::text::Quoted;

/// A longer value would not fit in a sentence.
const LONGEST_QUOTED: usize = 64;

#[derive(Clone, Debug)]
pub struct Difference {
    /// A JSON pointer from `spec`.
    pub field: &'static str,
    /// The rest of the pointer, where the user's keys begin.
    pub inside: String,
    /// The end of a sentence that starts with the field, as in `changes from "a" to "b"`. It has the values only
    /// if the field is a harmless one.
    pub words: String,
    /// Whether one short value takes the place of another, which no conversion between API versions does.
    pub is_plain_edit: bool,
    /// Why it may replace nothing after all.
    pub doubt: Option<&'static str>,
}

impl Difference {
    pub fn new(field: &'static str, old: &Value, new: &Value) -> Self {
        Self::below(field, "", old, new)
    }

    pub(super) fn below(field: &'static str, inside: &str, old: &Value, new: &Value) -> Self {
        Self {
            field,
            inside: inside.to_owned(),
            words: describe(&[field, inside].concat(), old, new),
            is_plain_edit: is_short(old) && is_short(new),
            doubt: could_be_equal(old, new).then_some(PLACEHOLDER),
        }
    }

    /// A doubt that it has already is the nearer one.
    pub fn doubted(self, doubt: Option<&'static str>) -> Self {
        Self { doubt: self.doubt.or(doubt), ..self }
    }

    pub fn pointer(&self) -> String {
        [self.field, &self.inside].concat()
    }
}

/// Null where there is nothing. The pointer holds no escapes and no list positions.
pub fn at<'v>(value: &'v Value, pointer: &str) -> &'v Value {
    pointer.split('/').skip(1).fold(value, |value, name| &value[name])
}

/// A field that API versions spell in several ways, the newest first.
pub fn first_set<'v>(value: &'v Value, pointers: &[&'static str]) -> (&'static str, &'v Value) {
    let mut candidates = pointers.iter().map(|pointer| (*pointer, at(value, pointer)));
    candidates.find(|(_, found)| !found.is_null()).unwrap_or((pointers[0], &Value::Null))
}

/// The words for a change to the field at `pointer`, which decides whether they have its values.
pub fn describe(pointer: &str, old: &Value, new: &Value) -> String {
    match (old, new, shown(pointer, old), shown(pointer, new)) {
        (.., Some(old), Some(new)) => format!("changes from {old} to {new}"),
        (Value::Null, _, _, Some(new)) => format!("is set to {new}"),
        (Value::Null, ..) => "is added".to_owned(),
        (_, Value::Null, ..) => "is removed".to_owned(),
        _ => "changes".to_owned(),
    }
}

fn shown(pointer: &str, value: &Value) -> Option<String> {
    let text = value.as_str();
    (is_short(value) && is_harmless(pointer, text.unwrap_or_default()))
        .then(|| text.map_or_else(|| value.to_string(), |text| Quoted(text).to_string()))
}

fn is_short(value: &Value) -> bool {
    match value {
        Value::String(text) => text.len() <= LONGEST_QUOTED && !text.contains('\n'),
        Value::Bool(_) | Value::Number(_) => true,
        _ => false,
    }
}

pub fn doubt_all(differences: &mut [Difference], doubt: Option<&'static str>) {
    differences.iter_mut().for_each(|it| it.doubt = it.doubt.or(doubt));
}
