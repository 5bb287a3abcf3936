//! A CustomResourceDefinition that takes any fields.

use serde_json::{Value, json};

const CLUSTER_WIDE: [&str; 2] = ["NodePool", "ClusterAdmissionPolicy"];

pub fn minimal_crd(api_version: &str, kind: &str, plural: &str) -> Value {
    let (group, version) = api_version.split_once('/').unwrap();
    let any_fields = json!({ "type": "object", "x-kubernetes-preserve-unknown-fields": true });
    let mut spec = any_fields.clone();
    spec["properties"] = json!({ "replicas": { "type": "integer" } });
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": { "name": format!("{plural}.{group}") },
        "spec": {
            "group": group,
            "scope": if CLUSTER_WIDE.contains(&kind) { "Cluster" } else { "Namespaced" },
            "names": { "kind": kind, "plural": plural },
            "versions": [{
                "name": version,
                "served": true,
                "storage": true,
                "schema": { "openAPIV3Schema": { "type": "object", "properties": { "spec": spec, "status": any_fields } } },
                "subresources": { "status": {}, "scale": { "specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas" } },
            }],
        },
    })
}
