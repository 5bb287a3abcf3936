//! One field that differs, and the words for it.

use serde_json::Value;

use super::placeholders::{PLACEHOLDER, could_be_equal};
use crate::text::Quoted;

/// A longer value is a script or a file, which may hold secrets and would not fit.
const LONGEST_QUOTED: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Difference {
    /// A JSON pointer from `spec`.
    pub field: &'static str,
    /// The rest of the pointer, where the user's keys begin.
    pub inside: String,
    /// The end of a sentence that starts with the field, as in `changes from "a" to "b"`.
    pub words: String,
    /// Why it may replace nothing after all.
    pub doubt: Option<&'static str>,
}

impl Difference {
    pub(crate) fn new(field: &'static str, old: &Value, new: &Value) -> Self {
        let is_unsure = could_be_equal(old, new);
        Self { field, inside: String::new(), words: describe(old, new), doubt: is_unsure.then_some(PLACEHOLDER) }
    }

    /// A doubt that it has already is the nearer one.
    pub(crate) fn doubted(self, doubt: Option<&'static str>) -> Self {
        Self { doubt: self.doubt.or(doubt), ..self }
    }

    pub(crate) fn pointer(&self) -> String {
        [self.field, &self.inside].concat()
    }
}

/// Null where there is nothing. The pointer holds no escapes and no list positions.
pub(crate) fn at<'v>(value: &'v Value, pointer: &str) -> &'v Value {
    pointer.split('/').skip(1).fold(value, |value, name| &value[name])
}

/// A field that API versions spell in several ways, the newest first.
pub(crate) fn first_set<'v>(value: &'v Value, pointers: &[&'static str]) -> (&'static str, &'v Value) {
    let mut candidates = pointers.iter().map(|pointer| (*pointer, at(value, pointer)));
    candidates.find(|(_, found)| !found.is_null()).unwrap_or((pointers[0], &Value::Null))
}

pub(crate) fn describe(old: &Value, new: &Value) -> String {
    match (old, new, short(old), short(new)) {
        (.., Some(old), Some(new)) => format!("changes from {old} to {new}"),
        (Value::Null, _, _, Some(new)) => format!("is set to {new}"),
        (Value::Null, ..) => "is added".to_owned(),
        (_, Value::Null, ..) => "is removed".to_owned(),
        _ => "changes".to_owned(),
    }
}

fn short(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => (text.len() <= LONGEST_QUOTED && !text.contains('\n')).then(|| Quoted(text).to_string()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}

pub(crate) fn doubt_all(differences: &mut [Difference], doubt: Option<&'static str>) {
    differences.iter_mut().for_each(|it| it.doubt = it.doubt.or(doubt));
}
