//! Runs the steps of `action.yml` as GitHub's runner would.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use corpus::{project_path, read_yaml};
use serde_json::Value;
use tempfile::TempDir;

use super::github::TOKEN;
use crate::{bash, run, words, write};

pub(super) const LINTER: &str = env!("CARGO_BIN_EXE_node-autoscaling-lint");

pub(super) struct Job {
    pub workspace: TempDir,
    pub event: Value,
    /// Where the mock of GitHub is.
    pub server: String,
    pub inputs: HashMap<&'static str, String>,
    /// What the workflow sets for every step.
    pub env: HashMap<&'static str, String>,
}

#[derive(Debug)]
pub(super) struct Finished {
    pub status: i32,
    pub log: String,
    pub summary: String,
}

impl Job {
    pub(super) fn with(mut self, input: &'static str, value: &str) -> Self {
        self.inputs.insert(input, value.to_owned());
        self
    }

    pub(super) fn run(&self) -> Finished {
        let action = read_yaml("action.yml");
        let mut context = self.context(&action);
        let runner = tempfile::tempdir().unwrap();
        write(runner.path(), "event.json", self.event.to_string());
        write(runner.path(), "summary", "");
        let read = |name| fs::read_to_string(runner.path().join(name)).unwrap();

        let (mut status, mut log) = (0, String::new());
        for step in action["runs"]["steps"].as_array().unwrap() {
            let script = step["run"].as_str().unwrap();
            assert!(step["shell"] == "bash" && !script.contains("${{"), "a value could become code in {script}");
            write(runner.path(), "output", "");
            let mut command = self.step(script, runner.path());
            for (name, value) in step["env"].as_object().unwrap() {
                command.env(name, evaluate(value, &context));
            }
            let output = run(&mut command, self.workspace.path());
            log += &words(&output);
            status = output.status.code().unwrap();
            if status != 0 {
                break;
            }
            for (name, value) in read("output").lines().map(|line| line.split_once('=').unwrap()) {
                context.insert(format!("steps.{}.outputs.{name}", step["id"].as_str().unwrap()), value.to_owned());
            }
        }
        Finished { status, log, summary: read("summary") }
    }

    /// The value of each expression that the steps may use at the start.
    fn context(&self, action: &Value) -> HashMap<String, String> {
        let declared = action["inputs"].as_object().unwrap();
        assert!(self.inputs.keys().all(|name| declared.contains_key(*name)), "{:?}", self.inputs);
        let mut context = HashMap::from([
            ("github.token".to_owned(), TOKEN.to_owned()),
            ("github.action_repository".to_owned(), "org/policy".to_owned()),
        ]);
        for (name, input) in declared {
            let given = self.inputs.get(name.as_str()).cloned();
            context.insert(format!("inputs.{name}"), given.unwrap_or_else(|| evaluate(&input["default"], &context)));
        }
        context
    }

    /// It inherits only PATH, so that a job which runs these tests lends them neither its token nor its addresses.
    fn step(&self, script: &str, runner: &Path) -> std::process::Command {
        let mut command = bash(script);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).envs(&self.env);
        command.env("HOME", runner).env("RUNNER_TEMP", runner).env("GITHUB_ACTION_PATH", project_path(""));
        command.env("GITHUB_EVENT_PATH", runner.join("event.json"));
        command.env("GITHUB_OUTPUT", runner.join("output")).env("GITHUB_STEP_SUMMARY", runner.join("summary"));
        command.env("GITHUB_SERVER_URL", &self.server).env("GITHUB_API_URL", &self.server);
        command.env("GITHUB_GRAPHQL_URL", format!("{}/graphql", self.server));
        command.env("GITHUB_REPOSITORY", "org/fleet").env("GITHUB_RUN_ID", "1");
        command
    }
}

/// A value of `action.yml` is plain text, or else one expression that names something.
fn evaluate(value: &Value, context: &HashMap<String, String>) -> String {
    let text = value.as_str().unwrap_or_default();
    match text.strip_prefix("${{ ").and_then(|rest| rest.strip_suffix(" }}")) {
        Some(name) => context.get(name).unwrap_or_else(|| panic!("nothing has set {name}")).clone(),
        None => text.to_owned(),
    }
}

impl Finished {
    /// The text must be in the log or in the summary.
    #[track_caller]
    pub(super) fn expect(&self, status: i32, text: &str) -> &Self {
        let has_text = self.log.contains(text) || self.summary.contains(text);
        assert!(self.status == status && has_text, "status {}\n{}\n{}", self.status, self.log, self.summary);
        self
    }
}
