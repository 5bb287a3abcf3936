//! The schema that Helm checks the values with: the chart's own, and the policy's for the settings.

use anyhow::Result;
use node_autoscaling_policy::{Policy, settings_schema};
use serde_json::{Value, json};

use crate::covers::Cover;

pub(super) fn schema(covers: &[Cover]) -> Result<Value> {
    let mut schema: Value = serde_saphyr::from_str(include_str!("../../templates/values.schema.yaml"))?;
    let values = &mut schema["properties"];
    values["covers"]["items"]["enum"] = covers.iter().map(|cover| cover.name).collect();

    let mut settings = settings_schema();
    json_patch::merge(&mut settings, &values["settings"]);
    json_patch::merge(&mut settings, &json!({ "$schema": null }));
    allow_empty_keys(&mut settings, &|whole| whole);
    allow_empty_keys(&mut settings["properties"]["overrides"]["items"], &settings_with_override);
    values["settings"] = settings;
    Ok(schema)
}

/// YAML gives null for a key with nothing under it. Helm must take that wherever the policy does.
/// `as_settings` puts a value of `section` in its place in the settings.
fn allow_empty_keys(section: &mut Value, as_settings: &dyn Fn(Value) -> Value) {
    let Some(Value::Object(keys)) = section.get_mut("properties") else { return };
    for (name, schema) in keys {
        let with_this_key = |value: Value| as_settings(json!({ name: value }));
        allow_empty_keys(schema, &with_this_key);
        let has_one_type = schema["type"].is_string();
        if has_one_type && Policy::new(&with_this_key(Value::Null)).is_ok() {
            schema["type"] = json!([schema["type"], "null"]);
        }
    }
}

/// An override must match something, whichever of its lists is being tried.
fn settings_with_override(mut tried: Value) -> Value {
    if tried.get("match").is_none() {
        tried["match"] = json!({});
    }
    if let Value::Object(lists) = &mut tried["match"] {
        lists.entry("clusters").or_insert(json!(["any"]));
        lists.entry("pools").or_insert(json!(["any"]));
    }
    json!({ "overrides": [tried] })
}
