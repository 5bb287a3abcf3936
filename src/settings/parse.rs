//! Reads settings strictly, and words the errors.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;

use super::{Settings, advice};
use crate::text::{Quoted, printable};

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
    pub(crate) fn parse(json: &Value, rule_ids: &[&str]) -> Result<Self, SettingsError> {
        let mut track = serde_path_to_error::Track::new();
        let settings: Self = section(serde_path_to_error::Deserializer::new(json, &mut track)).map_err(|error| {
            let (path, cause) = (track.path().to_string(), error.to_string());
            let advice = advice::unknown_key(&cause).map(|(key, known)| advice::for_unknown_key(key, &known, rule_ids));
            SettingsError::new(path.trim_start_matches('.'), &advice.unwrap_or(cause))
        })?;

        let labels = &settings.node_labels;
        if let Some(at) = labels.denied_domains.iter().position(|it| labels.allowed_domains.contains(it)) {
            let domain = Quoted(&labels.denied_domains[at].0);
            let cause = format!("{domain} is in allowedDomains too; remove it from one of the lists");
            return Err(SettingsError::new(&format!("nodeLabels.deniedDomains[{at}]"), &cause));
        }
        Ok(settings)
    }
}

/// YAML gives null for a key with nothing under it.
pub(super) fn null_as_empty<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(input: D) -> Result<T, D::Error> {
    Option::deserialize(input).map(Option::unwrap_or_default)
}

/// A map of settings, or null. Serde alone would also fill a struct from a list.
pub(super) fn section<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(input: D) -> Result<T, D::Error> {
    struct MapOrNull<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de> + Default> Visitor<'de> for MapOrNull<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map")
        }

        fn visit_unit<E>(self) -> Result<T, E> {
            Ok(T::default())
        }

        fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
            T::deserialize(MapAccessDeserializer::new(map))
        }
    }

    input.deserialize_any(MapOrNull(PhantomData))
}
