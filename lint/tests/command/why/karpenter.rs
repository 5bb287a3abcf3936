//! Pods and Nodes under Karpenter.

use serde_json::{Value, json};

use super::nodes::budget;
use super::objects::*;
use super::{mentions, node_is, omits, pin_answers, pod_is};

fn requiring(key: &str, operator: &str, values: &[&str]) -> Value {
    let requirements = json!([{ "key": key, "operator": operator, "values": values }]);
    node_pool("a").spec(json!({ "template": { "spec": { "requirements": requirements } } }))
}

/// The pool has one full Node, which shows an instance type.
#[track_caller]
fn launch(expected: &str, pool: Value, pod: Value) -> Value {
    pod_is(expected, &[pool, pool_node("n", "a"), running("filler", "n", "4"), pod])
}

#[test]
fn only_a_running_node_shows_what_the_catalogue_has() {
    pod_is("unknown: catalogue", &[node_pool("a"), pod("1")]);
    launch("fits", node_pool("a"), pod("4"));
    launch("unknown: depends on Karpenter's catalogue", node_pool("a"), pod("5"));
    launch("unknown: depends on Karpenter's catalogue", node_pool("a"), asking("kubernetes.io/arch", "In", &["arm64"]));
    launch("blocked too-small", requiring("node.kubernetes.io/instance-type", "In", &["m.large"]), pod("5"));
    launch(
        "unknown: depends on Karpenter's catalogue",
        requiring("node.kubernetes.io/instance-type", "In", &["m.large", "m.huge"]),
        pod("5"),
    );
    launch("blocked too-small", requiring("karpenter.k8s.aws/instance-cpu", "Lt", &["5"]), pod("4001m"));
    pin_answers();
}

#[test]
fn a_label_must_be_well_known_or_named_by_the_pool() {
    launch("blocked label", node_pool("a"), asking("team", "In", &["x"]));
    launch("fits", node_pool("a"), asking("team", "NotIn", &["x"]));
    launch("fits", requiring("team", "Exists", &[]), asking("team", "In", &["x"]));
    launch("blocked label", requiring("team", "In", &["x"]), asking("team", "DoesNotExist", &[]));
    launch("fits", node_pool("a"), asking("beta.kubernetes.io/arch", "In", &["amd64"]));
    launch("blocked label", node_pool("a"), asking("kubernetes.io/arch", "In", &["x86_64"]));
    launch(
        "blocked label",
        requiring("kubernetes.io/arch", "In", &["amd64"]),
        asking("kubernetes.io/arch", "NotIn", &["amd64"]),
    );
    launch("blocked label", node_pool("a"), asking("karpenter.sh/nodepool", "In", &["b"]));
    launch("blocked label", node_pool("a"), asking("kubernetes.io/hostname", "NotIn", &["n"]));
    pin_answers();
}

#[test]
fn a_pool_may_be_tainted_limited_static_or_broken() {
    let taints = |list: &str| {
        node_pool("a").spec(json!({ "template": { "spec": { list: [{ "key": "k", "effect": "NoSchedule" }] } } }))
    };
    launch("blocked taint", taints("taints"), pod("1"));
    launch("fits", taints("startupTaints"), pod("1").spec(json!({ "priority": -100 })));
    let limited = |limits| node_pool("a").spec(json!({ "limits": limits }));
    launch("blocked at-max", limited(json!({ "cpu": 4 })), pod("1"));
    launch("blocked at-max", limited(json!({ "nodes": "1" })), pod("1"));
    launch("unknown: depends on Karpenter's catalogue", limited(json!({ "cpu": 6 })), pod("1"));
    launch("fits", limited(json!({ "cpu": 8 })), pod("1"));
    launch(
        "unknown at-max: It has 1 Node that the input does not show",
        limited(json!({ "cpu": 8 })).with(json!({ "status": { "resources": { "cpu": "8", "nodes": "2" } } })),
        pod("1"),
    );
    launch("blocked not-autoscaled", node_pool("a").spec(json!({ "replicas": 1 })), pod("1"));
    launch(
        "blocked broken",
        node_pool("a").with(json!({ "status": { "conditions": [{ "type": "Ready", "status": "False" }] } })),
        pod("1"),
    );
    launch("blocked broken", requiring("kubernetes.io/os", "In", &["Linux"]), pod("1"));
    pin_answers();
}

#[track_caller]
fn consolidation(expected: &str, disruption: Value, more: &[Value]) {
    let pool = node_pool("a").spec(json!({ "disruption": disruption }));
    node_is(expected, &[&[pool, pool_node("n", "a"), pool_node("m", "a")], more].concat());
}

