//! Nodes under cluster-autoscaler.

use corpus::MIN;
use serde_json::{Value, json};

use super::objects::*;
use super::{answer, mentions, node_is, omits, pin_answers};

const SAFE: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict";

/// The Node `n`, and another with room.
#[track_caller]
fn with(expected: &str, more: &[Value]) -> Value {
    node_is(expected, &[&[group("a", 2), node("n", "a"), node("m", "a")], more].concat())
}

fn resident() -> Value {
    running("r", "n", "100m").labelled("app", "r")
}

pub(super) fn budget(name: &str, allowed: i32) -> Value {
    stored("policy/v1", "PodDisruptionBudget", name)
        .with(json!({ "spec": { "selector": { "matchLabels": { "app": "r" } } }, "status": { "disruptionsAllowed": allowed } }))
}

#[test]
fn the_threshold_comes_from_the_group_or_the_flag() {
    with("free", &[running("r", "n", "2")]);
    with("stays busy", &[running("r", "n", "2001m")]);
    with("free", &[running("r", "n", "3"), autoscaler(&["--scale-down-utilization-threshold=0.8"])]);
    let strict = group("a", 1).annotated("cluster.x-k8s.io/autoscaling-options-scaledownutilizationthreshold", "0.01");
    node_is(
        "stays busy",
        &[strict, node("n", "a"), resident(), autoscaler(&["--scale-down-utilization-threshold=0.8"])],
    );
    let daemon = running("d", "n", "3").with(owned("DaemonSet", "d"));
    with("stays busy", std::slice::from_ref(&daemon));
    with("free", &[daemon, autoscaler(&["--ignore-daemonsets-utilization"])]);
    with("free", &[running("r", "n", "3").with(json!({ "status": { "phase": "Succeeded" } }))]);
    let resizing =
        json!({ "status": { "containerStatuses": [{ "name": "c", "resources": { "requests": { "cpu": "3" } } }] } });
    with("stays busy", &[resident().with(resizing)]);
    // Only its GPUs count.
    with(
        "free",
        &[
            running("r", "n", "3"),
            node("n", "a").with(json!({ "status": { "allocatable": { "nvidia.com/gpu": "1" } } })),
        ],
    );
    pin_answers();
}

#[test]
fn each_eviction_rule_holds_until_a_flag_or_an_annotation_lifts_it() {
    let scratch =
        resident().spec(json!({ "volumes": [{ "name": "a", "emptyDir": {} }, { "name": "b", "hostPath": {} }] }));
    for (pod, code, flag) in [
        (scratch.clone(), "local-storage", "--skip-nodes-with-local-storage=false"),
        (resident().with(owned("Workflow", "w")), "pod-unmanaged", "--skip-nodes-with-custom-controller-pods=false"),
        (
            resident().with(json!({ "metadata": { "namespace": "kube-system" } })),
            "system-pod",
            "--skip-nodes-with-system-pods=false",
        ),
    ] {
        with(&format!("stays {code}"), std::slice::from_ref(&pod));
        with("free", &[pod.clone(), autoscaler(&[flag])]);
        with("free", &[pod.clone().annotated(SAFE, "true")]);
        with("free", &[pod.spec(json!({ "priority": -11 }))]);
    }
    let listed =
        |names| [scratch.clone().annotated("cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes", names)];
    with("free", &listed("a,b"));
    mentions(&with("stays local-storage", &listed("a, b")), "hostPath volume, b");
    with("free", &[resident().spec(json!({ "volumes": [{ "name": "a", "emptyDir": { "medium": "Memory" } }] }))]);
    with("stays pod-protected", &[resident().annotated(SAFE, "on-completion")]);
    with("free", &[resident().annotated(SAFE, "false").with(owned("DaemonSet", "d"))]);
    with(
        "stays disabled",
        &[resident(), workload("ReplicaSet", "r", &pod("1")), autoscaler(&["--min-replica-count=2"])],
    );
    pin_answers();
}

#[test]
fn a_system_pod_holds_its_node_for_an_hour_by_the_dumps_own_time() {
    let system = resident().with(json!({ "metadata": { "namespace": "kube-system" } })).annotated(SAFE, "false");
    let at = |time| {
        node("m", "a").with(
            json!({ "status": { "conditions": [{ "type": "Ready", "status": "True", "lastHeartbeatTime": time }] } }),
        )
    };
    with("stays system-pod pod-protected", &[system.clone(), at("2026-01-01T10:59:00Z")]);
    with("free", &[system, at("2026-01-01T11:01:00Z")]);
    pin_answers();
}

