//! Groups that were stored before the policy was installed.

use e2e_tests::harness::guide;
use e2e_tests::wait_until;
use serde_json::Value;

use crate::stage::{Management, PREDICTED_LABELS, Pool, Workload};

const SIZES: [(&str, usize); 3] = [("empty", 0), ("entry", 0), ("running", 2)];

pub(crate) fn store_groups(management: &Management) {
    let workload = Workload::create(management, "stored");
    workload.apply_group(&Pool::new("empty").limits(0, 3)).is_accepted();
    workload.apply_topology(&[Pool::new("entry").limits(0, 3)]).is_accepted();
    // Its count lies outside its limits, and is not its default. The guide's command must leave it so.
    workload.apply_group(&Pool::new("running").limits(0, 1).default_replicas(1)).is_accepted();
    workload.attempt("scale machinedeployment/running --replicas=2").is_accepted();
    for (pool, size) in SIZES {
        workload.wait_for_size(pool, size);
    }
    wait_until("the topology is reconciled", || workload.is_topology_reconciled());
}

pub(crate) fn the_guides_command_gives_them_predictions(management: &Management) {
    let workload = Workload::existing(management, "stored");
    let predicted = |pool| workload.group(pool)["metadata"]["annotations"][PREDICTED_LABELS].clone();
    let machines = workload.machine_names("running");
    for (pool, _) in SIZES {
        assert_eq!(predicted(pool), Value::Null, "{pool}");
    }

    management.cluster.admin.run_script(&guide::example("Groups stored before the policy", "sh"));
    workload.assert_idle();
    for (pool, size) in SIZES {
        assert_eq!(predicted(pool), format!("node.cluster.x-k8s.io/pool=stored.{pool}"));
        workload.wait_for_size(pool, size);
    }
    assert_eq!(workload.machine_names("running"), machines);
}
