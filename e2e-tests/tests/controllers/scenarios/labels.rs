//! Labels that never reach a Node, that keep it from joining, or that should not reach it.

use e2e_tests::harness::Run;
use e2e_tests::wait_until;
use serde_json::{Value, json};

use crate::stage::{Management, Pool, Workload};

const NOT_SYNCED: &str = "node.kubernetes.io/tier";
const KUBELET_REFUSES: &str = "node-role.kubernetes.io/worker=";
pub(crate) const DENIED: &str = "node-restriction.kubernetes.io/trusted";

pub(crate) fn denied_domain() -> Value {
    json!({ "nodeLabels": { "deniedDomains": ["node-restriction.kubernetes.io"] } })
}

pub(crate) fn without_the_policy_labels_go_astray(management: &Management) {
    let workload = Workload::create(management, "labels-without");
    workload
        .apply_group(&Pool::new("web").replicas(1).label(NOT_SYNCED, "a").label(DENIED, "a"))
        .is_accepted_in_silence();
    workload.wait_for_size("web", 1);
    assert_eq!(workload.machines("web")[0]["metadata"]["labels"][NOT_SYNCED], "a");
    let labels = &workload.nodes("web")[0]["metadata"]["labels"];
    assert_eq!([&labels[NOT_SYNCED], &labels[DENIED]], [&Value::Null, &json!("a")]);

    workload.apply(&workload.bootstrap_template("role", Some(KUBELET_REFUSES))).is_accepted_in_silence();
    workload.apply_group(&Pool::new("never-joins").class("role").replicas(1)).is_accepted_in_silence();
    wait_until("kubelet has exited", || workload.kubelet_error().is_some());
    assert!(workload.kubelet_error().unwrap().contains("unknown 'kubernetes.io' or 'k8s.io' labels"));
}

pub(crate) fn labels_that_would_go_astray_are_refused(management: &Management) {
    let workload = Workload::create(management, "labels-with");
    for (key, rule) in [(NOT_SYNCED, "label-not-synced"), (DENIED, "label-domain-denied")] {
        let pool = Pool::new("web").label(key, "a");
        workload.apply_group(&pool).is_denied(rule);
        workload.apply_topology(&[pool]).is_denied(rule);
    }
    workload.apply(&workload.bootstrap_template("role", Some(KUBELET_REFUSES))).is_denied("kubelet-label-refused");
}

pub(crate) fn label_a_machine(workload: &Workload, pool: &str) -> Run {
    workload.attempt(&format!("label machine/{} {DENIED}=a", workload.machine_names(pool)[0]))
}

pub(crate) fn without_the_policy_a_label_on_an_owned_machine_reaches_the_node(management: &Management) {
    let workload = Workload::create(management, "owned-machine");
    workload.apply_group(&Pool::new("web").replicas(1)).is_accepted();
    workload.wait_for_size("web", 1);
    label_a_machine(&workload, "web").is_accepted_in_silence();
    wait_until("the label is on the Node", || workload.nodes("web")[0]["metadata"]["labels"][DENIED] == "a");
}
