//! NodePools with a count.

use serde_json::json;

use crate::stage::{Pool, Stage};

pub(crate) fn shrinking_is_warned_of_and_no_budget_stops_it(stage: &Stage) {
    let with_count = |count: u32| Pool::new("static").of_four_cpus().with(&json!({ "replicas": count }));
    stage.apply(&with_count(3)).is_accepted_in_silence();
    stage.wait_for_nodes("static", 3);

    let without_count = stage.apply(&Pool::new("static").of_four_cpus());
    assert!(without_count.stderr.contains("Cannot transition NodePool between static"), "{}", without_count.stderr);

    stage.apply(&with_count(1)).warns("karpenter-replicas-shrunk");
    stage.wait_for_nodes("static", 1);

    stage.apply(&with_count(3).renamed("static-short").limit("nodes", "2")).warns("karpenter-limits-doubtful");
    stage.wait_for_nodes("static-short", 2);
}