#[test]
fn a_disruption_budget_counts_by_its_status() {
    with("stays pdb", &[resident(), budget("b", 0)]);
    with("stays pdb", &[resident().annotated(SAFE, "true"), budget("b", 0)]);
    with("free", &[resident(), budget("b", 1)]);
    with("free", &[resident(), budget("b", 0).with(json!({ "metadata": { "namespace": "other" } }))]);
    with("stays pdb", &[resident(), budget("b", 1), budget("c", 1)]);
    with("unknown: whose status is not in the input", &[resident(), budget("b", 0).manifest()]);
    with("stays pdb", &[resident(), budget("b", 1).manifest().spec(json!({ "maxUnavailable": 0 }))]);
    pin_answers();
}

#[test]
fn a_pod_needs_room_on_another_node() {
    mentions(&with("stays no-room", &[resident(), running("filler", "m", "4")]), "has room for it");
    let pinned = resident().spec(json!({ "nodeSelector": { "disk": "ssd" } }));
    mentions(&with("stays no-room", &[pinned, node("n", "a").labelled("disk", "ssd")]), "allow no other Node");
    with(
        "unknown: perhaps not all of them at once",
        &[running("r", "n", "1"), running("s", "n", "1"), running("filler", "m", "2500m")],
    );
    with(
        "unknown: PersistentVolumeClaim data",
        &[resident().spec(json!({ "volumes": [{ "persistentVolumeClaim": { "claimName": "data" } }] }))],
    );
    pin_answers();
}

#[test]
fn a_group_or_the_cluster_may_be_at_its_least() {
    node_is("stays at-min", &[group("a", 1).annotated(MIN, "1"), node("n", "a")]);
    with("stays at-min", &[autoscaler(&["--cores-total=5:100"])]);
    with("free", &[autoscaler(&["--cores-total=4:100"])]);
    pin_answers();
}

#[test]
fn a_node_is_tied_to_its_group_or_the_report_says_what_to_add() {
    let odd = node("n", "a").annotated("cluster.x-k8s.io/owner-name", "adopted");
    mentions(&node_is("unknown: It names only adopted", &[group("a", 1), odd.clone()]), "machinesets");
    let set = stored("cluster.x-k8s.io/v1beta2", "MachineSet", "adopted").with(owned("MachineDeployment", "a"));
    assert_eq!(node_is("free", &[group("a", 1), odd.clone(), set.clone()])["group"], "a");
    node_is("unknown: MachineDeployment a is not in the input", &[group("b", 0), odd.clone(), set]);
    node_is("stays pod-protected", &[odd, resident().annotated(SAFE, "false")]);
    mentions(&answer(&[group("a", 1), node("n", "a")])["assumptions"], "by the names of their MachineSets");
    node_is(
        "stays not-autoscaled",
        &[group("a", 0), node("n", "a").annotated("cluster.x-k8s.io/owner-kind", "KubeadmControlPlane")],
    );
    pin_answers();
}

#[test]
fn a_node_of_a_topology_belongs_to_its_entry() {
    let entry = json!({ "name": "a", "class": "web", "metadata": { "annotations": group("a", 0).annotated(MIN, "1")["metadata"]["annotations"] } });
    let topology = json!({ "classRef": { "name": "base" }, "workers": { "machineDeployments": [entry] } });
    let cluster = stored("cluster.x-k8s.io/v1beta2", "Cluster", "c").spec(json!({ "topology": topology })).manifest();
    assert_eq!(node_is("stays at-min", &[cluster, node("n", "c-a-bcd24")])["group"], "a");
    pin_answers();
}

#[test]
fn what_needs_no_other_node_neither_fills_nor_holds_one() {
    let large = running("r", "n", "3").annotated(SAFE, "false");
    with("free", &[large.clone().with(being_deleted())]);
    with("free", &[large.clone().spec(json!({ "priority": -11 }))]);
    with("stays busy pod-protected", &[large.clone().spec(json!({ "priority": -10 }))]);
    let mirror = large.annotated("kubernetes.io/config.mirror", "a");
    with("stays busy", &[mirror.clone(), autoscaler(&["--ignore-daemonsets-utilization"])]);
    with("free", &[mirror, autoscaler(&["--ignore-mirror-pods-utilization"])]);
    with(
        "stays busy",
        &[running("r", "n", "3"), autoscaler(&["--ignore-daemonsets-utilization", "--ignore-mirror-pods-utilization"])],
    );
    with("free", &[resident().with(owned("DaemonSet", "d")), running("filler", "m", "4")]);
    with("free", &[resident().annotated(SAFE, "false"), node("n", "a").with(being_deleted())]);
    pin_answers();
}

