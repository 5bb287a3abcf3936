//! Pod affinity, anti-affinity, spread and host ports.

use corpus::MAX;
use serde_json::{Value, json};

use super::objects::*;
use super::{mentions, node_is, pin_answers, pod_is};

/// The Node `n` in zone `a`, and `m` in zone `b`. Each is the only one that its group may have.
fn two_zones(more: &[Value]) -> Vec<Value> {
    let at_max = |name| group(name, 1).annotated(MAX, "1");
    [&[at_max("a"), at_max("b"), node_in("n", "a"), node_in("m", "b")], more].concat()
}

fn app(name: &str, node: &str, app: &str) -> Value {
    running(name, node, "100m").labelled("app", app)
}

fn shunning(app: &str, key: &str) -> Value {
    requiring_pods("podAntiAffinity", term(app, key))
}

#[test]
fn anti_affinity_keeps_a_pod_from_a_domain() {
    let pod = |key| pod("1").spec(shunning("db", key));
    assert_eq!(pod_is("fits", &two_zones(&[app("x", "m", "db"), pod(ZONE)]))["node"], "n");
    let both = [app("x", "m", "db"), app("y", "n", "db"), pod(HOSTNAME)];
    mentions(&pod_is("blocked affinity at-max", &two_zones(&both)), "this pod's anti-affinity");

    // A new Node is a new host, in the same zone.
    let one = |key| [group("a", 1), node_in("n", "a"), app("x", "n", "db"), pod(key)];
    assert_eq!(pod_is("fits", &one(HOSTNAME))["node"], Value::Null);
    mentions(&pod_is("blocked affinity", &one(ZONE)), "Pod default/x runs in topology.kubernetes.io/zone=a");
    pod_is("fits", &one("a-label-that-no-node-has"));
    pin_answers();
}

#[test]
fn another_pods_anti_affinity_reaches_the_namespaces_that_it_names() {
    let with = |expected, scope: Value, more: &[Value]| {
        let rule = requiring_pods("podAntiAffinity", term("web", ZONE).with(scope));
        let other = app("x", "n", "db").spec(rule).with(json!({ "metadata": { "namespace": "other" } }));
        pod_is(expected, &[&[group("a", 1), node_in("n", "a"), other, pod("1").labelled("app", "web")], more].concat())
    };
    with("fits", json!({}), &[]);
    mentions(&with("blocked affinity", json!({ "namespaces": ["default"] }), &[]), "that pod's anti-affinity");
    with("blocked affinity", json!({ "namespaceSelector": {} }), &[]);

    let by_team = json!({ "namespaceSelector": { "matchLabels": { "team": "shop" } } });
    let namespace = |team| stored("v1", "Namespace", "default").labelled("team", team);
    with("unknown affinity: Namespaces that are not in the input", by_team.clone(), &[]);
    with("blocked affinity", by_team.clone(), &[namespace("shop")]);
    with("fits", by_team, &[namespace("ml")]);
    pin_answers();
}

#[test]
fn a_rival_that_is_ending_or_may_be_preempted_does_not_block() {
    let with = |expected, rival: Value, pod: Value| {
        pod_is(expected, &[group("a", 1), node_in("n", "a"), rival, pod.spec(shunning("db", ZONE))]);
    };
    with("fits", app("x", "n", "db").with(being_deleted()), pod("1"));
    with("unknown affinity: of lower priority", app("x", "n", "db"), pod("1").spec(json!({ "priority": 1 })));
    pin_answers();
}

#[test]
fn affinity_ties_a_pod_to_the_domains_of_its_peers() {
    let wanting = |key| pod("1").spec(requiring_pods("podAffinity", term("db", key)));
    assert_eq!(pod_is("fits", &two_zones(&[app("x", "n", "db"), wanting(HOSTNAME)]))["node"], "n");
    mentions(&pod_is("blocked affinity at-max", &two_zones(&[wanting(ZONE)])), "a pod with app=db, and none runs");
    pod_is("fits", &two_zones(&[wanting(ZONE).labelled("app", "db")]));

    let full = |key| [group("a", 1), node_in("n", "a"), running("x", "n", "4").labelled("app", "db"), wanting(key)];
    pod_is("fits", &full(ZONE));
    pod_is("blocked affinity", &full(HOSTNAME));

    let peer = pod("9").with(named("z")).labelled("app", "db");
    let report = super::answer(&[group("a", 1), node_in("n", "a"), peer, wanting(ZONE)]);
    super::check_pod("unknown: it is not known where one will be", &report["pods"][1]);
    pin_answers();
}

