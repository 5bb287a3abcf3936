//! A Machine that a MachineSet owns, without `deploy/components/copies` and with it.

use e2e_tests::harness::deploy_folders::{from_outside, write_own};
use e2e_tests::harness::{ApiServer, CLUSTER_API, Kubectl, Run};
use e2e_tests::wait_until;
use serde_json::json;

use crate::group;

pub(crate) fn kustomization(cluster: &ApiServer) -> String {
    let [base, component] = ["deploy/base", "deploy/components/copies"].map(from_outside);
    write_own(cluster, &json!({ "resources": [base], "components": [component] }))
}

pub(crate) fn create_a_faulty_copy(kubectl: &Kubectl) -> Run {
    let api_version = "cluster.x-k8s.io/v1beta2";
    let owner = json!({ "apiVersion": api_version, "kind": "MachineSet", "name": "a", "uid": "1", "controller": true });
    let machine = json!({
        "apiVersion": api_version,
        "kind": "Machine",
        "metadata": { "name": "owned", "labels": { "node.kubernetes.io/pool": "a" }, "ownerReferences": [owner] },
        "spec": group("any", json!({}), None)["spec"]["template"]["spec"],
    });
    kubectl.attempt("create --dry-run=server", Some(&machine))
}

pub(crate) fn an_owned_machine_is_not_judged(kubectl: &Kubectl) {
    create_a_faulty_copy(kubectl).is_accepted_in_silence();
}

pub(crate) fn with_the_component_only_controllers_are_excused(cluster: &ApiServer) {
    wait_until("copies are judged", || !create_a_faulty_copy(&cluster.admin).succeeded);
    create_a_faulty_copy(&cluster.admin).is_denied("label-not-synced");
    create_a_faulty_copy(&cluster.client(CLUSTER_API)).is_accepted_in_silence();
}

pub(crate) fn controllers_go_on_without_the_server(cluster: &ApiServer) {
    let refused = create_a_faulty_copy(&cluster.admin);
    assert!(refused.stderr.contains("failed calling webhook"), "the server should be down: {}", refused.stderr);
    create_a_faulty_copy(&cluster.client(CLUSTER_API)).is_accepted_in_silence();
}
