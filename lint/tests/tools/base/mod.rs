//! `--base`, with the real git, kustomize and Helm.

mod argo;
mod charts;
mod each;
mod fetching;
mod flux;
mod git;
mod identity;
mod kustomize;
mod untrusted;

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

use super::{expect, run, words, write};

const NOTHING: [&str; 0] = [];
const OWN_URL: &str = "https://git.example.invalid/team/fleet.git";

/// Its version is on line 9.
fn workers(name: &str, version: &str) -> String {
    format!(
        "apiVersion: cluster.x-k8s.io/v1beta2\nkind: MachineDeployment\nmetadata: {{name: {name}}}\nspec:\n  clusterName: c\n  \
         replicas: 3\n  template:\n    spec:\n      version: {version}\n"
    )
}

fn pool() -> String {
    "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: apps}\nspec:\n  template:\n    spec:\n      \
     nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: apps}\n      requirements: []\n"
        .to_owned()
}

fn class(image: &str) -> String {
    format!(
        "apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: {{name: apps}}\nspec:\n  amiSelectorTerms:\n    \
         - alias: al2023@{image}\n"
    )
}

fn object(api_version: &str, kind: &str, name: &str, rest: &str) -> String {
    format!("---\napiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: {name}}}\n{rest}\n")
}

/// A clone of `OWN_URL`, whose first commit is the base.
struct Repository(TempDir);

impl Repository {
    fn new(files: &[(&str, &str)]) -> Self {
        let repository = Self(TempDir::new().unwrap());
        repository.git("init --quiet --initial-branch=main").git(&format!("remote add origin {OWN_URL}"));
        for (name, text) in files {
            repository.write(name, text);
        }
        repository.commit();
        repository
    }

    /// With a chart in `chart`, whose group takes its name from the release and its version from the values.
    fn with_chart(files: &[(&str, &str)]) -> Self {
        let chart = [
            ("chart/Chart.yaml", "apiVersion: v2\nname: fleet\nversion: 1.0.0\n"),
            ("chart/values.yaml", "version: v1.34.1\n"),
            ("chart/templates/workers.yaml", &workers("'{{ .Release.Name }}'", "{{ .Values.version }}")),
        ];
        Self::new(&[&chart[..], files].concat())
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn git(&self, arguments: &str) -> &Self {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]).args(arguments.split(' '));
        expect(&run(&mut git, self.path()), 0, "");
        self
    }

    fn commit(&self) -> &Self {
        self.git("add --all").git("commit --quiet --allow-empty --message=change")
    }

    fn reset(&self) -> &Self {
        self.git("reset --quiet --hard").git("clean --quiet -fd")
    }

    fn write(&self, name: &str, text: &str) -> &Self {
        write(self.path(), name, text);
        self
    }

    fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = std::fs::read_to_string(self.path().join(name)).unwrap();
        assert!(text.contains(old), "{name} has no {old:?}");
        self.write(name, &text.replace(old, new))
    }

    fn remove(&self, name: &str) -> &Self {
        self.git(&format!("rm --quiet -rf {name}"))
    }

    fn linter(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(assert_cmd::cargo::cargo_bin!("node-autoscaling-lint"));
        command.args(["--base", "HEAD", "--plan"]).args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> Output {
        run(&mut self.linter(arguments), self.path())
    }

    fn report(&self, arguments: &[&str]) -> Value {
        report_of(&self.run(&[&["--format", "json"], arguments].concat()))
    }

    fn plan(&self) -> Vec<String> {
        changes(&self.report(&[]))
    }

    /// The plan is unknown for these reasons alone, and nothing looks deleted.
    #[track_caller]
    fn is_unread(&self, arguments: &[&str], file: &str, why: &str) {
        let report = self.report(arguments);
        assert_eq!(changes(&report), [format!("{file} unknown")], "{report:#}");
        assert!(report["unread"][0]["message"].as_str().unwrap().contains(why), "{:#}", report["unread"]);
    }
}

fn report_of(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", words(output)))
}

/// Each as `folder: name effects at file:line`, or for a file as `file unknown`.
fn changes(report: &Value) -> Vec<String> {
    assert_eq!(report["errors"], serde_json::json!([]));
    let describe = |change: &Value| {
        let (start, cause) = (format!("{} {}", change["name"], change["effects"]), &change["causes"][0]);
        let text = match (&change["folder"], change["kind"] == "File") {
            (_, true) => start,
            (Value::Null, _) => format!("{start} at {}:{}", cause["file"], cause["line"]),
            (folder, _) => format!("{folder}: {start} at {}:{}", cause["file"], cause["line"]),
        };
        text.replace(['"', '[', ']'], "")
    };
    report["changes"].as_array().unwrap().iter().map(describe).collect()
}

/// A folder with a program that runs this script.
fn program(name: &str, script: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    write(folder.path(), name, format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(folder.path().join(name), std::fs::Permissions::from_mode(0o755)).unwrap();
    folder
}

fn path_with(folder: &TempDir) -> String {
    format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap())
}
