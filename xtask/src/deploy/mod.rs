//! The files of `deploy/` that follow from the table of covers.

mod components;
mod policy;
mod rbac;

use serde_json::json;

use crate::covers::{CLUSTER_API, Cover, DELETIONS, SCALE};
use crate::file::File;
use crate::metadata::Metadata;

pub(crate) fn files(covers: &[Cover], metadata: &Metadata) -> Vec<File> {
    let mut files = components::stages(covers);
    for cover in covers {
        files.extend(policy_folder(cover, metadata));
        files.extend(components::lookups(cover));
        files.extend(components::totals(cover, covers));
    }
    files
}

/// The folder that holds a cover's policy.
pub fn folder(cover: &Cover) -> String {
    match cover.name {
        CLUSTER_API => "deploy/base".to_owned(),
        name @ (SCALE | DELETIONS) => format!("deploy/overlays/{name}"),
        name => format!("deploy/{name}"),
    }
}

fn policy_folder(cover: &Cover, metadata: &Metadata) -> Vec<File> {
    let folder = folder(cover);
    let mut files = vec![File::manifests(format!("{folder}/policy.yaml"), &[policy::manifest(cover, metadata)])];
    let mut resources = vec!["policy.yaml"];
    if let Some(rbac) = rbac::for_policy(&folder, cover) {
        files.push(rbac);
        resources.push("rbac.yaml");
    }
    let kustomization =
        json!({ "apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization", "resources": resources });
    files.push(File::manifests(format!("{folder}/kustomization.yaml"), &[kustomization]));
    files
}
