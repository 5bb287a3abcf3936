//! The settings' JSON Schema, from which the published files are generated.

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
    let rules = json!({ "properties": Map::from_iter(rules), "additionalProperties": false });
    for pointer in ["/properties/rules", "/properties/overrides/items/properties/rules"] {
        let map = schema.pointer_mut(pointer).and_then(Value::as_object_mut).expect("both levels have rules");
        map.extend(rules.as_object().cloned().unwrap_or_default());
    }
    // An override's keys have no defaults: one that is left out keeps its value, and a switch cannot be null.
    remove_defaults(&mut schema["properties"]["overrides"]["items"]);
    add_patterns(&mut schema);
    schema
}

const DOMAIN: &str = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*";
const KEY_NAME: &str = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
const LONGEST_DOMAIN: usize = 253;

/// Go's patterns cannot look ahead, so the length of a key's domain takes a pattern of its own.
fn short_domain_pattern() -> String {
    format!("^[^/]{{0,{LONGEST_DOMAIN}}}(/|$)")
}

fn key_pattern() -> String {
    format!("^({DOMAIN}/)?{KEY_NAME}$")
}

/// So that Helm and editors refuse each domain and key that the policy does.
fn add_patterns(schema: &mut Value) {
    let domain = json!({ "pattern": format!("^{DOMAIN}$"), "maxLength": LONGEST_DOMAIN });
    let with_short_domain = |pattern| json!({ "pattern": pattern, "allOf": [{ "pattern": short_domain_pattern() }] });
    let key = with_short_domain(key_pattern());
    let domain_or_key = with_short_domain(format!("^{DOMAIN}$|{}", key_pattern()));
    json_patch::merge(&mut schema["properties"]["apiGroup"], &domain);
    for level in ["", "/properties/overrides/items"] {
        for (section, list, keywords) in [
            ("nodeLabels", "allowedDomains", &domain),
            ("nodeLabels", "deniedDomains", &domain),
            ("nodeLabels", "machineOnly", &domain_or_key),
            ("scaleFromZero", "ignoreTaints", &key),
        ] {
            let items = schema.pointer_mut(&format!("{level}/properties/{section}/properties/{list}/items"));
            json_patch::merge(items.expect("both levels have this list"), keywords);
        }
        for list in ["require", "taints"] {
            let of_item =
                schema.pointer_mut(&format!("{level}/properties/nodes/properties/{list}/items/properties/key"));
            json_patch::merge(of_item.expect("both levels have this list"), &key);
        }
    }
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
