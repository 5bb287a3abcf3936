//! Incidents behind Cluster API and cluster-autoscaler, each of which `kubectl why` must name.

use e2e_tests::harness::objects::condition;
use e2e_tests::harness::storage::{self, ZONE, ZONES};
use e2e_tests::harness::why::incident::{self, Inquiry};
use e2e_tests::harness::why::{self, random};
use e2e_tests::wait_until;
use serde_json::{Value, json};

use super::{CLUSTER, KINDS, Play};
use crate::stage::{
    FAULT_LABEL, Management, NO_CAPACITY, NO_CAPACITY_MESSAGE, POOL_LABEL, PREDICTED_LABELS, Pool, SILENCE, autoscaler,
};

const FLAGS: [&str; 3] = [
    "--node-group-auto-discovery=clusterapi:namespace=why",
    "--initial-node-group-backoff-duration=30m",
    "--scale-down-unneeded-time=1h",
];
const PROVISION_TIME: &str = "cluster.x-k8s.io/autoscaling-options-maxnodeprovisiontime";

fn pool(name: &str) -> Pool {
    let labels = format!("{POOL_LABEL}={CLUSTER}.{name},{ZONE}={}", ZONES[0]);
    Pool::new(name).class(ZONES[0]).replicas(0).limits(0, 3).annotation(PREDICTED_LABELS, labels)
}

fn pod_for(pool: &str) -> Value {
    random::plain(CLUSTER, pool, json!({ POOL_LABEL: format!("{CLUSTER}.{pool}") }), "3")
}

fn status_name(pool: &str) -> String {
    format!("MachineDeployment/{CLUSTER}/{pool}")
}

pub(crate) fn are_named(management: &Management) {
    let (play, admin, api) = (Play::start(management), &management.cluster.admin, &management.api);
    let start_autoscaler = || management.start_autoscaler_with(|command| _ = command.args(FLAGS));
    let mut inquiry = Inquiry::open(&management.cluster, CLUSTER);
    let deployment = autoscaler::deploy(api, "clusterapi", &FLAGS);
    play.create_groups(&[pool("healthy")]);

    let first_run = start_autoscaler();
    autoscaler::wait_for_status(api, &status_name("healthy"), "/health/status", "Healthy");
    drop(first_run);
    deployment.crash();
    play.create(&[pod_for("healthy")]);
    incident::wait_for_event(api, CLUSTER, "healthy", "FailedScheduling");
    why::record(admin, KINDS, "cluster-api-down");
    inquiry.expect("healthy", "broken", "");
    deployment.recover();
    let _autoscaler = start_autoscaler();
    wait_until("the pod gets a Node once the autoscaler is back", || incident::has_node(api, CLUSTER, "healthy"));

    plant(&play);
    why::record(admin, KINDS, "cluster-api-incidents");
    inquiry.expect_on_its_way("slow");
    inquiry.expect("sold-out", "failing", NO_CAPACITY_MESSAGE);
    inquiry.expect("unjoined", "failing", "");
    inquiry.expect("timed-out", "failing", "");
    inquiry.expect("stranded", "volume", ZONES[2]);
    assert!(
        !["slow", "sold-out", "unjoined", "timed-out", "stranded"]
            .iter()
            .any(|it| incident::has_node(api, CLUSTER, it))
    );
    inquiry.close();
}

/// Returns once the controllers have reported each incident.
fn plant(play: &Play<'_>) {
    let api = &play.management.api;
    play.create(&[play.workload.bootstrap_template("refused", Some("node-role.kubernetes.io/worker="))]);
    let pools = [
        pool("slow").label(FAULT_LABEL, SILENCE),
        pool("sold-out").label(FAULT_LABEL, NO_CAPACITY),
        // At its min, the autoscaler leaves the Machine in place.
        pool("unjoined").class("refused").replicas(1).limits(1, 1).annotation(PROVISION_TIME, "15s"),
        // The autoscaler deletes this one's Machine, and then only its status and Events tell.
        pool("timed-out").label(FAULT_LABEL, SILENCE).annotation(PROVISION_TIME, "15s"),
    ];
    play.create(&pools.each_ref().map(|pool| pool.as_group(CLUSTER)));
    let mut stranded = random::plain(CLUSTER, "stranded", json!({}), "1");
    play.create(&storage::add_disk(&mut stranded, ZONES[2]));
    storage::wait_until_bound(api);
    play.create(&[stranded]);
    play.create(&pools.each_ref().map(|pool| pod_for(&pool.name)));

    incident::wait_for_event(api, CLUSTER, "stranded", "NotTriggerScaleUp");
    autoscaler::wait_for_status(api, &status_name("slow"), "/scaleUp/status", "InProgress");
    wait_until("the Machine has the cloud's error", || {
        let machines = play.workload.machines("sold-out");
        machines.iter().any(|machine| condition(machine, "InfrastructureReady")["message"] == NO_CAPACITY_MESSAGE)
    });
    wait_until("kubelet has refused its flag", || play.workload.kubelet_error().is_some());
    autoscaler::wait_for_status(api, &status_name("unjoined"), "/health/nodeCounts/longUnregistered", 1);
    autoscaler::wait_for_status(api, &status_name("timed-out"), "/scaleUp/status", "Backoff");
    wait_until("the Machine that timed out is gone", || play.workload.machines("timed-out").is_empty());
}