#[test]
fn spread_counts_the_domains_that_are_in_scope() {
    let spread = |patch: Value| pod("1").labelled("app", "web").spec(spreading(term("web", ZONE).with(patch)));
    let with = |expected, more: &[Value]| {
        let crowded = [group("a", 1), group("b", 1).annotated(MAX, "1"), node_in("n", "a"), app("x", "n", "web")];
        pod_is(expected, &[&crowded[..], more].concat())
    };
    assert_eq!(with("fits", &[node_in("m", "b"), spread(json!({}))])["node"], "m");

    let tainted = node_in("m", "b").spec(taint("k"));
    mentions(&with("blocked spread", &[tainted.clone(), spread(json!({}))]), "against 0 in the emptiest zone");
    with("fits", &[tainted.clone(), spread(json!({ "nodeTaintsPolicy": "Honor" }))]);
    with("fits", &[tainted.clone(), spread(json!({ "maxSkew": 2 }))]);
    with("fits", &[tainted.clone(), spread(json!({ "matchLabelKeys": ["version"] })).labelled("version", "2")]);

    let only_a = json!({ "nodeSelector": { POOL: "a" } });
    with("fits", &[tainted.clone(), spread(json!({})).spec(only_a.clone())]);
    with("blocked spread", &[tainted.clone(), spread(json!({ "nodeAffinityPolicy": "Ignore" })).spec(only_a.clone())]);
    mentions(&with("blocked spread", &[tainted, spread(json!({ "minDomains": 2 })).spec(only_a)]), "minDomains of 2");
    pin_answers();
}

#[test]
fn the_autoscaler_must_see_the_key_of_a_spread_constraint_at_zero() {
    let spread = pod("1").labelled("app", "web").spec(spreading(term("web", ZONE)));
    pod_is("blocked spread", &[group("a", 0), spread.clone()]);
    pod_is("fits", &[group("a", 0).annotated(LABELS, format!("{ZONE}=a")), spread]);
    pin_answers();
}

#[test]
fn a_host_port_clashes_by_number_protocol_and_address() {
    let listening =
        |pod: Value, port: Value| pod.spec(json!({ "containers": [container("1").with(json!({ "ports": [port] }))] }));
    let with = |expected, port: Value, network: bool| {
        let other = listening(running("x", "n", "1"), json!({ "hostPort": 80, "hostIP": "10.0.0.1" }));
        let pod = listening(pod("1"), port).spec(json!({ "hostNetwork": network }));
        pod_is(expected, &[group("a", 1).annotated(MAX, "1"), node_in("n", "a"), other, pod]);
    };
    with("blocked port at-max", json!({ "hostPort": 80 }), false);
    with("blocked port at-max", json!({ "containerPort": 80 }), true);
    with("fits", json!({ "containerPort": 80 }), false);
    with("fits", json!({ "hostPort": 80, "protocol": "UDP" }), false);
    with("fits", json!({ "hostPort": 80, "hostIP": "10.0.0.2" }), false);

    let on_80 = listening(pod("1"), json!({ "hostPort": 80 }));
    let daemon_set = workload("DaemonSet", "ingress", &on_80);
    mentions(
        &pod_is("blocked port", &[group("a", 0), daemon_set, on_80]),
        "the pod of ingress takes the host port 80/TCP",
    );
    pin_answers();
}

#[test]
fn karpenter_launches_where_the_peers_allow() {
    let with = |expected, zones: &[&str]| {
        let requirement = json!({ "key": ZONE, "operator": "In", "values": zones });
        let pool = node_pool("a").spec(json!({ "template": { "spec": { "requirements": [requirement] } } }));
        let node = pool_node("n", "a").labelled(ZONE, "a").labelled(HOSTNAME, "n");
        let objects = |key| [pool.clone(), node.clone(), app("x", "n", "db"), pod("1").spec(shunning("db", key))];
        pod_is("fits", &objects(HOSTNAME));
        pod_is(expected, &objects(ZONE));
    };
    with("blocked affinity", &["a"]);
    with("unknown affinity: Karpenter's catalogue", &["a", "b"]);
    pin_answers();
}

#[test]
fn a_drain_heeds_the_peers_of_each_pod() {
    let with = |expected, pods: &[Value]| {
        node_is(expected, &[&[group("a", 1), group("b", 1), node_in("n", "a"), node_in("m", "b")], pods].concat());
    };
    let replica = |name, node| app(name, node, "web").spec(shunning("web", HOSTNAME));
    with("free", &[replica("x", "n")]);
    with("stays affinity", &[replica("x", "n"), replica("y", "m")]);
    with("stays affinity", &[app("x", "n", "web"), app("y", "m", "db").spec(shunning("web", ZONE))]);

    let follower = app("f", "n", "cache").spec(requiring_pods("podAffinity", term("db", HOSTNAME)));
    with("free", &[follower, app("x", "n", "db")]);

    let spread = |name, node| app(name, node, "web").spec(spreading(term("web", ZONE)));
    with("free", &[spread("x", "n")]);
    with("unknown spread: would break its spread", &[spread("x", "n"), spread("y", "m")]);
    pin_answers();
}
