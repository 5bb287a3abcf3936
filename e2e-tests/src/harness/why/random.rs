//! Random pods. Their numbers and values are few, so that many cases lie exactly on a bound.

use fastrand::Rng;
use serde_json::{Value, json};

pub const VALUES: [&str; 3] = ["1", "5", "9"];
pub const TAINT_KEYS: [&str; 2] = ["example.com/team", "example.com/spot"];

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

pub fn one_in(rng: &mut Rng, times: u8) -> bool {
    rng.u8(..times) == 0
}

pub fn some(rng: &mut Rng, counts: &[usize], mut one: impl FnMut(&mut Rng) -> Value) -> Vec<Value> {
    (0..pick(rng, counts)).map(|_| one(rng)).collect()
}

pub fn expression(rng: &mut Rng, key: &str) -> Value {
    let values = if key.ends_with("/arch") { &["amd64", "amd64", "arm64"] } else { &VALUES };
    let operators = ["In", "In", "NotIn", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];
    let operator = pick(rng, &operators[..if key.ends_with("/arch") { 5 } else { 8 }]);
    let counts: &[usize] = match operator {
        "In" => &[1, 2, 2],
        "Exists" | "DoesNotExist" => &[0],
        _ => &[1],
    };
    json!({ "key": key, "operator": operator, "values": some(rng, counts, |rng| pick(rng, values).into()) })
}

pub fn taint(rng: &mut Rng, key: &str) -> Value {
    let effect = pick(rng, &["NoSchedule", "NoSchedule", "NoExecute", "PreferNoSchedule"]);
    json!({ "key": key, "value": pick(rng, &[None, Some("1")]), "effect": effect })
}

fn toleration(rng: &mut Rng) -> Value {
    let (key, effect) = (pick(rng, &TAINT_KEYS), pick(rng, &["", "", "NoSchedule", "NoExecute"]));
    match rng.u8(..5) {
        0 => json!({ "operator": "Exists", "effect": effect }),
        1 | 2 => json!({ "key": key, "operator": "Exists", "effect": effect }),
        _ => json!({ "key": key, "value": pick(rng, &["", "1"]), "effect": effect }),
    }
}

fn container(rng: &mut Rng, cpus: &[&str]) -> Value {
    let mut amounts = json!({ "cpu": pick(rng, cpus) });
    if one_in(rng, 3) {
        amounts["memory"] = pick(rng, &["512Mi", "1G", "2Gi", "4Gi", "17Gi"]).into();
    }
    let resources = json!({ pick(rng, &["requests", "requests", "limits"]): amounts });
    json!({ "name": format!("c{}", rng.u32(..)), "image": "never-pulled", "resources": resources })
}

/// A pod for Nodes of about 4 CPUs. It always has `selector`, and may ask for the labels in `keys`.
pub fn pod(rng: &mut Rng, namespace: &str, name: &str, selector: Value, keys: &[&str]) -> Value {
    let init = |rng: &mut Rng| match rng.bool() {
        true => container(rng, &["1", "3", "3900m", "4", "4100m"]),
        false => {
            let mut sidecar = container(rng, &["100m", "1"]);
            sidecar["restartPolicy"] = "Always".into();
            sidecar
        }
    };
    let mut spec = json!({
        "nodeSelector": selector,
        "containers": some(rng, &[1, 1, 2], |rng| container(rng, &["0.5", "900m", "1", "2", "3"])),
        "initContainers": some(rng, &[0, 0, 0, 1, 2], init),
        "tolerations": some(rng, &[0, 1, 2], toleration),
        "terminationGracePeriodSeconds": 0,
    });
    if one_in(rng, 8) {
        // The API server wants a pod's own amounts to cover its containers'.
        spec["resources"] = json!({ pick(rng, &["requests", "limits"]): { "cpu": pick(rng, &["3", "4", "5"]) } });
        let resources = pick(rng, &[None, Some(json!({ "requests": { "cpu": "1" } })).as_ref()]).cloned();
        spec["containers"] = json!([{ "name": "c", "image": "never-pulled", "resources": resources }]);
        spec["initContainers"] = json!([]);
    }
    if one_in(rng, 8) {
        let key = pick(rng, keys);
        spec["nodeSelector"][key] = if key.ends_with("/arch") { "amd64" } else { pick(rng, &VALUES) }.into();
    }
    if rng.bool() {
        let any_expression = |rng: &mut Rng| {
            let key = pick(rng, keys);
            expression(rng, key)
        };
        let terms = some(rng, &[1, 1, 2], |rng| json!({ "matchExpressions": some(rng, &[1, 1, 2], any_expression) }));
        spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"] =
            json!({ "nodeSelectorTerms": terms });
    }
    json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": name, "namespace": namespace }, "spec": spec })
}

/// A pod that asks only for a selector and some CPU.
pub fn plain(namespace: &str, name: &str, selector: Value, cpu: &str) -> Value {
    let mut pod = resident(namespace, name, "", cpu);
    (pod["spec"]["nodeSelector"], pod["spec"]["tolerations"]) = (selector, json!([]));
    pod
}

/// A pod that is on a Node from the start.
pub fn resident(namespace: &str, name: &str, node: &str, cpu: &str) -> Value {
    let container = json!({ "name": "c", "image": "never-pulled", "resources": { "requests": { "cpu": cpu } } });
    let spec = json!({ "nodeName": node, "containers": [container], "terminationGracePeriodSeconds": 0 });
    let metadata = json!({ "name": name, "namespace": namespace, "labels": { "app": name } });
    json!({ "apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec })
}

pub fn daemon_set(namespace: &str, name: &str, selector: Value) -> Value {
    let mut template = resident(namespace, name, "", "1");
    json_patch::merge(
        &mut template["spec"],
        &json!({ "nodeSelector": selector, "tolerations": [{ "operator": "Exists" }] }),
    );
    let template = json!({ "metadata": { "labels": { "app": name } }, "spec": template["spec"] });
    let spec = json!({ "selector": { "matchLabels": { "app": name } }, "template": template });
    json!({ "apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": { "name": name, "namespace": namespace }, "spec": spec })
}