#[test]
fn consolidation_settings_and_budgets_hold_a_node() {
    let resident = [running("r", "n", "3")];
    consolidation("free", json!({}), &resident);
    consolidation("stays disabled", json!({ "consolidateAfter": "Never" }), &[]);
    consolidation("stays disabled", json!({ "consolidationPolicy": "WhenEmpty" }), &resident);
    consolidation("free", json!({ "consolidationPolicy": "WhenEmpty" }), &[]);
    let only_empty = json!({ "budgets": [{ "nodes": "0", "reasons": ["Underutilized"] }] });
    consolidation("stays budget", only_empty.clone(), &resident);
    consolidation("free", only_empty, &[]);
    let scheduled = |schedule| json!({ "budgets": [{ "nodes": "0%", "schedule": schedule, "duration": "8h" }] });
    consolidation("unknown: lets no empty Node go for a time", scheduled("0 9 * * *"), &[]);
    consolidation("stays budget", scheduled("0 9 * * 1-7"), &[]);
    consolidation(
        "unknown: Karpenter may still replace the Node",
        json!({}),
        &[running("r", "n", "3"), running("s", "m", "3")],
    );

    let drifted = stored("karpenter.sh/v1", "NodeClaim", "claim")
        .with(json!({ "status": { "conditions": [{ "type": "Drifted", "status": "True" }] } }));
    consolidation(
        "unknown disabled: It has drifted",
        json!({ "consolidateAfter": "Never" }),
        &[drifted, pool_node("n", "a").with(owned("NodeClaim", "claim"))],
    );
    pin_answers();
}

#[test]
fn karpenter_has_its_own_eviction_rules() {
    const PROTECT: &str = "karpenter.sh/do-not-disrupt";
    let resident = running("r", "n", "1").labelled("app", "r");
    let with = |expected, more: &[Value]| consolidation(expected, json!({}), more);
    with("stays disabled", &[pool_node("n", "a").annotated(PROTECT, "true")]);
    with("stays pod-protected", &[resident.clone().annotated(PROTECT, "true").with(owned("DaemonSet", "d"))]);
    let started = resident.clone().with(json!({ "status": { "startTime": "2026-01-01T09:00:00Z" } }));
    with("stays pod-protected", &[started.clone().annotated(PROTECT, "2h")]);
    with("free", &[started.annotated(PROTECT, "30m")]);
    with("stays pdb", &[resident.clone(), budget("b", 0)]);
    with("free", &[resident.clone().spec(json!({ "tolerations": [{ "operator": "Exists" }] })), budget("b", 0)]);
    with(
        "free",
        &[resident
            .annotated("cluster-autoscaler.kubernetes.io/safe-to-evict", "false")
            .with(json!({ "metadata": { "ownerReferences": null } }))],
    );
    pin_answers();
}

#[test]
fn operators_on_a_custom_label_combine_as_in_karpenter() {
    launch("fits", requiring("team", "DoesNotExist", &[]), asking("team", "DoesNotExist", &[]));
    launch("blocked label", requiring("team", "DoesNotExist", &[]), asking("team", "Exists", &[]));
    launch("blocked label", requiring("team", "Exists", &[]), asking("team", "DoesNotExist", &[]));
    launch("blocked label", node_pool("a"), asking("team", "Exists", &[]));
    mentions(&launch("blocked label", requiring("team", "In", &["x"]), asking("team", "In", &["y"])), "allows team=y");
    launch(
        "unknown: may read team differently",
        node_pool("a"),
        pod("1").spec(affinity(&[&[("team", "Exists", &[]), ("team", "NotIn", &["x"])]])),
    );
    launch("blocked label", node_pool("a"), asking("node-role.kubernetes.io/web", "Exists", &[]));
    pin_answers();
}

