//! Descriptions of the settings and the providers, from which the published files are generated.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::objects::infrastructure::Machines;
use crate::objects::providers::{PROVIDERS, ProvidedKind, Provider, Role};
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

/// So that Helm and editors refuse a misspelt domain or key. Lengths are left to the policy.
fn add_patterns(schema: &mut Value) {
    let word = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
    let domain = format!(r"{word}(\.{word})*");
    // A domain is a key too.
    let key = format!("({domain}/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?");
    schema["properties"]["apiGroup"]["pattern"] = format!("^{domain}$").into();
    for level in ["", "/properties/overrides/items"] {
        for (section, list, pattern) in [
            ("nodeLabels", "allowedDomains", &domain),
            ("nodeLabels", "deniedDomains", &domain),
            ("nodeLabels", "machineOnly", &key),
            ("scaleFromZero", "ignoreTaints", &key),
        ] {
            let items = schema.pointer_mut(&format!("{level}/properties/{section}/properties/{list}/items"));
            items.expect("both levels have this list")["pattern"] = format!("^{pattern}$").into();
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

/// What is read of each provider, for this project's own docs, chart and tests. Its shape may change.
#[doc(hidden)]
pub fn provider_facts() -> Value {
    let kind = |kind: &ProvidedKind| {
        let role = match kind.role {
            Role::Bootstrap => "Bootstrap",
            Role::ControlPlane => "ControlPlane",
            Role::InfrastructurePool => "InfrastructurePool",
            Role::Cluster(_) => "Cluster",
        };
        json!({ "role": role, "group": kind.group(), "names": kind.names().collect::<Value>(), "versions": kind.versions, "fields": kind.fields })
    };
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
