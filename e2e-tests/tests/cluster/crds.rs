//! The CustomResourceDefinitions: upstream's from `CRD_DIR` and `PROVIDER_CRD_DIR`, or else minimal ones.

use e2e_tests::stdout_of;

use crate::harness::{Kubectl, minimal_crd};
use crate::providers::FAMILIES;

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
    if !install_from(kubectl, "CRD_DIR") {
        for (api_version, kind, plural) in MINIMAL {
            kubectl.write("create", &minimal_crd(api_version, kind, plural));
        }
    }
    let has_providers = install_from(kubectl, "PROVIDER_CRD_DIR");
    // Karpenter's is among the first. Rancher's is always a minimal one.
    for family in FAMILIES.iter().filter(|it| it.name == "rancher" || !has_providers && it.name != "karpenter") {
        kubectl.write(
            "create",
            &minimal_crd(family.api_version, family.kind, &format!("{}s", family.kind.to_lowercase())),
        );
    }
    kubectl.run("wait --for=condition=Established --timeout=2m crd --all");
}

/// Returns whether the variable names a folder.
fn install_from(kubectl: &Kubectl, variable: &str) -> bool {
    let Some(folder) = std::env::var_os(variable).filter(|folder| !folder.is_empty()) else {
        println!("minimal CRDs; set {variable} for upstream's");
        return false;
    };
    println!("CRDs from {}", folder.display());
    stdout_of(kubectl.command().args(["create", "--filename"]).arg(folder));
    true
}
