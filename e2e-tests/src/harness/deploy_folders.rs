//! What `deploy/` holds, and a user's own kustomization on top of it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use corpus::{files_below, project_path, read_yaml};
use serde_json::{Value, json};

use super::ApiServer;

fn folders_of_kind(kind: &str) -> Vec<String> {
    let mut files = files_below("deploy");
    files.retain(|file| file.ends_with("kustomization.yaml") && read_yaml(file)["kind"] == kind);
    assert!(!files.is_empty(), "deploy/ holds no {kind}");
    files.iter().map(|file| file.parent().unwrap().display().to_string()).collect()
}

/// Every folder that can be applied, which a component cannot.
pub fn kustomizations() -> Vec<String> {
    folders_of_kind("Kustomization")
}

pub fn components() -> Vec<String> {
    folders_of_kind("Component")
}

/// The folders that define a policy, as opposed to patching one.
pub fn with_a_policy() -> Vec<String> {
    let mut folders = kustomizations();
    folders.retain(|folder| project_path(folder).join("policy.yaml").exists());
    assert!(!folders.is_empty(), "deploy/ holds no policy");
    folders
}

pub fn policy_names() -> BTreeSet<String> {
    let name = |folder: &String| read_yaml(Path::new(folder).join("policy.yaml"))["metadata"]["name"].take();
    with_a_policy().iter().map(|folder| name(folder).as_str().unwrap().to_owned()).collect()
}

/// How a user's kustomization names a folder of the project, as in `deploy/README.md`.
pub fn from_outside(folder: &str) -> String {
    format!("node-autoscaling-policy/{folder}")
}

/// A kustomization of every policy, with all the components of these names.
pub fn everything(names: &[&str]) -> Value {
    let mut all = components();
    // A provider's component builds on the shared one.
    all.sort_by_key(|folder| !folder.starts_with("deploy/components/"));
    let named = |name| all.iter().filter(move |folder| Path::new(folder).ends_with(name)).cloned();
    let chosen = names.iter().flat_map(named).collect();
    let outside = |folders: Vec<String>| folders.iter().map(|folder| from_outside(folder)).collect::<Value>();
    json!({ "resources": outside(with_a_policy()), "components": outside(chosen) })
}

/// Writes a kustomization outside the project, beside a link to it, and returns its folder.
pub fn write_own(cluster: &ApiServer, kustomization: &Value) -> String {
    write_in(cluster.folder.path(), kustomization).display().to_string()
}

fn write_in(parent: &Path, kustomization: &Value) -> PathBuf {
    let folder = tempfile::tempdir_in(parent).unwrap().keep();
    std::os::unix::fs::symlink(project_path(""), folder.join("node-autoscaling-policy")).unwrap();
    fs::write(folder.join("kustomization.yaml"), kustomization.to_string()).unwrap();
    folder
}

pub fn render(kustomization: &Value) -> Vec<Value> {
    render_beside(kustomization, &[])
}

/// The objects that kubectl makes of a kustomization that also lists the user's own `objects`.
pub fn render_beside(kustomization: &Value, objects: &[Value]) -> Vec<Value> {
    let (parent, mut kustomization) = (tempfile::tempdir().unwrap(), kustomization.clone());
    kustomization["resources"].as_array_mut().unwrap().push("own.yaml".into());
    let folder = write_in(parent.path(), &kustomization);
    fs::write(folder.join("own.yaml"), objects.iter().map(|it| format!("---\n{it}\n")).collect::<String>()).unwrap();
    serde_saphyr::from_multiple(&crate::stdout_of(Command::new("kubectl").arg("kustomize").arg(folder))).unwrap()
}