#[test]
fn the_catalogues_labels_depend_on_the_provider() {
    const GPU: &str = "karpenter.k8s.aws/instance-gpu-name";
    launch("fits", requiring(GPU, "DoesNotExist", &[]), asking(GPU, "DoesNotExist", &[]));
    launch("blocked label", requiring(GPU, "DoesNotExist", &[]), asking(GPU, "In", &["t4"]));
    launch("blocked label", node_pool("a"), asking("kubernetes.io/arch", "DoesNotExist", &[]));
    mentions(
        &launch("blocked label", node_pool("a"), selecting("karpenter.sh/capacity-type", "cheap")),
        "no instance type has",
    );
    mentions(&launch("blocked label", node_pool("a"), selecting("team", "x")), "Add team=x to its spec.template");
    mentions(
        &launch("blocked label", node_pool("a"), selecting("kubernetes.io/hostname", "n")),
        "selects Nodes by name",
    );
    mentions(
        &launch("blocked label", node_pool("a"), selecting("karpenter.sh/nodepool", "aa")),
        "Is karpenter.sh/nodepool=a meant?",
    );

    let other =
        node_pool("a").spec(json!({ "template": { "spec": { "nodeClassRef": { "group": "karpenter.example" } } } }));
    for (expected, key) in [
        ("unknown: depends on Karpenter's catalogue", "karpenter.example/size"),
        ("unknown: depends on Karpenter's catalogue", "google.com/tpu"),
        ("blocked label", "example.com/team"),
    ] {
        launch(expected, other.clone(), selecting(key, "x"));
    }
    pin_answers();
}

#[test]
fn an_instance_type_that_has_been_seen_settles_size_and_limit() {
    let only_large = || requiring("node.kubernetes.io/instance-type", "In", &["m.large"]);
    launch("blocked at-max", only_large().spec(json!({ "limits": { "cpu": 6 } })), pod("1"));
    launch(
        "unknown: depends on Karpenter's catalogue",
        requiring("karpenter.k8s.aws/instance-cpu", "Lt", &["6"]),
        pod("4001m"),
    );
    launch(
        "blocked too-small",
        requiring("karpenter.azure.com/sku-cpu", "Lt", &["5"])
            .spec(json!({ "template": { "spec": { "nodeClassRef": { "group": "karpenter.azure.com" } } } })),
        pod("5"),
    );
    for (expected, least) in [("fits", 1), ("unknown: depends on Karpenter's catalogue", 2)] {
        let requirements = json!([{ "key": "kubernetes.io/arch", "operator": "Exists", "minValues": least }]);
        launch(
            expected,
            node_pool("a").spec(json!({ "template": { "spec": { "requirements": requirements } } })),
            pod("1"),
        );
    }
    let unready = pool_node("n", "a").with(condition("Ready", "False"));
    pod_is("unknown: depends on Karpenter's catalogue", &full(node_pool("a"), unready, pod("1")));
    pin_answers();
}

#[test]
fn a_pools_own_state_decides_before_its_catalogue() {
    launch("blocked broken", node_pool("a").with(being_deleted()), pod("1"));
    launch("fits", node_pool("a").with(condition("Ready", "True")), pod("1"));
    launch("fits", node_pool("a").with(condition("NodeRegistrationHealthy", "Unknown")), pod("1"));
    launch("unknown: It holds a placeholder", requiring("kubernetes.io/os", "In", &["${OS}"]), pod("1"));
    launch("unknown: It holds a placeholder", node_pool("a").spec(json!({ "limits": { "cpu": "${CPU}" } })), pod("1"));
    omits(&launch("fits", node_pool("a"), pod("1").spec(json!({ "priority": -11 }))), "priority");
    pin_answers();
}

#[test]
fn a_claim_without_a_node_may_bring_room() {
    let at_limit = node_pool("a").spec(json!({ "limits": { "cpu": 4 } }));
    let claim = |name, pool| stored("karpenter.sh/v1", "NodeClaim", name).labelled("karpenter.sh/nodepool", pool);
    let with = |expected, second: Value, pod: Value| {
        pod_is(expected, &[&full(at_limit.clone(), pool_node("n", "a"), pod)[..], &[claim("1", "a"), second]].concat());
    };
    with("unknown at-max: on the way", claim("2", "a"), pod("1").with(unschedulable()));
    with("blocked at-max", claim("2", "b"), pod("1"));
    with("blocked at-max", claim("2", "a").with(being_deleted()), pod("1"));
    with("blocked label at-max", claim("2", "a"), selecting("team", "x"));

    let unseen = at_limit.clone().with(json!({ "status": { "resources": { "cpu": "4", "nodes": "1" } } }));
    pod_is("unknown at-max: It has 1 Node that the input does not show", &[unseen.clone(), pod("1")]);
    pod_is("blocked at-max", &[unseen, pod("1").with(unschedulable())]);
    pin_answers();
}

