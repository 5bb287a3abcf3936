//! Descriptions of the settings and the providers, from which the published files are generated.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::objects::providers::{Machines, PROVIDERS, ProvidedKind, Provider};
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
    let rules = json!({ "properties": Map::from_iter(rules), "additionalProperties": false });
    for pointer in ["/properties/rules", "/properties/overrides/items/properties/rules"] {
        let map = schema.pointer_mut(pointer).and_then(Value::as_object_mut).expect("both levels have rules");
        map.extend(rules.as_object().cloned().unwrap_or_default());
    }
    // An override's keys have no defaults: one that is left out keeps its value, and a switch cannot be null.
    remove_defaults(&mut schema["properties"]["overrides"]["items"]);
    schema
}

fn remove_defaults(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.remove("default");
    if let Some(types) = keywords.get_mut("type").filter(|types| types[0] == "boolean") {
        *types = "boolean".into();
    }
    keywords
        .get_mut("properties")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flat_map(Map::values_mut)
        .for_each(remove_defaults);
}

/// What is read of each provider, for this project's own docs and tests. Its shape may change.
#[doc(hidden)]
pub fn provider_facts() -> Value {
    let kind = |kind: &ProvidedKind| json!({ "group": kind.group(), "names": kind.names().collect::<Value>(), "versions": kind.versions, "fields": kind.fields });
    let provider = |provider: &&Provider| {
        let pools = provider.pools.iter().map(|pool| {
            let machines = match pool.machines {
                Machines::Always => "always",
                Machines::Never => "never",
                Machines::Optional => "optional",
            };
            json!({ "name": pool.name, "machines": machines, "labelsField": pool.labels_field })
        });
        json!({
            "folder": provider.folder,
            "accounts": provider.accounts,
            "kinds": provider.kinds.iter().map(kind).collect::<Value>(),
            "notRead": provider.not_read,
            "pools": pools.collect::<Value>(),
            "capacityPublishers": provider.capacity_publishers,
        })
    };
    PROVIDERS.iter().map(provider).collect()
}
