//! Writes the dumps that the linter's quick tests replay.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use super::dump;
use crate::harness::Kubectl;
use crate::harness::objects::{items, name_of};

/// Fields that `--why` does not read, and that make up most of a dump.
const NOISE: [&str; 14] = [
    "managedFields",
    "finalizers",
    "observedGeneration",
    "kubectl.kubernetes.io/last-applied-configuration",
    "blockOwnerDeletion",
    "dnsPolicy",
    "enableServiceLinks",
    "imagePullPolicy",
    "securityContext",
    "terminationGracePeriodSeconds",
    "terminationMessagePath",
    "terminationMessagePolicy",
    "qosClass",
    "deprecated",
];

/// If `RECORD` names a folder, writes `NAME.json` there, with one object on each line.
pub fn record(kubectl: &Kubectl, kinds: &[&str], name: &str) {
    let Some(folder) = std::env::var_os("RECORD").filter(|folder| !folder.is_empty()).map(PathBuf::from) else {
        return;
    };
    let mut dump: Value = serde_json::from_str(&dump(kubectl, kinds)).unwrap();
    trim(&mut dump);
    let lines: Vec<_> = items(&dump["items"]).iter().filter(|it| matters(it)).map(Value::to_string).collect();
    let text = format!("{{\"apiVersion\":\"v1\",\"kind\":\"List\",\"items\":[\n{}\n]}}\n", lines.join(",\n"));
    let path = corpus::project_path("").join(folder).join(format!("{name}.json"));
    fs::write(&path, text).unwrap_or_else(|error| panic!("cannot write {}: {error}", path.display()));
}

fn matters(object: &Value) -> bool {
    match object["kind"].as_str().unwrap() {
        "ConfigMap" => name_of(object) == "cluster-autoscaler-status",
        "Namespace" => false,
        "Event" => {
            let is_routine = object["message"].to_string().contains("Status condition transitioned");
            let is_an_autoscalers =
                ["cluster-autoscaler", "karpenter"].iter().any(|it| object["source"]["component"] == *it);
            object["type"] == "Warning" || (is_an_autoscalers && !is_routine)
        }
        _ => true,
    }
}

fn trim(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|key, value| {
                let is_blank = value.is_null() || (key == "message" && value == "");
                !NOISE.contains(&key.as_str()) && !is_blank
            });
            fields.values_mut().for_each(trim);
        }
        Value::Array(items) => items.iter_mut().for_each(trim),
        _ => {}
    }
}
