//! A repository with one pull request, and the job that each of its events starts.

use std::collections::HashMap;
use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use super::github::GitHub;
use super::job::{Job, LINTER};
use crate::{bash, expect, run, write};

pub(super) type Files<'f> = &'f [(&'f str, &'f str)];

pub(super) struct PullRequest {
    pub github: GitHub,
    origin: TempDir,
    /// The base as events name it, which GitHub does not keep up to date.
    base: String,
}

impl PullRequest {
    /// From the branch `topic` to `main`.
    pub(super) fn open(base: Files<'_>, change: Files<'_>) -> Self {
        let origin = tempfile::tempdir().unwrap();
        git(origin.path(), "git init --initial-branch=main; git commit --allow-empty --message=first");
        let mut this = Self { github: GitHub::start(), origin, base: String::new() };
        this.base = this.commit("main", base);
        git(this.origin.path(), "git branch topic");
        this.push(change);
        this
    }

    pub(super) fn push(&self, files: Files<'_>) {
        self.github.state().head = self.commit("topic", files);
    }

    pub(super) fn commit(&self, branch: &str, files: Files<'_>) -> String {
        git(self.origin.path(), &format!("git checkout {branch}"));
        for (name, text) in files {
            write(self.origin.path(), name, text);
        }
        git(self.origin.path(), "git add .; git commit --quiet --allow-empty --message=next; git rev-parse HEAD")
    }

    /// With the checkout that `actions/checkout` makes by default: only GitHub's merge commit.
    pub(super) fn job(&self, activity: &str) -> Job {
        let merge =
            "git checkout --detach main; git merge --no-ff --message=merge topic; git update-ref refs/pull/7/merge @";
        git(self.origin.path(), merge);
        self.job_at("refs/pull/7/merge", activity)
    }

    pub(super) fn job_at(&self, revision: &str, activity: &str) -> Job {
        let workspace = tempfile::tempdir().unwrap();
        let origin = self.origin.path().display();
        git(workspace.path(), &format!("git init; git remote add origin 'file://{origin}'"));
        git(workspace.path(), &format!("git fetch --depth=1 origin {revision}; git checkout FETCH_HEAD"));
        let (head, base) = (json!({"sha": self.github.state().head}), json!({"sha": self.base, "ref": "main"}));
        Job {
            workspace,
            event: json!({"action": activity, "pull_request": {"number": 7, "head": head, "base": base}}),
            server: self.github.url.clone(),
            inputs: HashMap::from([("linter", LINTER.to_owned())]),
            env: HashMap::new(),
        }
    }

    /// Adds a label, and gives the job that this starts.
    pub(super) fn label(&self, name: &str) -> Job {
        self.github.state().labels.push(name.to_owned());
        let mut job = self.job("labeled");
        job.event["label"] = json!({"name": name});
        job
    }

    #[track_caller]
    pub(super) fn only_comment(&self) -> String {
        let comments = self.github.state().comments.clone();
        assert_eq!(comments.len(), 1, "{comments:?}");
        comments[0].body.clone()
    }
}

/// Runs a script without the user's own configuration of git, and returns what it prints.
pub(super) fn git(folder: &Path, script: &str) -> String {
    let mut command = bash(script);
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("EMAIL", "ada@example.com");
    let output = run(command.env("GIT_AUTHOR_NAME", "Ada").env("GIT_COMMITTER_NAME", "Ada"), folder);
    expect(&output, 0, "");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}
