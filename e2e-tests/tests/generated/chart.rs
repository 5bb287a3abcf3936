//! The chart's files that follow from the table of kinds, the settings and the metadata.

use corpus::read_yaml;
use node_autoscaling_policy::{Policy, settings_schema};
use serde_json::{Value, json};

use crate::covers::{self, COPY_CONDITION, GARBAGE_COLLECTOR, covers};
use crate::{NOTICE, agreement, keep_current, unfolded_yaml, yaml};

const CHART: &str = "charts/node-autoscaling-policy";

fn values_schema() -> Value {
    let mut schema: Value = serde_saphyr::from_str(include_str!("chart/values.schema.yaml")).unwrap();
    let values = &mut schema["properties"];
    values["covers"]["items"]["enum"] = covers().iter().map(|cover| cover.name.as_str()).collect();
    let mut settings = settings_schema();
    json_patch::merge(&mut settings, &values["settings"]);
    settings.as_object_mut().unwrap().remove("$schema");
    allow_empty_keys(&mut settings, &|it| it);
    allow_empty_keys(&mut settings["properties"]["overrides"]["items"], &|mut it| {
        // An override must match something, whichever of its lists is being tried.
        if let Value::Object(lists) = it.as_object_mut().unwrap().entry("match").or_insert(json!({})) {
            for name in ["clusters", "pools"] {
                lists.entry(name).or_insert(json!(["any"]));
            }
        }
        json!({ "overrides": [it] })
    });
    values["settings"] = settings;
    schema
}

/// YAML gives null for a key with nothing under it. Helm must take that wherever the policy does.
/// `as_settings` puts a value of `section` in its place in the settings.
fn allow_empty_keys(section: &mut Value, as_settings: &dyn Fn(Value) -> Value) {
    for (name, schema) in section.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        let as_settings = |value: Value| as_settings(json!({ name: value }));
        allow_empty_keys(schema, &as_settings);
        if schema["type"].is_string() && Policy::new(&as_settings(Value::Null)).is_ok() {
            schema["type"] = json!([schema["type"], "null"]);
        }
    }
}

#[test]
fn the_schema_of_the_values_is_current() {
    keep_current(&format!("{CHART}/values.schema.json"), &format!("{:#}\n", values_schema()));
}

#[test]
fn the_table_is_current() {
    let report_keys = ["io.kubewarden.policy.category", "io.kubewarden.policy.severity"];
    let table = json!({
        "annotations": report_keys.into_iter().map(|key| (key, agreement::annotation(key))).collect::<Value>(),
        "controllers": covers::controllers(),
        "copyCondition": COPY_CONDITION,
        "covers": covers(),
        "garbageCollector": GARBAGE_COLLECTOR,
    });
    keep_current(&format!("{CHART}/kinds.yaml"), &format!("# {NOTICE}\n{}", yaml(&table)));
}

#[test]
fn the_resource_names_are_current() {
    let table = unfolded_yaml(&Policy::resource_name_facts());
    keep_current(&format!("{CHART}/resource-names.yaml"), &format!("# {NOTICE}\n{table}"));
}

#[test]
fn the_description_of_the_chart_is_current() {
    let chart = json!({
        "apiVersion": "v2",
        "name": agreement::annotation("io.kubewarden.policy.title"),
        "description": agreement::annotation("io.kubewarden.policy.description"),
        "type": "application",
        "version": env!("CARGO_PKG_VERSION"),
        "appVersion": env!("CARGO_PKG_VERSION"),
        // From there on, every API server heeds a webhook's match conditions.
        "kubeVersion": ">=1.30.0-0",
        "keywords": agreement::annotation("io.artifacthub.keywords").split(", ").chain(["kubewarden"]).collect::<Value>(),
        "annotations": { "artifacthub.io/license": agreement::annotation("io.kubewarden.policy.license") },
    });
    keep_current(&format!("{CHART}/Chart.yaml"), &format!("# {NOTICE}\n{}", yaml(&chart)));
}

/// Also shows that `values.yaml` has a default for each value that is described.
#[test]
fn the_readme_is_current() {
    let mut values = String::new();
    describe_values(&values_schema(), &read_yaml(format!("{CHART}/values.yaml")), "", &mut values);
    let mut kinds = String::new();
    for cover in covers() {
        let names: Vec<_> = cover.kinds.iter().map(|it| it.kind.as_str()).collect();
        let (when, part) = match cover.name.as_str() {
            covers::SCALE => ("If a setting needs it", "The `/scale` of "),
            covers::DELETIONS => ("If a setting needs it", "The deletion of "),
            _ => (if cover.opt_in { "No" } else { "If served" }, ""),
        };
        kinds += &format!("| `{}` | {when} | {part}{} |\n", cover.name, names.join(", "));
    }
    let page = include_str!("chart/README.md").replace("{values}\n", &values).replace("{covers}\n", &kinds);
    keep_current(&format!("{CHART}/README.md"), &format!("<!-- {NOTICE} -->\n{page}"));
}

fn describe_values(schema: &Value, defaults: &Value, parent: &str, rows: &mut String) {
    for (name, value) in schema["properties"].as_object().into_iter().flatten() {
        let Some(meaning) = value["description"].as_str() else {
            describe_values(value, &defaults[name], &format!("{parent}{name}."), rows);
            continue;
        };
        let default = defaults.get(name).unwrap_or_else(|| panic!("values.yaml lacks {parent}{name}"));
        *rows += &format!("| `{parent}{name}` | `{default}` | {meaning} |\n");
    }
}
