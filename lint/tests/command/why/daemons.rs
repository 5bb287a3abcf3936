//! The share of a new Node that DaemonSets take.

use serde_json::{Value, json};

use super::objects::*;
use super::{mentions, omits, pin_answers, pod_is};

fn agent(spec: Value) -> Value {
    workload("DaemonSet", "agent", &pod("2").spec(spec))
}

#[test]
fn on_a_copied_node_one_counts_once_and_only_if_it_is_there_or_forced() {
    let with = |expected, cpu, more: &[Value]| {
        pod_is(expected, &[&[group("a", 1), node("n", "a"), running("r", "n", "4"), pod(cpu)], more].concat())
    };
    let there = running("d", "n", "2").with(owned("DaemonSet", "agent"));
    let critical = agent(json!({ "priorityClassName": "system-node-critical" }));
    with("fits", "2", &[critical.clone(), there.clone()]);
    with("blocked too-small", "1", &[critical.clone(), there.clone().with(owned("DaemonSet", "other"))]);
    with("blocked too-small", "3", &[critical]);
    with("blocked too-small", "3", &[agent(json!({})), autoscaler(&["--force-ds"])]);
    with("unknown: may or may not run there", "3", &[agent(json!({}))]);
    with("fits", "3", &[there.with(being_deleted())]);
    with("blocked too-small", "3", &[running("d", "n", "2").annotated("kubernetes.io/config.mirror", "a")]);
    with(
        "blocked too-small",
        "3",
        &[running("d", "n", "2").annotated("cluster-autoscaler.kubernetes.io/daemonset-pod", "true")],
    );
    pin_answers();
}

#[test]
fn at_zero_one_lands_only_where_it_tolerates_the_taints() {
    let tainted = group("a", 0).annotated(&capacity("taints"), "k:NoSchedule");
    pod_is(
        "fits",
        &[
            tainted.clone().spec(json!({ "template": { "spec": taint("k") } })),
            agent(json!({})),
            pod("3").spec(tolerance()),
        ],
    );
    let answer = pod_is("blocked too-small", &[tainted, agent(tolerance()), pod("3").spec(tolerance())]);
    mentions(&answer, "goes to the DaemonSet default/agent and the kube-proxy");
    let memory =
        pod_is("blocked too-small", &[group("a", 0), agent(json!({})), requesting(json!({ "memory": "17Gi" }))]);
    omits(&memory, "agent");
    pin_answers();
}

#[test]
fn one_that_may_land_leaves_the_answer_open() {
    let templated = agent(json!({ "nodeSelector": { POOL: "${POOL}" } }));
    pod_is("unknown: depends on DaemonSets", &[group("a", 0), templated.clone(), pod("3900m")]);
    pod_is("blocked too-small", &[group("a", 0), templated, pod("3901m")]);
    pin_answers();
}

#[test]
fn under_karpenter_one_surely_lands_only_if_the_pool_alone_decides() {
    let types = json!([{ "key": "node.kubernetes.io/instance-type", "operator": "In", "values": ["m.large"] }]);
    let template =
        json!({ "metadata": { "labels": { "team": "x" } }, "spec": taint("k").with(json!({ "requirements": types })) });
    let pool = node_pool("a").spec(json!({ "template": template }));
    let with = |expected, spec: Value| {
        let rest = [pool.clone(), pool_node("n", "a"), running("r", "n", "4"), pod("3").spec(tolerance())];
        pod_is(expected, &[&rest[..], &[agent(spec)]].concat());
    };
    let selecting = |key: &str, value| tolerance().with(json!({ "nodeSelector": { key: value } }));
    with("fits", json!({}));
    with("blocked too-small", tolerance());
    with("blocked too-small", selecting("team", "x"));
    with("blocked too-small", selecting("karpenter.sh/nodepool", "a"));
    with("fits", selecting("team", "y"));
    with("unknown: depends on Karpenter's catalogue", selecting("kubernetes.io/arch", "amd64"));
    pin_answers();
}

#[test]
fn no_node_is_added_for_a_daemon_sets_own_pod() {
    let by_name = json!([{ "matchFields": [{ "key": "metadata.name", "operator": "In", "values": ["n"] }] }]);
    let required = json!({ "requiredDuringSchedulingIgnoredDuringExecution": { "nodeSelectorTerms": by_name } });
    let own = pod("2").with(owned("DaemonSet", "agent")).spec(json!({ "affinity": { "nodeAffinity": required } }));
    let crowded = [node("m", "a"), node("n", "a"), running("r", "n", "3"), own.clone()];
    mentions(&pod_is("blocked ignored too-small", &crowded), "its Node n has 1 left");
    pod_is("blocked ignored too-small label", &[&crowded[..], &[group("a", 2)]].concat());
    assert_eq!(pod_is("fits", &[node("m", "a"), node("n", "a"), own.clone()])["node"], "n");
    pod_is("unknown ignored: The input holds no node group", &[own]);
    pin_answers();
}
