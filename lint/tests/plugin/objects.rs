//! A cluster with one group, which is at its max of one Node.

use corpus::{MAX, MIN};
use serde_json::{Value, json};

pub(crate) fn stored(api_version: &str, kind: &str, full_name: &str, mut object: Value) -> Value {
    let (namespace, name) = full_name.split_once('/').unwrap_or(("", full_name));
    let metadata = json!({ "name": name, "namespace": namespace, "uid": full_name, "resourceVersion": "1", "creationTimestamp": "2026-01-01T10:00:00Z" });
    json_patch::merge(&mut object, &json!({ "apiVersion": api_version, "kind": kind, "metadata": metadata }));
    object
}

pub(crate) fn pod_spec(cpu: &str) -> Value {
    json!({ "containers": [{ "name": "c", "resources": { "requests": { "cpu": cpu } } }], "priority": 0 })
}

pub(crate) fn pod(full_name: &str, cpu: &str) -> Value {
    stored("v1", "Pod", full_name, json!({ "spec": pod_spec(cpu) }))
}

pub(crate) fn deployment(full_name: &str, pod_spec: &Value) -> Value {
    stored("apps/v1", "Deployment", full_name, json!({ "spec": { "replicas": 1, "template": { "spec": pod_spec } } }))
}

/// It has 4 CPUs.
pub(crate) fn node() -> Value {
    let annotations = json!({
        "cluster.x-k8s.io/cluster-name": "c",
        "cluster.x-k8s.io/cluster-namespace": "fleet",
        "cluster.x-k8s.io/owner-kind": "MachineSet",
        "cluster.x-k8s.io/owner-name": "workers-x7k2p",
    });
    let size = json!({ "cpu": "4", "memory": "16Gi", "pods": "110" });
    let status = json!({ "allocatable": size, "conditions": [{ "type": "Ready", "status": "True" }] });
    stored("v1", "Node", "n", json!({ "metadata": { "annotations": annotations }, "status": status }))
}

pub(crate) fn group(name: &str, bootstrap_kind: &str) -> Value {
    let machine = json!({
        "bootstrap": { "configRef": { "apiGroup": "bootstrap.cluster.x-k8s.io", "kind": bootstrap_kind, "name": "t" } },
        "infrastructureRef": { "apiGroup": "infrastructure.cluster.x-k8s.io", "kind": "AWSMachineTemplate", "name": "t" },
    });
    let spec = json!({ "clusterName": "c", "replicas": 1, "template": { "spec": machine } });
    let group = json!({ "metadata": { "annotations": { MIN: "1", MAX: "1" } }, "spec": spec });
    stored("cluster.x-k8s.io/v1beta2", "MachineDeployment", &format!("fleet/{name}"), group)
}

pub(crate) fn of_management() -> Vec<Value> {
    vec![
        group("workers", "KubeadmConfigTemplate"),
        stored("bootstrap.cluster.x-k8s.io/v1beta2", "KubeadmConfigTemplate", "fleet/t", json!({})),
        stored("infrastructure.cluster.x-k8s.io/v1beta2", "AWSMachineTemplate", "fleet/t", json!({})),
    ]
}

/// The pod `web/large` is blocked, and the others fit.
pub(crate) fn of_workload() -> Vec<Value> {
    let small = ["shop/a", "shop/b", "shop/c", "shop/d"].map(|name| pod(name, "100m"));
    [&small[..], &[pod("web/large", "9"), node()]].concat()
}

pub(crate) fn all() -> Vec<Value> {
    [of_workload(), of_management()].concat()
}
