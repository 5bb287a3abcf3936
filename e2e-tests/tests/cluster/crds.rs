//! The CustomResourceDefinitions: upstream's from `CRD_DIR`, or else minimal ones that take any fields.

use e2e_tests::stdout_of;
use serde_json::{Value, json};

use crate::kubectl::Kubectl;

const MINIMAL: [(&str, &str, &str); 8] = [
    ("cluster.x-k8s.io/v1beta2", "MachineDeployment", "machinedeployments"),
    ("cluster.x-k8s.io/v1beta2", "MachineSet", "machinesets"),
    ("cluster.x-k8s.io/v1beta2", "Machine", "machines"),
    ("cluster.x-k8s.io/v1beta2", "Cluster", "clusters"),
    ("cluster.x-k8s.io/v1beta2", "ClusterClass", "clusterclasses"),
    ("bootstrap.cluster.x-k8s.io/v1beta2", "KubeadmConfigTemplate", "kubeadmconfigtemplates"),
    ("karpenter.sh/v1", "NodePool", "nodepools"),
    ("policies.kubewarden.io/v1", "ClusterAdmissionPolicy", "clusteradmissionpolicies"),
];

pub(crate) fn install(kubectl: &Kubectl) {
    if let Some(folder) = std::env::var_os("CRD_DIR").filter(|folder| !folder.is_empty()) {
        println!("CRDs from {}", folder.display());
        stdout_of(kubectl.command().args(["create", "--filename"]).arg(folder));
    } else {
        println!("minimal CRDs; set CRD_DIR for upstream's");
        for crd in MINIMAL.map(minimal) {
            kubectl.write("create", &crd);
        }
    }
    kubectl.run("wait --for=condition=Established crd --all");
}

fn minimal((api_version, kind, plural): (&str, &str, &str)) -> Value {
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
            "scope": if group.ends_with("cluster.x-k8s.io") { "Namespaced" } else { "Cluster" },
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
