//! What `deploy/` holds, and a user's own kustomization on top of it.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use corpus::{files_below, project_path, read_yaml};
use serde_json::Value;

use super::ApiServer;

/// Every folder that can be applied, which a component cannot.
pub(crate) fn kustomizations() -> Vec<String> {
    let mut files = files_below("deploy");
    files.retain(|file| file.ends_with("kustomization.yaml") && read_yaml(file)["kind"] != "Component");
    files.iter().map(|file| file.parent().unwrap().display().to_string()).collect()
}

/// The folders that define a policy, as opposed to patching one.
pub(crate) fn with_a_policy() -> Vec<String> {
    let mut folders = kustomizations();
    folders.retain(|folder| project_path(folder).join("policy.yaml").exists());
    assert!(!folders.is_empty(), "deploy/ holds no policy");
    folders
}

pub(crate) fn policy_names() -> BTreeSet<String> {
    let name = |folder: &String| read_yaml(Path::new(folder).join("policy.yaml"))["metadata"]["name"].take();
    with_a_policy().iter().map(|folder| name(folder).as_str().unwrap().to_owned()).collect()
}

/// How a user's kustomization names a folder of the project, as in the deployment guide.
pub(crate) fn from_outside(folder: &str) -> String {
    format!("node-autoscaling-policy/{folder}")
}

/// Writes a kustomization outside the project, beside a link to it, and returns its folder.
pub(crate) fn write_own(cluster: &ApiServer, kustomization: &Value) -> String {
    let folder = tempfile::tempdir_in(&cluster.folder).unwrap().keep();
    std::os::unix::fs::symlink(project_path(""), folder.join("node-autoscaling-policy")).unwrap();
    fs::write(folder.join("kustomization.yaml"), kustomization.to_string()).unwrap();
    folder.display().to_string()
}
