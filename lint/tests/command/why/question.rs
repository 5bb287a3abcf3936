//! `--only`, for what does not wait.

use corpus::MAX;

use super::list;
use super::objects::*;
use crate::{lint, never_says, says};

#[test]
fn what_is_named_gets_an_answer_though_nothing_of_it_waits() {
    let placed =
        running("api-abc-1", "n", "1").with(owned("ReplicaSet", "api-abc")).labelled("pod-template-hash", "abc");
    let all = list(&[group("a", 1), node("n", "a"), placed, pod("9"), bootstrap("boot=yes"), infrastructure()]);
    let only = |subject| lint(&format!("--why all --only {subject}"), &[("all", &all)]);
    for subject in ["deploy/api", "deployment.apps/api", "rs/api-abc", "po/api-abc-1"] {
        let run = only(subject).success();
        says(&run, "Deployment default/api (1 pod): nothing waits for a Node\n");
        never_says(&run, "default/p");
    }
    says(&only("pod/p").code(1), "Pod default/p: blocked");
    says(&only("node/n").success(), "Node n of a (25% used): stays\n");
}

#[test]
fn a_manifest_that_seems_unchanged_is_unknown_if_a_rollout_would_stall() {
    let placed =
        running("web-abc-1", "n", "3").with(owned("ReplicaSet", "web-abc")).labelled("pod-template-hash", "abc");
    let with_max = |max: &str| {
        let manifest = web("Deployment", 1, &pod("3"));
        let all = list(&[
            group("a", 1).annotated(MAX, max),
            node("n", "a"),
            placed.clone(),
            manifest,
            bootstrap("boot=yes"),
            infrastructure(),
        ]);
        lint("--why all --only deploy/web", &[("all", &all)]).success()
    };
    says(&with_max("2"), "Deployment default/web (1 pod): nothing waits for a Node\n");
    says(&with_max("1"), "Deployment default/web (1 pod): unknown\n  Its Pods run. If the manifest changes");
    says(&with_max("1"), "It is at its max size of 1.");
}
