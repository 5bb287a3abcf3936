//! The settings' JSON Schema, from which the other published descriptions are generated.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::rules::{Action, RULES};
use crate::settings::Settings;

/// The JSON Schema of the settings. Under `rules` it lists every rule with its default action.
pub fn settings_schema() -> Value {
    let generator = SchemaSettings::draft07().with(|it| it.inline_subschemas = true).into_generator();
    let mut schema = generator.into_root_schema_for::<Settings>().to_value();
    schema["title"] = json!("node-autoscaling-policy settings");

    let rules = RULES.iter().zip(crate::rules()).map(|(rule, info)| {
        let actions = rule.actions().map(Action::name);
        (rule.id.to_owned(), json!({ "enum": actions, "default": info.default_action, "description": info.summary }))
    });
    schema["properties"]["rules"]["properties"] = Map::from_iter(rules).into();
    schema["properties"]["rules"]["additionalProperties"] = false.into();
    schema
}
