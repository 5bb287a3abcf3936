//! Incidents on a cloud's own groups, of which only the autoscaler's status and Events tell.

use e2e_tests::harness::storage::{self, ZONES};
use e2e_tests::harness::why::incident::{self, Inquiry};
use e2e_tests::harness::why::{self, eks_group, random};
use e2e_tests::wait_until;
use serde_json::json;

use super::{NAMESPACE, filler, has_node, pod_for};
use crate::stage::autoscaler;
use crate::stage::kwok::{Cloud, Group};

const FLAGS: [&str; 3] =
    ["--max-node-provision-time=20s", "--initial-node-group-backoff-duration=30m", "--scale-down-unneeded-time=1h"];
const REFUSAL: &str = "VcpuLimitExceeded: this account may run no more servers";

pub(crate) fn are_named() {
    let [healthy, refused, unready] = ["healthy", "refused", "unready"].map(Group::new);
    let never_ready = json!({
        "spec": { "taints": [{ "key": "node.kubernetes.io/not-ready", "effect": "NoSchedule" }] },
        "status": { "conditions": [{ "type": "Ready", "status": "False", "reason": "KubeletNotReady" }] },
    });
    let groups = [healthy.clone(), refused.clone(), Group { size: 0, patch: never_ready, ..unready.clone() }];
    let cloud = Cloud::start(&groups);
    let (admin, api) = (&cloud.cluster.admin, &cloud.api);
    let (mut inquiry, deployment) = (Inquiry::open(&cloud.cluster, NAMESPACE), autoscaler::deploy(api, "kwok", &FLAGS));
    cloud.create(&[filler(&healthy), filler(&refused)]);

    cloud.write_status();
    deployment.crash();
    cloud.create(&[pod_for(&healthy, "1")]);
    incident::wait_for_event(api, NAMESPACE, "healthy", "FailedScheduling");
    why::record(admin, &[], "kwok-down");
    inquiry.expect("healthy", "broken", "");
    deployment.recover();
    let _autoscaler = cloud.start_autoscaler(&FLAGS);
    wait_until("the pod gets a Node once the autoscaler is back", || has_node(&cloud, "healthy"));

    incident::refuse(admin, "nodes", "create", &refused.template(), REFUSAL);
    let mut stranded = random::plain(NAMESPACE, "stranded", json!({}), "1");
    cloud.create(&storage::add_disk(&mut stranded, ZONES[2]));
    storage::wait_until_bound(api);
    cloud.create(&[stranded, pod_for(&refused, "1"), pod_for(&unready, "1")]);
    for group in [&refused, &unready] {
        autoscaler::wait_for_status(api, &eks_group(&group.name), "/scaleUp/status", "Backoff");
    }
    incident::wait_for_event(api, NAMESPACE, "stranded", "NotTriggerScaleUp");
    why::record(admin, &[], "kwok-incidents");
    inquiry.expect("refused", "failing", REFUSAL);
    inquiry.expect("unready", "failing", "");
    inquiry.expect("stranded", "volume", ZONES[2]);
    assert!(!["refused", "unready", "stranded"].iter().any(|pod| has_node(&cloud, pod)));
    inquiry.close();
}
