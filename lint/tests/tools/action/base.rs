//! What the change is compared with, from a shallow checkout.

use serde_json::json;

use super::pull_request::git;
use super::{FILE, PullRequest, group, scaling};

const OWN_CHANGE: &str = "Plan: 2 to add, 0 to replace, 0 to delete";

/// The pull request adds 2 machines in several commits, and since then others have deleted some on `main`.
fn overtaken() -> PullRequest {
    let (workers, batch) = (group("workers", 3), group("batch", 9));
    let pull_request = PullRequest::open(&[(FILE, &workers), ("batch.yaml", &batch)], &[(FILE, &group("workers", 4))]);
    pull_request.push(&[(FILE, &group("workers", 5))]);
    pull_request.commit("main", &[("batch.yaml", &group("batch", 1))]);
    pull_request
}

#[test]
fn the_merge_commit_is_compared_with_its_first_parent() {
    let pull_request = overtaken();
    let job = pull_request.job("opened");
    job.run().expect(0, OWN_CHANGE);
    let checkout = git(job.workspace.path(), "git rev-parse --is-shallow-repository; git status --porcelain");
    assert_eq!(checkout, "true");
}

#[test]
fn the_branch_itself_is_compared_with_where_it_forked() {
    let pull_request = overtaken();
    pull_request.job_at("topic", "opened").run().expect(0, OWN_CHANGE);
}

#[test]
fn a_checkout_without_the_change_is_no_all_clear() {
    let pull_request = scaling(6, 2);
    pull_request.job_at("main", "opened").run().expect(2, "The checkout lacks the pull request's commit");
}

#[test]
fn another_event_needs_a_base_and_gets_no_comment() {
    let pull_request = overtaken();
    let with_base = |base| {
        let mut job = pull_request.job_at("topic", "").with("base", base);
        job.event = json!({"ref": "refs/heads/topic"});
        job.run()
    };
    with_base("").expect(2, "give the input base");
    with_base("mian").expect(2, "'mian' could not be fetched");
    with_base("main").expect(0, OWN_CHANGE);
    with_base("origin/main").expect(0, OWN_CHANGE);
    with_base("HEAD^").expect(0, "Plan: 1 to add");
    assert!(pull_request.github.state().requests.is_empty());
}

#[test]
fn git_sends_the_token_once_and_does_not_keep_it() {
    let pull_request = scaling(6, 2);
    let (job, server) = (pull_request.job("opened"), &pull_request.github.url);
    let kept = format!("git config http.{server}/.extraheader 'Authorization: Basic of-the-checkout'");
    let configure = format!("git remote set-url origin {server}/org/fleet; {kept}; cat .git/config");
    let config = git(job.workspace.path(), &configure);
    // The mock does not speak git's protocol.
    job.run().expect(2, "could not be fetched");
    let state = pull_request.github.state();
    let request = &state.requests[0];
    assert!(request.target.starts_with("/org/fleet/info/refs"));
    assert_eq!(request.header("authorization"), ["Basic eC1hY2Nlc3MtdG9rZW46dG9rZW4tb2YtdGhlLWpvYg=="]);
    assert_eq!(git(job.workspace.path(), "cat .git/config"), config);
}
