//! A pod that asks only cluster-autoscaler to leave it alone.

use e2e_tests::harness::api::EVENTS;
use e2e_tests::harness::objects::name_of;
use e2e_tests::wait_until;
use serde_json::json;

use super::CAPACITY_TYPE;
use crate::stage::{NODE_CLAIMS, Pool, Stage, pod_for};

/// Starts the pod on a Node that is far too large for it, as a neighbour has come and gone.
fn start_on_a_large_node(stage: &Stage, name: &str) {
    stage.create_pools(&[pool(name)]);
    let neighbour = [pod_for(name, &format!("{name}-neighbour"), "6")];
    stage.create_pods(&neighbour);
    stage.wait_for_nodes(name, 1);
    let mut pod = pod_for(name, name, "100m");
    pod["metadata"]["annotations"] = json!({ "cluster-autoscaler.kubernetes.io/safe-to-evict": "false" });
    stage.create_pods(&[pod]);
    wait_until("the pod runs", || stage.pod(name).unwrap()["status"]["phase"] == "Running");
    stage.delete_pods(&neighbour);
}

/// Karpenter does not replace one spot Node with another.
fn pool(name: &str) -> Pool {
    Pool::new(name).require(CAPACITY_TYPE, "In", &["on-demand"])
}

pub(crate) fn start_an_unaligned_pod(stage: &Stage) {
    start_on_a_large_node(stage, "unaligned");
}

pub(crate) fn only_the_aligned_pod_keeps_its_node(stage: &Stage) {
    start_on_a_large_node(stage, "aligned");
    let claims = || stage.in_pool(NODE_CLAIMS, "aligned").iter().map(|it| name_of(it).to_owned()).collect::<Vec<_>>();
    let before = claims();
    for name in ["aligned", "unaligned"] {
        stage.apply(&pool(name).consolidating(&json!([{ "nodes": "1" }]))).is_accepted_in_silence();
    }

    wait_until("the pod that came before the policy is evicted", || stage.pod("unaligned").is_none());
    wait_until("Karpenter says what keeps the other Node", || {
        let events =
            stage.api.list(&format!("{}?fieldSelector=involvedObject.name%3D{}", EVENTS.within(""), before[0]));
        events
            .iter()
            .any(|it| it["reason"] == "DisruptionBlocked" && it["message"].to_string().contains("do-not-disrupt"))
    });
    assert_eq!(claims(), before);
    assert_eq!(stage.pod("aligned").unwrap()["status"]["phase"], "Running");
}
