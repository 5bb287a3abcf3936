//! An old object in the API version of its successor, as the API server would hand it to the policy.
//!
//! A fault is old only if it is at the same path. So this moves the fields that a rule reads and that Cluster API's
//! `v1beta1` and `v1beta2` keep in different places. All others stay as they are.

use serde_json::{Map, Value, json};

/// A field's pointer in each version.
struct Moved {
    v1beta1: &'static str,
    v1beta2: &'static str,
}

const IN_TOPOLOGY: [Moved; 2] = [
    Moved { v1beta1: "/class", v1beta2: "/classRef/name" },
    Moved { v1beta1: "/classNamespace", v1beta2: "/classRef/namespace" },
];
const IN_WORKER_CLASS: [Moved; 3] = [
    Moved { v1beta1: "/template/metadata", v1beta2: "/metadata" },
    Moved { v1beta1: "/template/bootstrap/ref", v1beta2: "/bootstrap/templateRef" },
    Moved { v1beta1: "/template/infrastructure/ref", v1beta2: "/infrastructure/templateRef" },
];

#[derive(Clone, Copy)]
enum Target {
    V1Beta1,
    V1Beta2,
}

pub(super) fn to_version_of(new: &Value, mut old: Value) -> Value {
    let target = match (version(&old), version(new)) {
        ("v1beta1", "v1beta2") => Target::V1Beta2,
        ("v1beta2", "v1beta1") => Target::V1Beta1,
        _ => return old,
    };
    match new["kind"].as_str().unwrap_or_default() {
        "Cluster" => old.pointer_mut("/spec/topology").into_iter().for_each(|it| relocate(it, &IN_TOPOLOGY, target)),
        "ClusterClass" => convert_class(&mut old, target),
        "KubeadmConfig" => convert_kubeadm(&mut old, "/spec", target),
        "KubeadmConfigTemplate" => convert_kubeadm(&mut old, "/spec/template/spec", target),
        "KubeadmControlPlane" => convert_kubeadm(&mut old, "/spec/kubeadmConfigSpec", target),
        "KubeadmControlPlaneTemplate" => convert_kubeadm(&mut old, "/spec/template/spec/kubeadmConfigSpec", target),
        _ => {}
    }
    old
}

fn version(object: &Value) -> &str {
    object["apiVersion"].as_str().and_then(|it| it.rsplit('/').next()).unwrap_or_default()
}

fn convert_class(class: &mut Value, target: Target) {
    for list in ["/spec/workers/machineDeployments", "/spec/workers/machinePools"] {
        for worker_class in class.pointer_mut(list).and_then(Value::as_array_mut).into_iter().flatten() {
            relocate(worker_class, &IN_WORKER_CLASS, target);
        }
    }
}

/// `kubeletExtraArgs` is a map in `v1beta1`, and a list of names and values in `v1beta2`.
fn convert_kubeadm(object: &mut Value, config: &str, target: Target) {
    for phase in ["initConfiguration", "joinConfiguration"] {
        let Some(args) = object.pointer_mut(&format!("{config}/{phase}/nodeRegistration/kubeletExtraArgs")) else {
            continue;
        };
        let as_item = |(name, value)| json!({ "name": name, "value": value });
        let as_member = |item: &Value| Some((item["name"].as_str()?.to_owned(), item["value"].clone()));
        *args = match (&*args, target) {
            (Value::Object(map), Target::V1Beta2) => map.iter().map(as_item).collect(),
            (Value::Array(list), Target::V1Beta1) => Value::Object(list.iter().filter_map(as_member).collect()),
            _ => continue,
        };
    }
}

fn relocate(holder: &mut Value, fields: &[Moved], target: Target) {
    let from_and_to = |field: &Moved| match target {
        Target::V1Beta1 => (field.v1beta2, field.v1beta1),
        Target::V1Beta2 => (field.v1beta1, field.v1beta2),
    };
    let mut moved = json!({});
    for (from, to) in fields.iter().map(from_and_to) {
        if let Some(value) = holder.pointer_mut(from) {
            *to.split('/').skip(1).fold(&mut moved, |parent, name| &mut parent[name]) = value.take();
        }
    }
    let (Value::Object(members), Value::Object(moved)) = (holder, moved) else { return };
    // The views tell the versions apart by which of these is there.
    fields.iter().map(from_and_to).for_each(|(from, _)| remove_first_step(members, from));
    members.extend(moved);
}

fn remove_first_step(members: &mut Map<String, Value>, pointer: &str) {
    members.remove(pointer.split('/').nth(1).unwrap_or_default());
}
