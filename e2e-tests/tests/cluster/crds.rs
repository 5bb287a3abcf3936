//! The CustomResourceDefinitions: upstream's from `CRD_DIR` and `PROVIDER_CRD_DIR`, or else minimal ones.

use std::path::{Path, PathBuf};

use e2e_tests::harness::{Kubectl, minimal_crd};
use e2e_tests::stdout_of;

use crate::providers::FAMILIES;

pub(crate) const KUBEWARDEN: [(&str, &str); 1] = [("policies.kubewarden.io/v1", "ClusterAdmissionPolicy")];
/// What these tests write of Cluster API, kubeadm and Karpenter.
pub(crate) const COMMON: [(&str, &str); 7] = [
    ("cluster.x-k8s.io/v1beta2", "MachineDeployment"),
    ("cluster.x-k8s.io/v1beta2", "MachineSet"),
    ("cluster.x-k8s.io/v1beta2", "Machine"),
    ("cluster.x-k8s.io/v1beta2", "Cluster"),
    ("cluster.x-k8s.io/v1beta2", "ClusterClass"),
    ("bootstrap.cluster.x-k8s.io/v1beta2", "KubeadmConfigTemplate"),
    ("karpenter.sh/v1", "NodePool"),
];

pub(crate) fn install(kubectl: &Kubectl) {
    if !install_from(kubectl, "CRD_DIR") {
        install_minimal(kubectl, &[&COMMON[..], &KUBEWARDEN].concat());
    }
    let has_providers = install_from(kubectl, "PROVIDER_CRD_DIR");
    // Karpenter's is among the first. Rancher's is always a minimal one.
    let families = FAMILIES.iter().filter(|it| it.name == "rancher" || !has_providers && it.name != "karpenter");
    install_minimal(kubectl, &families.map(|family| (family.api_version, family.kind)).collect::<Vec<_>>());
}

/// Only these kinds, each given with its API version.
pub(crate) fn install_some(kubectl: &Kubectl, kinds: &[(&str, &str)]) {
    let mut missing = Vec::new();
    for &(api_version, kind) in kinds {
        let name = format!("{}_{}.yaml", api_version.split('/').next().unwrap(), plural(kind));
        let mut files = ["CRD_DIR", "PROVIDER_CRD_DIR"].into_iter().filter_map(folder_in).map(|it| it.join(&name));
        match files.find(|file| file.exists()) {
            Some(file) => create_from(kubectl, &file),
            None => missing.push((api_version, kind)),
        }
    }
    println!("{} of {} CRDs are upstream's", kinds.len() - missing.len(), kinds.len());
    install_minimal(kubectl, &missing);
}

/// Also waits until every CRD is served.
pub(crate) fn install_minimal(kubectl: &Kubectl, kinds: &[(&str, &str)]) {
    for (api_version, kind) in kinds {
        kubectl.write("create", &minimal_crd(api_version, kind, &plural(kind)));
    }
    kubectl.run("wait --for=condition=Established --timeout=2m crd --all");
}

fn plural(kind: &str) -> String {
    let name = kind.to_lowercase();
    match name.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None if name.ends_with('s') => name + "es",
        None => name + "s",
    }
}

fn folder_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|folder| !folder.is_empty()).map(corpus::project_path)
}

fn create_from(kubectl: &Kubectl, path: &Path) {
    stdout_of(kubectl.command().args(["create", "--filename"]).arg(path));
}

/// Returns whether the variable names a folder.
fn install_from(kubectl: &Kubectl, variable: &str) -> bool {
    let Some(folder) = folder_in(variable) else {
        println!("minimal CRDs; set {variable} for upstream's");
        return false;
    };
    println!("CRDs from {}", folder.display());
    create_from(kubectl, &folder);
    true
}