#[test]
fn older_versions_have_other_rules() {
    with("stays busy", &[running("r", "n", "2"), autoscaler_of_version("v1.34.0")]);
    with("free", &[running("r", "n", "2"), autoscaler_of_version("v1.35.0")]);
    with("free", &[resident(), autoscaler_of_version("v1.34.0")]);
    with("free", &[resident().annotated(SAFE, "on-completion"), autoscaler_of_version("v1.35.0")]);
    let system = json!({ "metadata": { "namespace": "kube-system", "creationTimestamp": "2025-01-01T00:00:00Z" } });
    omits(
        &with("stays system-pod", &[resident().with(system.clone()), autoscaler_of_version("v1.32.0")]),
        "until it is",
    );
    with("free", &[resident().with(system), autoscaler_of_version("v1.33.0")]);
    pin_answers();
}

#[test]
fn an_unready_node_has_a_flag_of_its_own() {
    let flag = autoscaler(&["--scale-down-unready-enabled=false"]);
    with("free", std::slice::from_ref(&flag));
    with("stays disabled", &[flag, node("n", "a").with(condition("Ready", "False"))]);
    pin_answers();
}

#[test]
fn a_budget_holds_only_the_pods_that_it_selects() {
    let selecting = |selector| budget("b", 0).spec(json!({ "selector": selector }));
    let by =
        |operator: &str| json!({ "matchLabels": null, "matchExpressions": [{ "key": "app", "operator": operator }] });
    with("stays pdb", &[resident(), selecting(by("Exists"))]);
    with("free", &[resident(), selecting(by("DoesNotExist"))]);
    with("free", &[resident(), selecting(json!({ "matchLabels": { "app": "r", "tier": "web" } }))]);
    let in_system = json!({ "metadata": { "namespace": "kube-system" } });
    with("free", &[resident().with(in_system.clone()), budget("b", 1).with(in_system)]);
    pin_answers();
}

#[test]
fn a_stored_budget_counts_before_its_manifest() {
    for never in [json!({ "maxUnavailable": "0%" }), json!({ "minAvailable": "100%" })] {
        let manifest = budget("b", 0).manifest().spec(never.clone());
        with("stays pdb", &[resident(), manifest.clone()]);
        with("free", &[resident(), budget("b", 1).spec(never), manifest]);
    }
    with("free", &[resident(), budget("b", 0), budget("b", 1)]);
    pin_answers();
}

#[test]
fn the_api_server_lets_some_pods_go_in_spite_of_a_budget() {
    let lenient = budget("b", 0).spec(json!({ "unhealthyPodEvictionPolicy": "AlwaysAllow" }));
    let (unready, pending) = (condition("Ready", "False"), json!({ "status": { "phase": "Pending" } }));
    let allowed = || resident().annotated(SAFE, "true");
    with("free", &[allowed().with(unready.clone()), lenient.clone()]);
    with("stays pdb", &[allowed().with(condition("Ready", "True")), lenient.clone()]);
    with("stays pdb", &[allowed().with(unready.clone()), budget("b", 0)]);
    with("free", &[allowed().with(pending.clone()), budget("b", 0)]);
    // The autoscaler's own check comes first, and is stricter.
    with("stays pdb", &[resident().with(unready), lenient]);
    with("stays pdb", &[resident().with(pending), budget("b", 0)]);
    pin_answers();
}

#[test]
fn a_least_replica_count_holds_only_replica_sets_below_it() {
    let flag = || autoscaler(&["--min-replica-count=2"]);
    with("free", &[resident(), workload("ReplicaSet", "r", &pod("1")).spec(json!({ "replicas": 2 })), flag()]);
    with("unknown: ReplicaSet r is not in the input", &[resident(), flag()]);
    with("free", &[resident().with(owned("Job", "j")), flag()]);
    with("free", &[resident(), autoscaler(&["--min-replica-count=1"])]);
    with(
        "free",
        &[resident(), autoscaler(&["--min-replica-count=2", "--skip-nodes-with-custom-controller-pods=false"])],
    );
    pin_answers();
}

#[test]
fn room_elsewhere_is_what_will_be_left() {
    let filler = running("filler", "m", "4");
    with("free", &[resident(), filler.clone().with(being_deleted())]);
    with("free", &[resident(), filler.spec(json!({ "priority": -11 }))]);
    mentions(&with("stays no-room", &[resident(), node("m", "a").with(being_deleted())]), "there is no other Node");
    mentions(&with("stays no-room", &[resident(), node("m", "a").spec(taint("k"))]), "does not tolerate");

    pin_answers();
}

#[test]
fn a_resize_that_cannot_be_granted_does_not_count() {
    let running_with = |name: &str| json!([{ "name": name, "resources": { "requests": { "cpu": "1" } } }]);
    let status = |name, reason: &str| json!({ "status": { "containerStatuses": running_with(name), "conditions": [{ "type": "PodResizePending", "reason": reason }] } });
    with("free", &[running("r", "n", "3").with(status("c", "Infeasible"))]);
    with("stays busy", &[running("r", "n", "3").with(status("c", "Deferred"))]);
    with("stays busy", &[running("r", "n", "3").with(status("other", "Infeasible"))]);
    pin_answers();
}
