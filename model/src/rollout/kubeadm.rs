//! A KubeadmConfig's `spec`, in the one form in which Cluster API compares it.

use std::ops::RangeInclusive;

use serde_json::{Map, Value};

use super::content::{FieldDefaults, compare};
use super::difference::Difference;
use super::doubt::Doubt;
use crate::Change;
use crate::manifest::{first_set, text};
use crate::syntax::{duration, version};

const INIT: &str = "/initConfiguration";
const JOIN: &str = "/joinConfiguration";

/// How long a joining kubelet waits for its certificate: in `v1beta2`, and in `v1beta1`, where it is a duration.
const BOOTSTRAP_TIMEOUT: [&str; 2] =
    ["/joinConfiguration/timeouts/tlsBootstrapSeconds", "/joinConfiguration/discovery/timeout"];

/// A control plane turns this feature gate on by itself, for the versions of Kubernetes that have it.
const LOCAL_MODE_GATE: &str = "/clusterConfiguration/featureGates/ControlPlaneKubeletLocalMode";
const VERSIONS_WITH_LOCAL_MODE_GATE: RangeInclusive<(u32, u32)> = (1, 31)..=(1, 35);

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

/// The differences that replace a control plane's machines. `kubernetes` is its version, which a template lacks.
pub(super) fn control_plane_differences(
    field: &'static str,
    specs: Change<&Value>,
    kubernetes: &str,
) -> Vec<Difference> {
    let mut found = differences_but(&CHANGED_IN_PLACE, field, specs);
    let gates = specs.at(LOCAL_MODE_GATE);
    if let Some(at) = found.iter().position(|it| it.inside == LOCAL_MODE_GATE && gates.any(Value::is_null)) {
        match version::parse(kubernetes).map(|version| VERSIONS_WITH_LOCAL_MODE_GATE.contains(&version)) {
            Some(true) if gates.any(|gate| gate == true) => _ = found.remove(at),
            Some(true) if gates.any(|gate| gate == false) => found[at].doubt = None,
            None => _ = found[at].doubt.get_or_insert(Doubt::MayBeDefault),
            Some(_) => {}
        }
    }
    let touches = |section: &str| found.iter().any(|it| it.inside.starts_with(section));
    if touches(INIT) != touches(JOIN) {
        for difference in found.iter_mut().filter(|it| it.inside.starts_with(INIT) || it.inside.starts_with(JOIN)) {
            difference.doubt.get_or_insert(Doubt::OneKindOfMachine);
        }
    }
    found
}

fn differences_but(ignored: &[&str], field: &'static str, specs: Change<&Value>) -> Vec<Difference> {
    let ignored = [ignored, &BOOTSTRAP_TIMEOUT].concat();
    let mut found = compare(field, specs.map(|spec| stored(spec, "", &ignored)).as_ref(), FieldDefaults::Known);
    for difference in found.iter_mut().filter(|it| NOT_IN_BOTH_VERSIONS.iter().any(|end| it.inside.ends_with(end))) {
        difference.doubt.get_or_insert(Doubt::FieldMoved);
    }
    found.extend(bootstrap_timeout(field, specs));
    found
}

/// Another [`BOOTSTRAP_TIMEOUT`], however each side spells it.
fn bootstrap_timeout(field: &'static str, specs: Change<&Value>) -> Option<Difference> {
    const NANOSECONDS_IN_A_SECOND: i64 = 1_000_000_000;
    let written = specs.map(|spec| first_set(spec, &BOOTSTRAP_TIMEOUT));
    let values = written.map(|it| it.value);
    let seconds = values.map(|it| it.as_i64().or_else(|| Some(duration::parse(text(it))? / NANOSECONDS_IN_A_SECOND)));
    let differs = seconds.both().map_or_else(|| !values.is_same(), |seconds| seconds.differs());
    let inside = if values.after.is_null() { written.before.field } else { written.after.field };
    differs.then(|| Difference::below(field, inside, values))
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
