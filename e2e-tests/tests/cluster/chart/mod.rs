//! `make test-chart`: what the chart renders, and its life in a real API server.

mod life;
mod notes;
mod render;
mod settings;

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use serde_json::Value;

/// The objects that a chart rendered, or that a cluster holds.
struct Objects(Vec<Value>);

/// Runs Helm on the chart's folder, with no cluster. Gives its output, or its error.
fn helm(arguments: &[&str], values: &Value) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("values.yaml"), values.to_string()).unwrap();
    let mut helm = Command::new("helm");
    helm.args(arguments).arg(corpus::project_path("charts/node-autoscaling-policy")).arg("--values=values.yaml");
    let output = helm.env("KUBECONFIG", "no-cluster").current_dir(&folder).output().expect("helm is on PATH");
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().map(|item| item.as_str().unwrap())
}

impl Objects {
    fn parse(text: &str) -> Self {
        Self(serde_saphyr::from_multiple(text).unwrap())
    }

    fn of_kind(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.0.iter().filter(move |object| object["kind"] == kind)
    }

    fn policies(&self) -> impl Iterator<Item = &Value> {
        self.of_kind("ClusterAdmissionPolicy")
    }

    fn names(&self) -> BTreeSet<&str> {
        self.0.iter().map(|object| object["metadata"]["name"].as_str().unwrap()).collect()
    }

    fn covers(&self) -> BTreeSet<&str> {
        self.policies().map(cover_of).collect()
    }

    fn spec(&self, cover: &str) -> &Value {
        &self.policies().find(|it| cover_of(it) == cover).unwrap_or_else(|| panic!("{cover} is not covered"))["spec"]
    }

    /// What the policies are sent, each as `group/version/resource`.
    fn sent(&self) -> BTreeSet<String> {
        let mut sent = BTreeSet::new();
        for rule in self.policies().flat_map(|policy| policy["spec"]["rules"].as_array().unwrap()) {
            let group = rule["apiGroups"][0].as_str().unwrap();
            for version in strings(&rule["apiVersions"]) {
                sent.extend(strings(&rule["resources"]).map(|resource| format!("{group}/{version}/{resource}")));
            }
        }
        sent
    }

    /// What the roles allow, each as `verb resource.group`.
    fn rights(&self) -> BTreeSet<String> {
        let mut rights = BTreeSet::new();
        for rule in self.of_kind("ClusterRole").flat_map(|role| role["rules"].as_array().unwrap()) {
            let group = rule["apiGroups"][0].as_str().unwrap();
            for verb in strings(&rule["verbs"]) {
                rights.extend(strings(&rule["resources"]).map(|resource| format!("{verb} {resource}.{group}")));
            }
        }
        rights
    }
}

fn cover_of(policy: &Value) -> &str {
    policy["metadata"]["annotations"]["node-autoscaling-policy/covers"].as_str().unwrap()
}