#[test]
fn a_node_counts_as_empty_without_pods_that_must_move() {
    let when_empty = |expected, pod| consolidation(expected, json!({ "consolidationPolicy": "WhenEmpty" }), &[pod]);
    let resident = || running("r", "n", "1");
    when_empty("free", resident().with(owned("DaemonSet", "d")));
    when_empty("free", resident().with(owned("Node", "n")));
    when_empty("free", resident().with(being_deleted()).annotated("karpenter.sh/do-not-disrupt", "true"));
    when_empty("free", resident().spec(json!({ "priority": -(1 << 25) })));
    when_empty("stays disabled", resident().spec(json!({ "priority": -100 })));
    consolidation("free", json!({ "budgets": [{ "nodes": "10%" }] }), &[resident()]);
    consolidation("free", json!({}), &[resident().labelled("app", "r").with(owned("Node", "n")), budget("b", 0)]);
    consolidation("stays pod-protected", json!({}), &[resident().annotated("karpenter.sh/do-not-disrupt", "1h")]);
    consolidation("free", json!({}), &[resident().annotated("karpenter.sh/do-not-disrupt", "0s")]);
    // Karpenter does not count on evicting a pod of low priority.
    consolidation(
        "unknown: Karpenter may still replace the Node",
        json!({}),
        &[resident(), running("s", "m", "4").spec(json!({ "priority": -11 }))],
    );
    pin_answers();
}

#[test]
fn a_static_pool_keeps_its_nodes_and_a_deleted_one_does_not() {
    let fixed = node_pool("a").spec(json!({ "replicas": 1 }));
    node_is("stays not-autoscaled", &[fixed.clone(), pool_node("n", "a")]);
    node_is("free", &[fixed.with(being_deleted()), pool_node("n", "a")]);
    pin_answers();
}

#[test]
fn the_disk_drivers_zone_is_the_zone_of_its_own_cloud() {
    const ZONE: &str = "topology.kubernetes.io/zone";
    const EBS_ZONE: &str = "topology.ebs.csi.aws.com/zone";
    let with = |expected, pool, pod| pod_is(expected, &full(pool, pool_node("n", "a").labelled(ZONE, "east"), pod));
    with("fits", node_pool("a"), selecting(EBS_ZONE, "east"));
    with("fits", requiring(EBS_ZONE, "In", &["east"]), selecting(EBS_ZONE, "east"));
    with("unknown: depends on Karpenter's catalogue", node_pool("a"), selecting(EBS_ZONE, "west"));
    let elsewhere = with("blocked label", requiring(ZONE, "In", &["east"]), selecting(EBS_ZONE, "west"));
    mentions(&elsewhere, "It allows only topology.kubernetes.io/zone In [east]");
    with("blocked label", node_pool("a"), selecting("topology.disk.csi.azure.com/zone", "east"));
    pin_answers();
}

#[test]
fn another_cloud_may_have_capacity_types_of_its_own() {
    const CAPACITY_TYPE: &str = "karpenter.sh/capacity-type";
    let on_aws = requiring(CAPACITY_TYPE, "In", &["preemptible"]);
    launch("blocked broken", on_aws.clone(), pod("1"));
    let other = on_aws.spec(json!({ "template": { "spec": { "nodeClassRef": { "group": "karpenter.example" } } } }));
    pod_is("unknown: depends on Karpenter's catalogue", &[other.clone(), pod("1")]);
    let node = pool_node("n", "a").labelled(CAPACITY_TYPE, "preemptible");
    pod_is("fits", &full(other, node, selecting(CAPACITY_TYPE, "preemptible")));
    pin_answers();
}

#[test]
fn a_pool_launches_nothing_where_the_rules_say_so() {
    let needing = |key: &str, values: &[&str], least: i32| {
        let requirements = json!([{ "key": key, "operator": "In", "values": values, "minValues": least }]);
        node_pool("a").spec(json!({ "template": { "spec": { "requirements": requirements } } }))
    };
    let too_few = launch("blocked broken", needing("kubernetes.io/arch", &["amd64", "x86_64"], 2), pod("1"));
    mentions(&too_few, "leave 1 value for kubernetes.io/arch, fewer than its minValues");
    mentions(&launch("blocked broken", needing("team", &["x", "y"], 2), pod("1")), "which no instance type has");
    mentions(&launch("blocked broken", requiring("rack", "Lt", &["0"]), pod("1")), "leave no real value for rack");
    mentions(&launch("blocked broken", requiring("rack", "Near", &["1"]), pod("1")), "on rack cannot be read");
    pin_answers();
}

