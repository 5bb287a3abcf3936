//! Setting values that are checked as they are read.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use model::document::PlainValue;
use model::syntax::label;
use model::text::Quoted;
use regex_lite::Regex;
use serde::Deserialize;

/// Rule ids and actions as they were written. The engine, which knows the rules, checks them.
pub(crate) type RuleActions = BTreeMap<String, PlainValue>;

/// Defines a string that passes `$is_valid`.
macro_rules! checked_string {
    ($name:ident, $is_valid:expr, $expected:literal) => {
        #[derive(Clone, Deserialize, PartialEq)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
        #[serde(try_from = "String")]
        pub(crate) struct $name(pub String);

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                if $is_valid(&text) { Ok(Self(text)) } else { Err(format!("{} is not {}", Quoted(&text), $expected)) }
            }
        }
    };
}

checked_string!(Domain, label::is_domain, "a domain; write it in lower case, with no * or /, as in example.com");
checked_string!(Key, label::is_key, "a valid key; write it as in example.com/name, with no value or effect");
checked_string!(
    DomainOrKey,
    |text| label::is_domain(text) || label::is_key(text),
    "a domain or a label key; write it as in example.com or example.com/name"
);

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(!try_from, with = "String"))]
#[serde(try_from = "String")]
pub(crate) struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Regex::new(&text).map(Self).map_err(|error| format!("{} is not a regular expression: {error}", Quoted(&text)))
    }
}

#[cfg(feature = "schema")]
impl serde::Serialize for Pattern {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.as_str())
    }
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
#[cfg_attr(feature = "schema", schemars(!try_from, extend("minimum" = LOWEST, "maximum" = i32::MAX)))]
#[serde(try_from = "PlainValue")]
pub(crate) struct NodeCount<const LOWEST: i32>(pub i32);

impl<const LOWEST: i32> TryFrom<PlainValue> for NodeCount<LOWEST> {
    type Error = String;

    fn try_from(PlainValue(value): PlainValue) -> Result<Self, String> {
        let count = value.as_i64().and_then(|count| i32::try_from(count).ok()).filter(|count| *count >= LOWEST);
        let refusal = || format!("{value} is not a whole number from {LOWEST} to {}, without quotes", i32::MAX);
        count.map(Self).ok_or_else(refusal)
    }
}

#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
#[cfg_attr(feature = "schema", schemars(!try_from, with = "String"))]
#[cfg_attr(feature = "schema", schemars(extend("pattern" = r"^v?\d{1,9}\.\d{1,9}(\.\d{1,9})?$")))]
#[serde(try_from = "PlainValue")]
pub(crate) struct Version(u32, u32);

impl Version {
    pub(crate) fn is_before(&self, major: u32, minor: u32) -> bool {
        (self.0, self.1) < (major, minor)
    }
}

impl TryFrom<PlainValue> for Version {
    type Error = String;

    fn try_from(PlainValue(value): PlainValue) -> Result<Self, String> {
        // A number is refused because YAML reads 1.10 as 1.1.
        let text = value.as_str().unwrap_or_default();
        let number = |part: &str| part.parse().ok().filter(|_| !part.starts_with('+'));
        let parts: Option<Vec<u32>> = text.strip_prefix('v').unwrap_or(text).split('.').map(number).collect();
        match parts.as_deref() {
            Some(&([major, minor] | [major, minor, _])) => Ok(Self(major, minor)),
            _ => Err(format!("{value} is not a version; write it in quotes, as in \"1.8\" or \"v1.8.3\"")),
        }
    }
}

// A list that copies of the settings share. YAML gives null for a key with nothing under it, which is an empty list.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(!from, with = "Vec<T>"))]
#[serde(from = "Option<Vec<T>>")]
pub(crate) struct List<T>(Option<Arc<Vec<T>>>);

impl<T> From<Option<Vec<T>>> for List<T> {
    fn from(items: Option<Vec<T>>) -> Self {
        Self(items.map(Arc::new))
    }
}

impl<T> From<Vec<T>> for List<T> {
    fn from(items: Vec<T>) -> Self {
        Some(items).into()
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}

#[cfg(feature = "schema")]
impl<T: serde::Serialize> serde::Serialize for List<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
