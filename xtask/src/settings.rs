//! The settings' JSON Schema, as a file and as a flat list.

use anyhow::{Context, Result};
use node_autoscaling_policy::settings_schema;
use serde_json::Value;

use crate::file::File;

pub(crate) fn schema_file() -> File {
    File::json("policy-metadata/settings.schema.json", &settings_schema())
}

/// The name and the schema of each key that a schema describes.
pub(crate) fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

/// A setting that holds a value, as opposed to a section.
pub(crate) struct Setting {
    /// As in `limits.maxNodes`.
    pub path: String,
    pub schema: Value,
}

impl Setting {
    pub(crate) fn all() -> Vec<Self> {
        let mut settings = Vec::new();
        for (name, schema) in properties(&settings_schema()) {
            let is_section = schema["properties"].is_object();
            if is_section {
                settings.extend(Self::in_section(name, schema));
            } else {
                settings.push(Self { path: name.clone(), schema: schema.clone() });
            }
        }
        settings
    }

    pub(crate) fn in_section(name: &str, section: &Value) -> Vec<Self> {
        properties(section)
            .map(|(key, schema)| Self { path: format!("{name}.{key}"), schema: schema.clone() })
            .collect()
    }

    /// The rule whose action this sets.
    pub(crate) fn rule_id(&self) -> Option<&str> {
        self.path.strip_prefix("rules.")
    }

    /// The JSON types, leaving null aside.
    pub(crate) fn json_types(&self) -> Result<Vec<&str>> {
        let names: Option<Vec<&str>> = match &self.schema["type"] {
            Value::Array(several) => several.iter().map(Value::as_str).filter(|name| *name != Some("null")).collect(),
            one => one.as_str().map(|name| vec![name]),
        };
        names.with_context(|| format!("the setting {} has no type", self.path))
    }

    pub(crate) fn description(&self) -> Result<&str> {
        self.schema["description"].as_str().with_context(|| format!("the setting {} has no doc comment", self.path))
    }
}