#[test]
fn a_taint_that_is_a_placeholder_may_keep_a_pod_off() {
    let tainted = node_pool("a").spec(json!({ "template": { "spec": taint("${TEAM}") } }));
    launch("unknown: It holds a placeholder", tainted, pod("1"));
    pin_answers();
}

#[test]
fn schedules_hold_a_node_only_if_they_are_known_to_leave_no_gap() {
    let budget = |nodes, schedule, duration| json!({ "nodes": nodes, "schedule": schedule, "duration": duration });
    let by_day_and_night =
        |length| json!({ "budgets": [budget("0", "0 6 * * *", "12h"), budget("0", "0 18 * * *", length)] });
    consolidation("stays budget", by_day_and_night("12h"), &[]);
    consolidation("unknown: lets no empty Node go for a time", by_day_and_night("11h"), &[]);
    let templated = |nodes| json!({ "budgets": [budget(nodes, "${SCHEDULE}", "8h")] });
    consolidation("unknown: lets no empty Node go for a time", templated("0"), &[]);
    consolidation("free", templated("1"), &[]);
    pin_answers();
}

#[test]
fn a_pod_that_selects_one_of_karpenters_own_labels_is_passed_over() {
    const CLASS: &str = "karpenter.k8s.aws/ec2nodeclass";
    let labelled =
        || pool_node("n", "a").labelled(CLASS, "default").labelled("karpenter.example/ec2nodeclass", "default");
    let with = |expected, pool, pod| pod_is(expected, &full(pool, labelled(), pod));
    mentions(&with("blocked ignored", node_pool("a"), selecting(CLASS, "default")), "select karpenter.sh/nodepool=a");
    with("blocked ignored", node_pool("a"), asking("karpenter.sh/initialized", "Exists", &[]));
    let in_one_term = affinity(&[&[("kubernetes.io/arch", "Exists", &[])], &[(CLASS, "Exists", &[])]]);
    with("blocked ignored", node_pool("a"), pod("1").spec(in_one_term));
    let other =
        node_pool("a").spec(json!({ "template": { "spec": { "nodeClassRef": { "group": "karpenter.example" } } } }));
    with("unknown: may read", other, selecting("karpenter.example/ec2nodeclass", "default"));

    // A DaemonSet may select by it, and then takes its share of the Node.
    let agent = workload("DaemonSet", "agent", &selecting(CLASS, "default"));
    pod_is("unknown: catalogue", &[&full(node_pool("a"), labelled(), pod("4"))[..], &[agent]].concat());
    pin_answers();
}

#[test]
fn a_resource_that_only_a_node_reports_launches_nothing() {
    const FUSE: &str = "example.com/fuse";
    let with = |expected, resource: &str, more: &[Value]| {
        let node = pool_node("n", "a").with(json!({ "status": { "allocatable": { resource: "1" } } }));
        pod_is(expected, &[&full(node_pool("a"), node, requesting(json!({ "cpu": 1, resource: 1 }))), more].concat())
    };
    let capacity = |resource: &str| json!({ "capacity": { resource: "1" } });
    let overlay = |resource| stored("karpenter.sh/v1alpha1", "NodeOverlay", "o").spec(capacity(resource));
    with("unknown: nothing in the input tells Karpenter", FUSE, &[]);
    with("unknown: nothing in the input tells Karpenter", "hugepages-2Mi", &[overlay(FUSE)]);
    with("fits", FUSE, &[overlay(FUSE)]);
    with("fits", FUSE, &[stored("karpenter.sh/v1", "NodeClaim", "c").with(json!({ "status": capacity(FUSE) }))]);
    with("fits", "nvidia.com/gpu", &[]);
    pin_answers();
}

#[test]
fn a_pool_that_is_not_ready_says_why() {
    let with = |conditions: Value| {
        launch("blocked broken", node_pool("a").with(json!({ "status": { "conditions": conditions } })), pod("1"))
    };
    let waiting = json!([{ "type": "Ready", "status": "Unknown", "reason": "AwaitingReconciliation" }]);
    mentions(&with(waiting), "not Ready (AwaitingReconciliation)");
    let because_of = |kind: &str, message: &str| {
        let cause = json!({ "type": kind, "status": "False", "reason": "Failed", "message": message });
        with(json!([{ "type": "Ready", "status": "False", "message": format!("{kind}=False") }, cause]))
    };
    mentions(&because_of("NodeClassReady", "no subnet matches"), "no subnet matches");
    mentions(&because_of("ValidationSucceeded", "a taint is given twice"), "Correct that in the NodePool");
    pin_answers();
}
