//! While policy-server is down.

use e2e_tests::wait_until;

use crate::stage::{Management, Pool, Workload};

pub(crate) fn start_a_cluster(management: &Management) {
    for name in ["outage", "outage-deleted"] {
        let workload = Workload::create(management, name);
        workload.apply_topology(&[Pool::new("web").limits(1, 4)]).is_accepted();
        workload.wait_for_size("web", 1);
    }
}

pub(crate) fn machines_go_on_and_topology_changes_wait(management: &Management) {
    let workload = Workload::existing(management, "outage");
    let edit = workload.apply_topology(&[Pool::new("web").limits(2, 4)]);
    assert!(edit.stderr.contains("failed calling webhook"), "the server should be down: {}", edit.stderr);

    for size in [3, 2] {
        workload.attempt(&format!("scale machinedeployments --all --replicas={size}")).is_accepted();
        workload.wait_for_size("web", size);
    }
    let replaced = workload.machine_names("web").remove(0);
    workload.attempt(&format!("delete machine/{replaced} --wait=false")).is_accepted();
    wait_until("the Machine is gone", || !workload.machine_names("web").contains(&replaced));
    workload.wait_for_size("web", 2);

    let deleted = Workload::existing(management, "outage-deleted");
    deleted.attempt("delete cluster/outage-deleted --wait=false").is_accepted();
    wait_until("the Cluster is gone", || deleted.stored().is_null());
    assert_eq!(deleted.machines("web").len(), 0);

    // The policy does not match this kind, so the edit is stored, and the topology controller must roll it out.
    let resize = r#"patch loopbackmachinetemplate/any --type=merge -p {"spec":{"template":{"spec":{"size":"large"}}}}"#;
    workload.attempt(resize).is_accepted();
    // The controller watches groups, and not a class's templates.
    workload.attempt("scale machinedeployments --all --replicas=1").is_accepted();
    wait_until("the topology waits for the policy", || {
        workload.condition("TopologyReconciled")["message"]
            .as_str()
            .is_some_and(|it| it.contains("failed calling webhook"))
    });
}

pub(crate) fn the_waiting_change_arrives(management: &Management) {
    let workload = Workload::existing(management, "outage");
    // The controller would retry by itself, but its back-off has grown to minutes.
    workload.attempt("annotate cluster/outage woken=yes").is_accepted();
    wait_until("the new machines run", || {
        let sizes = workload.attempt("get loopbackmachines -o jsonpath={.items[*].spec.size}").stdout;
        sizes == "large" && workload.is_topology_reconciled()
    });
    workload.wait_for_size("web", 1);
}

pub(crate) fn start_an_autoscaled_cluster(management: &Management) {
    let workload = Workload::create(management, "autoscaled-outage");
    workload.apply_topology(&[Pool::new("web").limits(0, 4)]).is_accepted();
    workload.wait_for_size("web", 0);
}

pub(crate) fn autoscaling_goes_on(management: &Management) {
    let workload = Workload::existing(management, "autoscaled-outage");
    let edit = workload.apply_topology(&[Pool::new("web").limits(0, 5)]);
    assert!(edit.stderr.contains("failed calling webhook"), "the server should be down: {}", edit.stderr);
    for count in [2, 0] {
        workload.apply(&workload.pods_for("web", count)).is_accepted();
        workload.wait_for_pods("web", count);
        workload.wait_for_size("web", count);
    }
}
