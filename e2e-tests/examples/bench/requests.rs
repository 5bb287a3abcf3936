//! The requests and settings that are measured.

use corpus::{MAX, MIN, read_yaml};
use serde_json::{Map, Value, json};

pub(crate) fn recorded(name: &str) -> Value {
    read_yaml(format!("e2e-tests/requests/{name}.json"))["request"].take()
}

pub(crate) fn pod() -> Value {
    let mut pod = read_yaml("examples/pod-protection.yaml");
    // About what a ReplicaSet's pod holds by the time it is admitted.
    let variables = (0..20).map(|n| json!({ "name": format!("SETTING_{n}"), "value": "a-value-of-ordinary-length" }));
    pod["spec"]["containers"][0]["env"] = variables.collect();
    pod["metadata"]["labels"] = json!({ "app.kubernetes.io/name": "trainer", "pod-template-hash": "5d4f8c7b9" });
    pod["metadata"]["ownerReferences"] =
        json!([{ "apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "trainer", "controller": true }]);
    corpus::request(&pod, None)
}

pub(crate) fn cluster(entries: usize, min: &str) -> Value {
    let metadata = json!({ "annotations": { MIN: min, MAX: "5" }, "labels": { "node.cluster.x-k8s.io/pool": "a" } });
    let entries: Value =
        (0..entries).map(|n| json!({ "name": format!("pool-{n}"), "class": "worker", "metadata": metadata })).collect();
    let topology = json!({ "classRef": { "name": "base" }, "workers": { "machineDeployments": entries } });
    let object =
        json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "spec": { "topology": topology } });
    corpus::request(&object, Some(&object))
}

pub(crate) fn labelled(labels: usize, domain: &str) -> Value {
    let labels: Map<_, _> = (0..labels).map(|n| (format!("{domain}/label-{n}"), "a".into())).collect();
    let spec = json!({ "replicas": 1, "template": { "metadata": { "labels": labels } } });
    let object = json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineDeployment", "spec": spec });
    corpus::request(&object, Some(&object))
}

/// One override for each team, and last one that matches the requests here.
pub(crate) fn overrides(count: usize) -> Value {
    let for_team = |number: usize| {
        let namespaces = if number == count { "default".to_owned() } else { format!("team-{number}-*") };
        let mut it = json!({ "match": { "namespaces": [namespaces] }, "reason": "The team's own ceiling", "limits": { "maxNodes": 20 + number } });
        if number.is_multiple_of(5) {
            json_patch::merge(
                &mut it,
                &json!({ "match": { "pools": ["*"] }, "rules": { "replicas-ceiling": "deny" } }),
            );
        }
        it
    };
    json!({ "limits": { "maxNodes": 4 }, "overrides": (1..=count).map(for_team).collect::<Value>() })
}
