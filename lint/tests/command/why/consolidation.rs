//! What Karpenter weighs before it removes a Node, and what it has said of one.

use serde_json::{Value, json};

use super::objects::*;
use super::{mentions, node_is, pin_answers};

/// The pool has the Nodes `n` and `m`.
#[track_caller]
fn under(expected: &str, disruption: Value, more: &[Value]) -> Value {
    let pool = node_pool("a").spec(json!({ "disruption": disruption }));
    node_is(expected, &[&[pool, pool_node("n", "a"), pool_node("m", "a")], more].concat())
}

#[track_caller]
fn with(expected: &str, more: &[Value]) -> Value {
    under(expected, json!({}), more)
}

/// So many minutes after everything was created.
fn at(minute: u32) -> String {
    format!("2026-01-01T10:{minute:02}:00Z")
}

/// That of the Node `n`.
fn claim(conditions: Value) -> Value {
    stored("karpenter.sh/v1", "NodeClaim", "claim")
        .with(json!({ "status": { "nodeName": "n", "conditions": conditions } }))
}

fn consolidatable_since(minute: u32) -> Value {
    claim(json!([{ "type": "Consolidatable", "status": "True", "lastTransitionTime": at(minute) }]))
}

fn said(kind: &str, name: &str, reason: &str, message: &str) -> Value {
    let subject = json!({ "kind": kind, "name": name });
    stored("v1", "Event", reason)
        .with(json!({ "involvedObject": subject, "reason": reason, "message": message, "lastTimestamp": at(10) }))
}

/// It makes this the latest time in the input.
fn now(minute: u32) -> Value {
    pool_node("m", "a").with(json!({ "metadata": { "creationTimestamp": at(minute) } }))
}

fn starting(name: &str) -> Value {
    pool_node(name, "a").labelled("karpenter.sh/registered", "true")
}

#[test]
fn a_node_that_is_sick_or_leaving_spends_the_budget() {
    let sick = || [pool_node("m", "a").with(condition("Ready", "Unknown"))];
    mentions(&with("stays budget", &sick()), "1 Node not Ready, such as m");
    under("free", json!({ "budgets": [{ "nodes": "2" }] }), &sick());
    under("free", json!({ "budgets": [] }), &sick());
    under("free", json!({ "budgets": [{ "nodes": "1", "reasons": ["Drifted"] }] }), &sick());
    under("stays budget", json!({ "budgets": [{ "nodes": "5" }, { "nodes": "50%" }] }), &sick());
    let by_day = json!({ "budgets": [{ "nodes": "1", "schedule": "0 9 * * *", "duration": "8h" }] });
    under("unknown: for a time", by_day, &sick());
    with("unknown: 1 Node leaving", &[pool_node("m", "a").with(being_deleted())]);
    with("free", &[starting("m").with(condition("Ready", "False"))]);
    with("free", &[pool_node("m", "other").with(condition("Ready", "False"))]);
    pin_answers();
}

#[test]
fn a_node_stays_until_it_is_initialized() {
    with("stays broken", &[starting("n")]);
    with("free", &[starting("n").labelled("karpenter.sh/initialized", "true")]);
    let unmet = json!([{ "type": "Initialized", "status": "Unknown", "reason": "Waiting", "message": "no GPU yet" }]);
    mentions(&with("stays broken", &[starting("n"), claim(unmet)]), "no GPU yet");
    pin_answers();
}

#[test]
fn no_pod_moves_to_a_node_that_is_not_initialized() {
    let resident = || running("r", "n", "1");
    with("unknown: or not yet", &[resident(), starting("m")]);
    with("free", &[resident(), starting("m").labelled("karpenter.sh/initialized", "true")]);
    pin_answers();
}

#[test]
fn a_balanced_pool_weighs_evictions_against_the_price() {
    let balanced = |expected, pods: usize, third: Value| {
        let pods = (0..pods).map(|at| running(&format!("r{at}"), "n", "100m"));
        under(expected, json!({ "consolidationPolicy": "Balanced" }), &Vec::from_iter(pods.chain([third])))
    };
    balanced("free", 2, pool_node("o", "a"));
    balanced("unknown: 71% of the pool's cost of evictions and 33% of its price", 4, pool_node("o", "a"));
    let larger = || pool_node("o", "a").labelled("node.kubernetes.io/instance-type", "m.huge");
    balanced("unknown: its price, which is not in the input", 1, larger());
    balanced("free", 0, larger());
    pin_answers();
}

