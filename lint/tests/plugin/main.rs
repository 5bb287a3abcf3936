//! `kubectl why`, against API servers of the tests' own.

mod access;
mod faults;
mod objects;
mod questions;
mod server;

use std::io::Write;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};
use server::Server;

const TOKEN: &str = "hunter2";

/// The contexts are `workload`, which is the current one and has the namespace `shop`, and `management`.
fn kubeconfig(workload: &Server, management: &Server) -> Value {
    let context = |name| json!({ "name": name, "context": { "cluster": name, "user": "u", "namespace": "shop" } });
    let cluster = |name, server: &Server| json!({ "name": name, "cluster": { "server": server.url } });
    json!({
        "current-context": "workload",
        "contexts": [context("workload"), context("management")],
        "clusters": [cluster("workload", workload), cluster("management", management)],
        "users": [{ "name": "u", "user": { "token": TOKEN } }],
    })
}

/// No run may print the token.
fn run(kubeconfig: &impl ToString, arguments: &str, stdin: &str) -> Assert {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(kubeconfig.to_string().as_bytes()).unwrap();
    let mut command = cargo_bin_cmd!("kubectl-why");
    command.args(arguments.split_whitespace()).env_clear().env("KUBECONFIG", file.path());
    let run = command.write_stdin(stdin).assert();
    assert!(!words(&run).contains(TOKEN), "{}", words(&run));
    run
}

fn ask(server: &Server, arguments: &str) -> Assert {
    run(&kubeconfig(server, server), arguments, "")
}

fn words(run: &Assert) -> String {
    String::from_utf8([&run.get_output().stdout[..], &run.get_output().stderr].concat()).unwrap()
}

#[track_caller]
fn says(run: &Assert, expected: &str) {
    assert!(words(run).contains(expected), "{expected:?} is not in:\n{}", words(run));
}

fn json_of(run: &Assert) -> Value {
    serde_json::from_slice(&run.get_output().stdout).unwrap()
}

/// Each pod and Node, as in `large blocked, a fits, n stays`.
fn verdicts(run: &Assert) -> String {
    let report = json_of(run);
    let items = ["pods", "nodes"].into_iter().flat_map(|list| report[list].as_array().unwrap());
    let verdict = |item: &Value| format!("{} {}", item["name"].as_str().unwrap(), item["verdict"].as_str().unwrap());
    items.map(verdict).collect::<Vec<_>>().join(", ")
}

const ALL_VERDICTS: &str = "large blocked, a fits, b fits, c fits, d fits, n stays";
