//! Pods against the Nodes that already run, in a group that cannot grow.

use corpus::MAX;
use serde_json::{Value, json};

use super::objects::*;
use super::{mentions, omits, pin_answers, pod_is};

#[track_caller]
fn on(expected: &str, node: Value, more: &[Value]) -> Value {
    pod_is(expected, &[&[group("a", 1).annotated(MAX, "1"), node], more].concat())
}

fn free() -> Value {
    node("n", "a")
}

#[test]
fn a_taint_holds_a_pod_off_unless_it_is_tolerated_or_passing() {
    omits(&on("blocked taint at-max", free().spec(taint("k")), &[pod("1")]), "cordoned");
    on("fits", free().spec(taint("k")), &[pod("1").spec(tolerance())]);
    for key in ["node.kubernetes.io/not-ready", "startup-taint.cluster-autoscaler.kubernetes.io/a"] {
        on("unknown at-max: may not hold the pod off", free().spec(taint(key)), &[pod("1")]);
        on("blocked at-max", free().spec(taint(key)), &[running("r", "n", "4"), pod("1")]);
    }
    on(
        "unknown taint at-max: may not hold the pod off",
        free().spec(taint("node.cluster.x-k8s.io/uninitialized")),
        &[pod("1")],
    );

    let pool = node_pool("a").spec(json!({ "limits": { "nodes": 1 } }));
    let starting = pool_node("n", "a").spec(taint("k")).labelled("karpenter.sh/registered", "true");
    pod_is("unknown at-max: may not hold the pod off", &[pool.clone(), starting.clone(), pod("1")]);
    pod_is("blocked at-max", &[pool, starting.labelled("karpenter.sh/initialized", "true"), pod("1")]);
    pin_answers();
}

#[test]
fn a_cordon_is_named_only_where_lifting_it_helps() {
    let cordoned = || free().spec(json!({ "unschedulable": true })).spec(taint("node.kubernetes.io/unschedulable"));
    mentions(&on("blocked taint at-max", cordoned(), &[pod("1")]), "uncordon");
    on("fits", cordoned(), &[pod("1").spec(tolerance())]);
    on("blocked at-max", cordoned(), &[running("r", "n", "4"), pod("1")]);
    on("blocked at-max", cordoned().spec(taint("k")), &[pod("1")]);
    pin_answers();
}

#[test]
fn room_may_come_from_pods_that_end_or_can_be_preempted() {
    let (filler, urgent) = (running("r", "n", "4"), pod("1").spec(json!({ "priority": 1 })));
    on(
        "unknown at-max: once pods that are ending, or of lower priority, have left",
        free(),
        &[filler.clone().with(being_deleted()), pod("1")],
    );
    on("blocked at-max", free(), &[filler.clone(), running("s", "n", "1").with(being_deleted()), pod("1")]);
    on("blocked at-max", free(), &[filler.clone(), urgent.clone().spec(json!({ "preemptionPolicy": "Never" }))]);
    on("blocked at-max", free(), &[filler.clone(), urgent.with(unschedulable())]);
    let nominated = pod("1").with(json!({ "status": { "nominatedNodeName": "n" } }));
    on("unknown at-max: is evicting pods from n", free(), &[filler.clone(), nominated]);

    let template = workload("Job", "j", &pod("1").spec(json!({ "priorityClassName": "high" })))
        .with(json!({ "apiVersion": "batch/v1" }));
    let class = stored("scheduling.k8s.io/v1", "PriorityClass", "high").with(json!({ "value": 1 }));
    on(
        "unknown at-max: once pods that are ending, or of lower priority, have left",
        free(),
        &[filler.clone(), template.clone(), class.clone()],
    );
    on("blocked at-max", free(), &[filler, template, class.with(json!({ "preemptionPolicy": "Never" }))]);
    pin_answers();
}

#[test]
fn a_node_that_is_leaving_has_no_room_and_does_not_count() {
    for leaving in [free().with(being_deleted()), free().spec(taint("ToBeDeletedByClusterAutoscaler"))] {
        let answer =
            pod_is("fits", &[group("a", 0), leaving, pod("1").spec(tolerance()), autoscaler(&["--cores-total=0:4"])]);
        assert_eq!(answer["node"], Value::Null);
    }
    pin_answers();
}

#[test]
fn only_a_node_with_the_right_labels_counts() {
    on("fits", free().labelled("size", "5"), &[asking("size", "Gt", &["4"])]);
    on("blocked label at-max", free(), &[asking("size", "Gt", &["4"])]);
    let ending = running("r", "n", "4").with(being_deleted());
    on("blocked label at-max", free(), &[ending, selecting("size", "5")]);
    pin_answers();
}

#[test]
fn the_room_of_all_nodes_is_added_up() {
    let replicas = |count: i32| {
        workload("Deployment", "d", &requesting(json!({ "cpu": 2, "memory": 0 }))).spec(json!({ "replicas": count }))
    };
    let two = [group("a", 2).annotated(MAX, "2"), free(), node("m", "a")];
    pod_is("fits", &[&two[..], &[replicas(4)]].concat());
    pod_is("blocked at-max", &[&two[..], &[replicas(5)]].concat());
    pod_is("fits", &[group("a", 1), free(), replicas(5)]);
    pin_answers();
}

#[test]
fn a_full_node_of_a_group_that_is_not_in_the_input_leaves_the_answer_open() {
    let set = stored("cluster.x-k8s.io/v1beta2", "MachineSet", "b-x7k2p").with(owned("MachineDeployment", "b"));
    let rest = [group("a", 0).annotated(MAX, "0"), set, node("n", "b"), running("r", "n", "4")];
    pod_is("unknown not-autoscaled: its MachineDeployment b is not in the input", &[&rest[..], &[pod("1")]].concat());
    pod_is("blocked too-small not-autoscaled", &[&rest[..], &[pod("5")]].concat());
    pin_answers();
}