#[test]
fn a_claim_must_be_consolidatable() {
    with("free", &[consolidatable_since(0)]);
    let restless = claim(json!([])).with(json!({ "status": { "lastPodEventTime": at(4) } }));
    with("unknown: the last did 60 seconds ago", &[restless, now(5)]);
    with("unknown: has not marked it Consolidatable", &[claim(json!([]))]);
    pin_answers();
}

#[test]
fn drift_comes_with_its_cause() {
    let drifted = json!([{ "type": "Drifted", "status": "True", "reason": "AMIDrift", "message": "AMIDrift" }]);
    with("unknown: It has drifted (AMIDrift), so", &[claim(drifted)]);
    pin_answers();
}

#[test]
fn what_karpenter_has_said_counts_while_it_holds() {
    let too_dear = || said("NodeClaim", "claim", "Unconsolidatable", "found nothing cheaper");
    with(
        "unknown: 15 minutes ago (Unconsolidatable: \"found nothing cheaper\")",
        &[consolidatable_since(0), too_dear(), now(25)],
    );
    with("free", &[consolidatable_since(0), too_dear(), now(31)]);
    with("free", &[consolidatable_since(11), too_dear()]);
    with("stays no-room", &[consolidatable_since(0), too_dear(), running("r", "n", "3"), running("s", "m", "3")]);

    let blocked = || said("Node", "n", "DisruptionBlocked", "a pod is on its way");
    with("unknown: a pod is on its way", &[blocked()]);
    with("free", &[blocked(), now(16)]);
    with("unknown: things changed", &[said("Node", "n", "ConsolidationRejected", "things changed")]);
    with("unknown: none for Empty", &[said("NodePool", "a", "DisruptionBlocked", "none for Empty")]);
    with("free", &[said("NodePool", "a", "DisruptionBlocked", "none for Drifted")]);
    pin_answers();
}

#[test]
fn a_nomination_ends_when_no_pod_needs_a_node() {
    let nominated = |expected, more: &[Value]| {
        with(
            expected,
            &[&[said("Node", "n", "DisruptionBlocked", "Node is nominated for a pending pod")], more].concat(),
        )
    };
    let held = "unknown: is nominated for a pending pod";
    nominated("free", &[running("r", "m", "1")]);
    nominated(held, &[running("r", "m", "1"), pod("1")]);
    let leaving = pool_node("old", "a").spec(taint("karpenter.sh/disrupted"));
    nominated(held, &[leaving, running("r", "old", "1")]);
    // The input has no Pods, so one may wait.
    nominated(held, &[]);
    pin_answers();
}

#[test]
fn karpenter_keeps_to_what_a_pod_prefers() {
    const HOST: &str = "kubernetes.io/hostname";
    let host = |name: &str| pool_node(name, "a").labelled(HOST, name);
    let term = json!({ "topologyKey": HOST, "labelSelector": { "matchLabels": { "app": "web" } } });
    let preferring = |kind: &str, items: Value| json!({ "affinity": { kind: { "preferredDuringSchedulingIgnoredDuringExecution": items } } });
    let web = |name: &str, node: &str| running(name, node, "1").labelled("app", "web");
    let moving = |expected, spec: &Value, more: &[Value]| {
        with(expected, &[&[host("n"), host("m"), web("r", "n").spec(spec.clone())], more].concat())
    };
    let held = "unknown: the preferred affinity or the soft spread of Pod default/r";

    let apart = preferring("podAntiAffinity", json!([{ "weight": 1, "podAffinityTerm": term }]));
    moving(held, &apart, &[web("s", "m")]);
    moving("free", &apart, &[]);
    moving("free", &apart, &[web("s", "m"), host("o")]);

    let spread = term.with(json!({ "maxSkew": 1, "whenUnsatisfiable": "ScheduleAnyway" }));
    moving(held, &json!({ "topologySpreadConstraints": [spread] }), &[web("s", "m")]);

    let wish = |weight: u32, node: &str| {
        let expressions = json!([{ "key": HOST, "operator": "In", "values": [node] }]);
        json!({ "weight": weight, "preference": { "matchExpressions": expressions } })
    };
    moving(held, &preferring("nodeAffinity", json!([wish(1, "m"), wish(2, "n")])), &[]);
    moving("free", &preferring("nodeAffinity", json!([wish(2, "m"), wish(1, "n")])), &[]);

    // cluster-autoscaler goes by requirements alone.
    let nodes = ["n", "m"].map(|name| node(name, "a").labelled(HOST, name));
    node_is("free", &[&nodes[..], &[group("a", 2), web("r", "n").spec(apart), web("s", "m")]].concat());
    pin_answers();
}
