//! `--only`, for what does not wait.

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
