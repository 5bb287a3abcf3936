//! The CustomResourceDefinitions: upstream's from `CRD_DIR`, or else minimal ones that take any fields.

use e2e_tests::stdout_of;

use crate::harness::{Kubectl, minimal_crd};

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
        for (api_version, kind, plural) in MINIMAL {
            kubectl.write("create", &minimal_crd(api_version, kind, plural));
        }
    }
    kubectl.run("wait --for=condition=Established crd --all");
}
