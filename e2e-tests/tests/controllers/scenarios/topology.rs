//! The topology controller, which a fix that varies or a denial would stall.

use corpus::{MAX, MIN};
use e2e_tests::harness::CLUSTER_API;
use e2e_tests::wait_until;
use serde_json::json;

use crate::stage::{Management, NEXT_VERSION, PREDICTED_LABELS, Pool, Workload};

pub(crate) fn replicas_follow_min_and_an_upgrade_completes(management: &Management) {
    let workload = Workload::create(management, "topology");
    let mut log = workload.follow_writes();
    let pools = |min| [Pool::new("web").limits(min, 5), Pool::new("empty").limits(0, 2)];
    workload.apply_topology(&pools(1)).is_accepted_in_silence();
    workload.wait_for_size("web", 1);
    workload.apply_topology(&pools(2)).is_accepted_in_silence();
    workload.wait_for_size("web", 2);
    workload.wait_for_size("empty", 0);
    workload.assert_idle();

    workload.apply(&workload.cluster(&pools(2), NEXT_VERSION)).is_accepted_in_silence();
    for (pool, size) in [("web", 2), ("empty", 0)] {
        wait_until("the upgrade begins", || {
            workload.group(pool)["spec"]["template"]["spec"]["version"] == NEXT_VERSION
        });
        workload.wait_for_size(pool, size);
    }
    wait_until("the upgrade is complete", || workload.is_topology_reconciled());
    assert_eq!(
        workload.group("empty")["metadata"]["annotations"][PREDICTED_LABELS],
        "node.cluster.x-k8s.io/pool=topology.empty"
    );
    workload.assert_idle();
    log.assert_nobody_was_refused();
}

/// A limit that the guide states: editing a class does not judge its Clusters.
pub(crate) fn a_class_edit_can_stall_a_cluster_until_it_is_mended(management: &Management) {
    let workload = Workload::create(management, "class-edit");
    let set_min = |min: &str| workload.apply(&workload.class(&[("plain", json!({ "annotations": { MIN: min } }))]));
    set_min("1").is_accepted();
    workload.apply_topology(&[Pool::new("web").annotation(MAX, 3)]).is_accepted();
    workload.wait_for_size("web", 1);

    let mut log = workload.follow_writes();
    set_min("4").is_accepted_in_silence();
    wait_until("the topology stalls", || {
        workload.condition("TopologyReconciled")["message"].as_str().is_some_and(|it| it.contains("limits-invalid"))
    });
    assert!(log.read().iter().any(|write| write.user == CLUSTER_API && write.denial().is_some()));
    assert_eq!(workload.group("web")["metadata"]["annotations"][MIN], "1");

    set_min("2").is_accepted();
    workload.wait_for_size("web", 2);
    wait_until("the topology is reconciled", || workload.is_topology_reconciled());
}
