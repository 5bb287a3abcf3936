//! The command, as users run it.

mod api_versions;
mod chart;
mod classes;
mod coverage;
mod flux;
mod formats;
mod list;
mod node_pools;
mod plan;
mod plan_cases;
mod plan_reach;
mod pull_requests;
mod reading;
mod repository;
mod secrets;
mod settings;
mod snapshots;
mod terraform;
mod text;
mod totals;
mod transcript;
mod unread;
mod why;

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use corpus::{MAX, MIN, read_text};
use serde_json::{Value, json};
use tempfile::TempDir;

const HEAD: &str = "apiVersion: cluster.x-k8s.io/v1beta2\nkind: MachineDeployment\n";

/// Its min is on line 6.
fn group(min: &str, max: &str) -> String {
    format!("{HEAD}metadata:\n  name: a\n  annotations:\n    {MIN}: {min}\n    {MAX}: {max}\n")
}

/// A Cluster of the class `base`, with one pool entry.
fn cluster(name: &str, annotations: Value) -> String {
    let entry = json!({ "name": "workers", "class": "web", "metadata": { "annotations": annotations } });
    let topology = json!({ "classRef": { "name": "base" }, "workers": { "machineDeployments": [entry] } });
    object("Cluster", name, json!({ "topology": topology }))
}

/// The class `base`. The annotations, which start on line 15, are on its second entry.
fn class(annotations: Value) -> String {
    let entries = json!([{ "class": "unused" }, { "class": "web", "metadata": { "annotations": annotations } }]);
    object("ClusterClass", "base", json!({ "workers": { "machineDeployments": entries } }))
}

fn object(kind: &str, name: &str, spec: Value) -> String {
    let head = format!(r#""apiVersion": "cluster.x-k8s.io/v1beta2",{0}"kind": "{kind}",{0}"#, '\n');
    format!("{{\n{head}\"metadata\": {{\"name\": \"{name}\"}},\n\"spec\": {spec:#}}}\n")
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files.iter().filter(|(name, _)| *name != "-") {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    folder
}

fn lint_in(folder: &Path, arguments: &str, stdin: &str) -> Assert {
    let mut command = cargo_bin_cmd!("node-autoscaling-lint");
    command
        .args(arguments.split_whitespace())
        .env_remove("CLICOLOR_FORCE")
        .env_remove("GITHUB_STEP_SUMMARY")
        .current_dir(folder);
    command.write_stdin(stdin).assert()
}

/// Runs in a new folder that holds the files. The one named `-` is standard input.
fn lint(arguments: &str, files: &[(&str, &str)]) -> Assert {
    let stdin = files.iter().find(|(name, _)| *name == "-").map_or("", |(_, text)| text);
    lint_in(folder_with(files).path(), arguments, stdin)
}

fn samples() -> PathBuf {
    corpus::project_path("lint/tests/files")
}

fn on_samples(arguments: &str) -> Assert {
    lint_in(&samples(), arguments, "")
}

fn stdout(run: &Assert) -> &str {
    str::from_utf8(&run.get_output().stdout).unwrap()
}

#[track_caller]
fn says(run: &Assert, words: &str) {
    assert!(stdout(run).contains(words), "{words:?} is not in:\n{}", stdout(run));
}

#[track_caller]
fn never_says(run: &Assert, words: &str) {
    assert!(!stdout(run).contains(words), "{words:?} is in:\n{}", stdout(run));
}

fn json_of(run: &Assert) -> Value {
    serde_json::from_str(stdout(run)).unwrap()
}

fn report(arguments: &str, files: &[(&str, &str)]) -> Value {
    json_of(&lint(&format!("--format json {arguments}"), files))
}

fn findings(arguments: &str, files: &[(&str, &str)]) -> Vec<String> {
    rules_and_lines(&report(arguments, files))
}

/// Each finding as `rule@line`.
fn rules_and_lines(report: &Value) -> Vec<String> {
    assert_eq!(report["errors"], json!([]));
    let findings = report["findings"].as_array().unwrap().iter();
    findings.map(|it| format!("{}@{}", it["rule"].as_str().unwrap(), it["line"])).collect()
}
