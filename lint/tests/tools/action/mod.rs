//! `action.yml`, with the real linter and git, against a mock of GitHub.

mod github;
mod job;
mod pull_request;

mod approval;
mod base;
mod comment;
mod inputs;
mod release;

use pull_request::PullRequest;

const LABEL: &str = "machines-approved";
const FILE: &str = "clusters/workers.yaml";

/// Its count is on line 6.
fn group(name: &str, replicas: u32) -> String {
    let head = "apiVersion: cluster.x-k8s.io/v1beta2\nkind: MachineDeployment";
    format!("{head}\nmetadata: {{name: {name}}}\nspec:\n  clusterName: prod\n  replicas: {replicas}\n")
}

/// A pull request that changes one group's count.
fn scaling(from: u32, to: u32) -> PullRequest {
    PullRequest::open(&[(FILE, &group("workers", from))], &[(FILE, &group("workers", to))])
}
