//! Reads settings strictly, and words the errors.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;

use super::{Settings, advice, locate};
use crate::text::printable;

const PATH_LENGTH: usize = 120;
const CAUSE_LENGTH: usize = 300;

/// Why settings were refused. It names the setting and, for a misspelling, the nearest right name.
#[derive(Debug)]
pub struct SettingsError(String);

impl SettingsError {
    /// `path` starts below `settings`.
    pub(crate) fn new(path: &str, cause: &str) -> Self {
        let dot = if path.is_empty() { "" } else { "." };
        Self(format!("settings{dot}{}: {}", printable(path, PATH_LENGTH), printable(cause, CAUSE_LENGTH)))
    }
}

impl fmt::Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SettingsError {}

impl Settings {
    /// `rule_ids` are for advice on a misplaced key.
    pub(crate) fn parse(json: &str, rule_ids: fn() -> Vec<&'static str>) -> Result<Self, SettingsError> {
        Self::parse_plainly(json).map_err(|error| {
            // Nesting that is too deep, or a repeated key, is a fault of the text and not of its value.
            let of_text = |error: serde_json::Error| SettingsError::new("", &error.to_string());
            let value: Value = match serde_json::from_str(json) {
                Ok(value) => value,
                Err(error) => return of_text(error),
            };
            let Some(cause) = locate::cause(&value.to_string()) else { return of_text(error) };
            let path = locate::path(&value, &cause);
            let path = path.strip_prefix('.').unwrap_or(&path);
            let advice =
                advice::unknown_key(&cause).map(|(key, known)| advice::for_unknown_key(path, key, &known, &rule_ids()));
            SettingsError::new(path, &advice.unwrap_or(cause))
        })
    }

    pub(crate) fn from_payload<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        section(input)
    }

    pub(super) fn parse_plainly(json: &str) -> serde_json::Result<Self> {
        section(&mut serde_json::Deserializer::from_str(json))
    }
}

/// YAML gives null for a key with nothing under it.
pub(super) fn null_as_empty<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(input: D) -> Result<T, D::Error> {
    Option::deserialize(input).map(Option::unwrap_or_default)
}

/// A map of settings, or null.
pub(super) fn section<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(input: D) -> Result<T, D::Error> {
    input.deserialize_any(MapVisitor(Some(T::default)))
}

pub(super) fn map_only<'de, D: Deserializer<'de>, T: Deserialize<'de>>(input: D) -> Result<T, D::Error> {
    input.deserialize_any(MapVisitor(None))
}

/// Serde alone would also fill a struct from a list. It holds what null stands for, if that is allowed.
struct MapVisitor<T>(Option<fn() -> T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for MapVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_unit<E: de::Error>(self) -> Result<T, E> {
        self.0.map(|default| default()).ok_or_else(|| E::invalid_type(de::Unexpected::Unit, &self))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map))
    }
}
