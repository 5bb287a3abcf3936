//! The values that a class's patches see.

use model::document::{is_same, pointer};
use model::rollout::{self, shown_key};
use model::text::Quoted;
use serde_json::{Map, Value, json};

use crate::plan::documents::{Document, items, text};

/// Stands for each name that Cluster API makes up. It is the same before and after, as the real one is.
const GENERATED: &str = "generated";

/// A Cluster's variables by name, before and after, as the cluster holds them.
pub(super) struct Variables {
    pub values: [Value; 2],
    /// Those that keep a default which the class no longer has.
    pub kept_defaults: Vec<String>,
}

/// A list of `name` and `value` as a map.
pub(super) fn by_name(list: &Value) -> Value {
    items(list).iter().map(|it| (text(&it["name"]), it["value"].clone())).collect()
}

/// The class's variables as the properties of one object.
pub(super) fn schema(class: &Document) -> Value {
    let definitions = items(&class.spec()["variables"]).iter();
    let properties: Value =
        definitions.map(|it| (text(&it["name"]), it["schema"]["openAPIV3Schema"].clone())).collect();
    json!({ "properties": properties })
}

impl Variables {
    /// Cluster API writes a default into the Cluster, where it stays when the class gets another. It may not have
    /// done so yet for a variable that is new in the class, which only `stored`, from a dump, can show.
    pub(super) fn new(lists: [&Value; 2], schemas: [&Value; 2], stored: Option<&Value>) -> Self {
        let [declared, mut after] = lists.map(by_name);
        let mut before = declared.clone();
        let stored = stored.map(by_name);
        keep_undeclared(&mut before, stored.as_ref().unwrap_or(&Value::Null), &declared);
        fill_in_defaults(&mut before, schemas[0]);

        let mut if_new = after.clone();
        keep_undeclared(&mut after, stored.as_ref().unwrap_or(&before), &declared);
        [&mut after, &mut if_new].into_iter().for_each(|it| fill_in_defaults(it, schemas[1]));
        let has_new_schema = |name: &str| schemas[0]["properties"][name] != schemas[1]["properties"][name];
        let kept = after
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(name, value)| !is_same(value, &if_new[name]) && has_new_schema(name));
        Self { kept_defaults: kept.map(|(name, _)| name.clone()).collect(), values: [before, after] }
    }
}

/// An apply leaves alone what the manifest never had.
fn keep_undeclared(value: &mut Value, stored: &Value, declared: &Value) {
    let (Some(members), Some(stored)) = (value.as_object_mut(), stored.as_object()) else { return };
    for (name, stored) in stored {
        match members.get_mut(name) {
            Some(inner) => keep_undeclared(inner, stored, &declared[name]),
            None if declared[name].is_null() => _ = members.insert(name.clone(), stored.clone()),
            None => {}
        }
    }
}

/// Kubernetes' structural defaulting.
pub(super) fn fill_in_defaults(value: &mut Value, schema: &Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| fill_in_defaults(item, &schema["items"])),
        Value::Object(members) => {
            for (name, property) in schema["properties"].as_object().into_iter().flatten() {
                if members.get(name).is_none_or(Value::is_null) && !property["default"].is_null() {
                    members.insert(name.clone(), property["default"].clone());
                }
            }
            for (name, inner) in members {
                fill_in_defaults(inner, schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]));
            }
        }
        _ => {}
    }
}

/// `builtin.cluster`.
pub(super) fn of_cluster(cluster: &Document, namespace: &str, [class_namespace, class]: [&str; 2]) -> Value {
    let network = &cluster.spec()["clusterNetwork"];
    let network = without_nulls(json!({
        "serviceDomain": network["serviceDomain"],
        "services": network["services"]["cidrBlocks"],
        "pods": network["pods"]["cidrBlocks"],
    }));
    without_nulls(json!({
        "name": cluster.name(),
        "namespace": namespace,
        "uid": GENERATED,
        "metadata": metadata([&cluster.json["metadata"], &Value::Null], cluster.name()),
        "network": Some(network).filter(|it| *it != json!({})),
        "topology": {
            "version": version(cluster),
            "class": class,
            "classNamespace": class_namespace,
            "classRef": { "name": class, "namespace": class_namespace },
        },
    }))
}

/// `builtin.machineDeployment`, `builtin.machinePool` or `builtin.controlPlane`.
pub(super) fn of_part(cluster: &Document, part: &Value, inherited_metadata: &Value) -> Value {
    let generated = json!({ "name": GENERATED });
    without_nulls(json!({
        "version": version(cluster),
        "name": GENERATED,
        "class": part["class"],
        "topologyName": part["name"],
        "replicas": part["replicas"],
        "metadata": metadata([&part["metadata"], inherited_metadata], cluster.name()),
        "bootstrap": { "configRef": generated },
        "infrastructureRef": generated,
        "machineTemplate": { "infrastructureRef": generated },
    }))
}

fn version(cluster: &Document) -> String {
    format!("v{}", text(cluster.at("/spec/topology/version")).trim_start_matches('v'))
}

/// The first wins.
fn metadata(layers: [&Value; 2], cluster: &str) -> Value {
    let merged = |name: &str| -> Map<_, _> {
        layers.iter().rev().flat_map(|it| it[name].as_object().cloned().unwrap_or_default()).collect()
    };
    let mut labels = merged("labels");
    labels.insert("cluster.x-k8s.io/cluster-name".to_owned(), cluster.into());
    labels.insert("topology.cluster.x-k8s.io/owned".to_owned(), "".into());
    without_nulls(json!({ "labels": labels, "annotations": Some(merged("annotations")).filter(|it| !it.is_empty()) }))
}

fn without_nulls(mut value: Value) -> Value {
    value.as_object_mut().into_iter().for_each(|members| members.retain(|_, it| !it.is_null()));
    value
}

/// As in `the variable "disk.size" changes`. The class's author chooses the name, so it says nothing of what the
/// value is, and only a built-in variable's can be shown.
pub(super) fn describe(chain: &[String], old: &Value, new: &Value) -> String {
    let field = match chain {
        [first, _holder, inside @ ..] if first == "builtin" => {
            inside.iter().fold(String::new(), |field, step| pointer::join(&field, step))
        }
        _ => "/topology/variables/value".to_owned(),
    };
    let names: Vec<_> = chain.iter().map(|name| shown_key(name)).collect();
    format!("the variable {} {}", Quoted(&names.join(".")), rollout::describe(&field, old, new))
}
