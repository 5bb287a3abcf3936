//! What the label lifts, and for which commit.

use corpus::read_text;

use super::{FILE, LABEL, group, scaling};

#[test]
fn the_label_approves_the_commit_that_it_was_given_on() {
    let pull_request = scaling(6, 2);
    pull_request.job("opened").run().expect(1, "If that is intended, add the label `machines-approved`.");
    pull_request.label("docs").run().expect(1, "add the label");
    pull_request.label("Machines-Approved").run().expect(0, "approves this commit").expect(0, "4 to delete");
    pull_request.label("urgent").run().expect(0, "approves this commit");
    pull_request.job("synchronize").run().expect(0, "approves this commit");

    let mut to_another_branch = pull_request.job("edited");
    to_another_branch.event["pull_request"]["base"]["ref"] = "release".into();
    to_another_branch.run().expect(1, "is not known to be for this commit");
}

#[test]
fn a_push_ends_the_approval_and_takes_the_label_off() {
    let (pull_request, label) = (scaling(6, 2), "ok: nodes/go?");
    pull_request.label(label).with("approval-label", label).run().expect(0, "approves this commit");
    pull_request.push(&[(FILE, &group("workers", 0))]);
    // This one overtakes the run for the push.
    pull_request.label("docs").with("approval-label", label).run().expect(1, "remove it and add it again");
    pull_request.job("synchronize").with("approval-label", label).run().expect(1, "add the label `ok: nodes/go?`");
    assert_eq!(pull_request.github.state().labels, ["docs"]);
}

#[test]
fn a_label_that_was_taken_off_approves_no_second_run() {
    let pull_request = scaling(6, 2);
    let job = pull_request.label(LABEL);
    job.run().expect(0, "approves this commit");
    pull_request.github.state().labels.clear();
    job.run().expect(1, "add the label");
}

#[test]
fn a_fork_can_be_approved_though_its_label_outlasts_a_push() {
    let pull_request = scaling(6, 2);
    pull_request.github.state().is_read_only = true;
    pull_request.label(LABEL).run().expect(0, "approves this commit");
    pull_request.push(&[(FILE, &group("workers", 0))]);
    pull_request.job("synchronize").run().expect(1, "remove it and add it again");
}

#[test]
fn a_record_of_approval_counts_only_from_the_action() {
    let pull_request = scaling(6, 2);
    pull_request.label(LABEL).run().expect(0, "approves this commit");
    pull_request.github.state().comments[0].author = "ada".to_owned();
    pull_request.job("reopened").run().expect(1, "is not known to be for this commit");
}

#[test]
fn the_label_lifts_neither_a_denial_nor_unreadable_input() {
    let pull_request = scaling(6, 2);
    pull_request.push(&[(FILE, &read_text("examples/invalid-limits.yaml"))]);
    let denied = pull_request.label(LABEL).run();
    denied.expect(1, "::error file=clusters/workers.yaml,line=7,col=5,title=limits-invalid::");
    assert!(pull_request.only_comment().contains("No label lifts that."));

    pull_request.push(&[(FILE, &format!("{}  a: [", group("workers", 2)))]);
    pull_request.label(LABEL).run().expect(2, "title=unreadable input");
    assert!(pull_request.only_comment().contains("could not read its input"));
}

#[test]
fn with_no_label_named_nothing_approves() {
    let finished = scaling(6, 2).label(LABEL).with("approval-label", "").run();
    assert!(!finished.expect(1, "one of the effects").summary.contains("label"));
}
