//! The summary, the annotations and the one comment.

use std::process::Command;

use super::github::{BOT, Comment};
use super::job::LINTER;
use super::{FILE, group, scaling};
use crate::{expect, run, write};

#[test]
fn a_plan_is_annotated_summed_up_and_kept_in_one_comment() {
    let pull_request = scaling(3, 5);
    let first = pull_request.job("opened").run();
    first.expect(0, "::notice file=clusters/workers.yaml,line=6,col=3,title=plan::workers: grows from 3 to 5");
    assert!(first.summary.starts_with("### Plan: 2 to add"), "{first:?}");
    assert!(pull_request.only_comment().contains(first.summary.trim_end()));

    pull_request.push(&[(FILE, &group("workers", 3))]);
    pull_request.job("synchronize").run().expect(0, "no change");
    let comment = pull_request.only_comment();
    assert!(comment.contains("no change") && !comment.contains("2 to add"), "{comment}");
    assert!(comment.contains(&pull_request.github.state().head));
}

#[test]
fn the_comment_is_found_on_a_later_page_behind_its_lookalikes() {
    let pull_request = scaling(3, 5);
    pull_request.job("opened").run().expect(0, "2 to add");
    let body = pull_request.only_comment();
    let copied = Comment { author: "github-actions".to_owned(), body: body.clone() };
    let quoted = Comment { author: BOT.to_owned(), body: format!("Another job quotes {body}") };
    let others: Vec<_> = [copied, quoted].into_iter().cycle().take(200).collect();
    pull_request.github.state().comments.splice(..0, others.clone());

    pull_request.push(&[(FILE, &group("workers", 7))]);
    pull_request.job("synchronize").run().expect(0, "4 to add");
    let comments = pull_request.github.state().comments.clone();
    assert!(comments.len() == 201 && comments[..200] == others && comments[200].body.contains("4 to add"));
}

#[test]
fn jobs_for_different_paths_keep_a_comment_each() {
    let pull_request = scaling(3, 5);
    for path in [".", "clusters", "."] {
        pull_request.job("opened").with("path", path).run().expect(0, "2 to add");
    }
    assert_eq!(pull_request.github.state().comments.len(), 2);
}

#[test]
fn a_run_for_an_older_commit_leaves_the_comment() {
    let pull_request = scaling(3, 5);
    let slow = pull_request.job("opened");
    pull_request.push(&[(FILE, &group("workers", 7))]);
    pull_request.job("synchronize").run().expect(0, "4 to add");
    slow.run().expect(0, "has a newer commit");
    assert!(pull_request.only_comment().contains("4 to add"));
}

#[test]
fn a_token_that_cannot_comment_changes_no_verdict() {
    for (count, status) in [(5, 0), (1, 1)] {
        let pull_request = scaling(3, count);
        pull_request.github.state().is_read_only = true;
        let finished = pull_request.job("opened").run();
        finished.expect(status, "::warning::The comment could not be written").expect(status, "### Plan:");
    }
    let pull_request = scaling(3, 5);
    pull_request.job("opened").with("token", "expired").run().expect(0, "The labels could not be read");
}

#[test]
fn the_comment_can_be_turned_off() {
    let pull_request = scaling(3, 5);
    pull_request.job("opened").with("comment", "false").run().expect(0, "### Plan: 2 to add");
    assert_eq!(pull_request.github.state().comments, []);
}

#[test]
fn the_linter_adds_to_the_summary_of_any_step_or_says_why_it_cannot() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), FILE, group("workers", 3));
    write(folder.path(), "summary.md", "Earlier text\n");
    let lint = |summary| {
        let mut command = Command::new(LINTER);
        run(command.args(["clusters", "--format=github"]).env("GITHUB_STEP_SUMMARY", summary), folder.path())
    };
    expect(&lint("summary.md"), 0, "Checked 1 object");
    let summary = std::fs::read_to_string(folder.path().join("summary.md")).unwrap();
    assert!(summary.starts_with("Earlier text\n### Checked 1 object"), "{summary}");
    expect(&lint("missing/summary.md"), 2, "missing/summary.md, which GITHUB_STEP_SUMMARY names");
}
