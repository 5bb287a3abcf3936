//! Runs Helm and kubectl, with no cluster.

use std::fs;
use std::process::Command;

use serde_json::{Deserializer, Value};

use crate::chart::Objects;

pub(super) struct Run {
    pub succeeded: bool,
    pub output: String,
    pub messages: String,
}

/// Runs the command in a folder whose `input.yaml` holds the text.
fn run(command: &mut Command, input: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input.yaml"), input).unwrap();
    let output = command.env("KUBECONFIG", "no-cluster").current_dir(&folder).output().expect("it is on PATH");
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run { succeeded: output.status.success(), output: text(&output.stdout), messages: text(&output.stderr) }
}

pub(super) fn helm(arguments: &[&str], flags: &[String], mut values: Value) -> Run {
    values["repository"] = "host/org".into();
    // YAML takes some characters only as escapes, and JSON does not escape them.
    let escaped =
        |it: char| if ('\u{7f}'..='\u{ffff}').contains(&it) { format!(r"\u{:04x}", u32::from(it)) } else { it.into() };
    let chart = corpus::project_path("charts/node-autoscaling-policy");
    let mut helm = Command::new("helm");
    helm.args(arguments).arg(chart).arg("--values=input.yaml").args(flags);
    run(&mut helm, &values.to_string().chars().map(escaped).collect::<String>())
}

/// YAML readers differ on which text is a number or a boolean. The cluster gets what Kubernetes' own makes of it.
pub(super) fn read_as_kubernetes_does(manifests: &str) -> Objects {
    let arguments = ["annotate", "--local", "--filename=input.yaml", "--output=json", "read=yes"];
    let run = run(Command::new("kubectl").args(arguments), manifests);
    assert!(run.succeeded, "{}", run.messages);
    Objects(Deserializer::from_str(&run.output).into_iter().map(Result::unwrap).collect())
}
