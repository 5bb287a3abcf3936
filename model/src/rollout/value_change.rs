//! What becomes of one field's value, with no more of that value than may be printed.

use std::fmt;

use serde_json::Value;

use super::harmless::is_harmless;
use crate::Change;
use crate::manifest::text;
use crate::text::Quoted;

/// A longer value would not fit in a sentence.
const LONGEST_QUOTED: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub enum ValueChange {
    FromTo(Change<HarmlessValue>),
    SetTo(HarmlessValue),
    Added,
    Removed,
    /// One of the two values may not be printed, or is too long.
    Changed,
    /// The harmless parts of the items that a list gains and loses, ready to print. One of the two may be empty.
    Items {
        gained: String,
        lost: String,
    },
    /// A NodePool's requirement for this label allows fewer values.
    AllowsFewer {
        key: String,
    },
    /// A NodePool's requirement for this label allows none of the values that it did.
    AllowsOnlyOthers {
        key: String,
    },
    /// A NodePool's requirement for this label changes, and cannot be read.
    ChangedFor {
        key: String,
    },
}

/// A short value of a harmless field. Only `new` makes one, so it never holds a secret.
#[derive(Clone, Debug, PartialEq)]
pub struct HarmlessValue(Value);

impl ValueChange {
    /// `pointer` leads to the field, and decides whether its values are kept.
    pub fn of(pointer: &str, values: Change<&Value>) -> Self {
        match values.map(|value| HarmlessValue::new(pointer, value)) {
            Change { before: Some(before), after: Some(after) } => Self::FromTo(Change { before, after }),
            Change { after: Some(after), .. } if values.before.is_null() => Self::SetTo(after),
            _ if values.before.is_null() => Self::Added,
            _ if values.after.is_null() => Self::Removed,
            _ => Self::Changed,
        }
    }

    /// Whether it has a value to print.
    pub fn shows_value(&self) -> bool {
        matches!(self, Self::FromTo(_) | Self::SetTo(_) | Self::Items { .. })
    }
}

impl HarmlessValue {
    /// Empty for what is no string.
    pub fn text(&self) -> &str {
        text(&self.0)
    }

    pub(super) fn new(pointer: &str, value: &Value) -> Option<Self> {
        (is_short(value) && is_harmless(pointer, text(value))).then(|| Self(value.clone()))
    }
}

/// Whether it is a scalar that fits in a sentence.
pub(super) fn is_short(value: &Value) -> bool {
    match value {
        Value::String(text) => text.len() <= LONGEST_QUOTED && !text.contains('\n'),
        Value::Bool(_) | Value::Number(_) => true,
        _ => false,
    }
}

/// The end of a sentence that starts with the field, as in `changes from "a" to "b"`.
impl fmt::Display for ValueChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FromTo(Change { before, after }) => write!(f, "changes from {before} to {after}"),
            Self::SetTo(value) => write!(f, "is set to {value}"),
            Self::Added => f.write_str("is added"),
            Self::Removed => f.write_str("is removed"),
            Self::Changed => f.write_str("changes"),
            Self::Items { gained, lost } if lost.is_empty() => write!(f, "gains {gained}"),
            Self::Items { gained, lost } if gained.is_empty() => write!(f, "loses {lost}"),
            Self::Items { gained, lost } => write!(f, "gains {gained} and loses {lost}"),
            Self::AllowsFewer { key } => write!(f, "allows fewer values of {}", Quoted(key)),
            Self::AllowsOnlyOthers { key } => write!(f, "allows no Node's present value of {}", Quoted(key)),
            Self::ChangedFor { key } => write!(f, "changes for {}", Quoted(key)),
        }
    }
}

impl fmt::Display for HarmlessValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Value::String(text) => Quoted(text).fmt(f),
            other => other.fmt(f),
        }
    }
}
