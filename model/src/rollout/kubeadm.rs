//! A KubeadmConfig's `spec`, in the one form in which Cluster API compares it.

use serde_json::{Map, Value};

use super::content::{FieldDefaults, compare};
use super::difference::Difference;
use super::doubt::Doubt;
use crate::Change;

const INIT: &str = "/initConfiguration";
const JOIN: &str = "/joinConfiguration";

/// What a control plane changes without new machines.
const CHANGED_IN_PLACE: [&str; 6] = [
    "/clusterConfiguration/controlPlaneEndpoint",
    "/clusterConfiguration/dns",
    "/clusterConfiguration/apiServer/timeoutForControlPlane",
    "/initConfiguration/timeouts/controlPlaneComponentHealthCheckSeconds",
    "/joinConfiguration/timeouts/controlPlaneComponentHealthCheckSeconds",
    "/joinConfiguration/discovery",
];

/// What `v1beta2` has under another name, or not at all.
const NOT_IN_BOTH_VERSIONS: [&str; 10] = [
    "/timeout",
    "/timeouts",
    "/timeoutForControlPlane",
    "/ttl",
    "/ttlSeconds",
    "/useExperimentalRetryJoin",
    "/clusterConfiguration/clusterName",
    "/clusterConfiguration/kubernetesVersion",
    "/clusterConfiguration/networking",
    "/controlPlaneComponentHealthCheckSeconds",
];

/// The differences between two workers' templates. Any of them makes a new template.
pub fn differences(field: &'static str, specs: Change<&Value>) -> Vec<Difference> {
    differences_but(&[], field, specs)
}

/// The differences that replace a control plane's machines.
pub(super) fn control_plane_differences(field: &'static str, specs: Change<&Value>) -> Vec<Difference> {
    let mut found = differences_but(&CHANGED_IN_PLACE, field, specs);
    let touches = |section: &str| found.iter().any(|it| it.inside.starts_with(section));
    if touches(INIT) != touches(JOIN) {
        for difference in found.iter_mut().filter(|it| it.inside.starts_with(INIT) || it.inside.starts_with(JOIN)) {
            difference.doubt.get_or_insert(Doubt::OneKindOfMachine);
        }
    }
    found
}

fn differences_but(ignored: &[&str], field: &'static str, specs: Change<&Value>) -> Vec<Difference> {
    let specs = specs.map(|spec| stored(spec, "", ignored));
    let mut found = compare(field, specs.as_ref(), FieldDefaults::Known);
    for difference in found.iter_mut().filter(|it| NOT_IN_BOTH_VERSIONS.iter().any(|end| it.inside.ends_with(end))) {
        difference.doubt.get_or_insert(Doubt::FieldMoved);
    }
    found
}

/// The value at `pointer` as `v1beta2` has it, without defaults. Null if nothing is left of it.
fn stored(value: &Value, pointer: &str, ignored: &[&str]) -> Value {
    let name = pointer.rsplit('/').next().unwrap_or_default();
    let is_default =
        matches!((name, value.as_str()), ("format", Some("cloud-config")) | ("imagePullPolicy", Some("IfNotPresent")));
    let is_type = pointer.ends_with("Configuration/apiVersion") || pointer.ends_with("Configuration/kind");
    match value {
        _ if is_default || is_type || ignored.contains(&pointer) || (value == "" && name != "value") => Value::Null,
        Value::Object(flags) if name.ends_with("xtraArgs") && !flags.is_empty() => as_list(flags),
        // An empty list of taints takes away kubeadm's own.
        Value::Array(items) if items.is_empty() && name != "taints" => Value::Null,
        Value::Array(items) => items.iter().map(|item| stored(item, "", &[])).collect(),
        Value::Object(members) => {
            let mut kept = Value::Null;
            for (key, inner) in members {
                let inner = stored(inner, &format!("{pointer}/{key}"), ignored);
                if !inner.is_null() {
                    kept[key] = inner;
                }
            }
            kept
        }
        _ => value.clone(),
    }
}

/// `v1beta1`'s map of flags becomes a list, in the order of their names.
fn as_list(flags: &Map<String, Value>) -> Value {
    let mut names: Vec<_> = flags.keys().map(String::as_str).collect();
    names.sort_unstable();
    let flag = |name: &str| {
        let mut flag = Value::Null;
        flag["name"] = name.into();
        flag["value"] = flags[name].clone();
        flag
    };
    names.into_iter().map(flag).collect()
}
