//! Workloads that each fit, and want the same room.

use corpus::MAX;
use serde_json::{Value, json};

use super::objects::*;
use super::{answer, items, mentions, pin_answers};

fn app(name: &str, replicas: usize, pod: &Value) -> Value {
    let labels = json!({ "template": { "metadata": { "labels": { "app": name } } } });
    web("Deployment", replicas, pod).with(named(name)).spec(labels)
}

/// `expected` has each workload's verdict, in the order of their names.
#[track_caller]
fn verdicts_are(expected: &str, cluster: &[Value], workloads: &[Value]) -> Value {
    let pods = answer(&[cluster, workloads].concat())["pods"].take();
    let mut sorted = Vec::from_iter(items(&pods));
    sorted.sort_by_key(|pod| pod["name"].as_str());
    let verdicts = Vec::from_iter(sorted.iter().map(|pod| pod["verdict"].as_str().unwrap()));
    assert_eq!(verdicts.join(" "), expected, "{pods:#}");
    pods
}

#[test]
fn workloads_share_a_groups_max() {
    let large = [app("x", 3, &pod("3")), app("y", 3, &pod("3"))];
    let pods = verdicts_are("unknown unknown", &[group("a", 0)], &large);
    mentions(&pods[0], "competes for room in a with Deployment default/y.");
    mentions(&pods[1], "competes for room in a with Deployment default/x.");
    verdicts_are("fits fits", &[group("a", 0).annotated(MAX, "6")], &large);
    verdicts_are("fits fits", &[group("a", 0), group("b", 0)], &large);
    // Small pods go beside large ones.
    verdicts_are("fits fits", &[group("a", 0)], &[app("x", 3, &pod("3")), app("y", 3, &pod("500m"))]);
    // One that is blocked still takes what it can get.
    verdicts_are("blocked unknown", &[group("a", 0)], &[app("x", 9, &pod("3")), app("y", 1, &pod("3"))]);
    pin_answers();
}

#[test]
fn only_those_that_compete_are_in_doubt() {
    let in_group = |name| pod("3").spec(json!({ "nodeSelector": { POOL: name } }));
    let groups = [group("a", 0), group("b", 0)];
    let workloads = [app("x", 2, &in_group("a")), app("y", 2, &in_group("a")), app("z", 3, &in_group("b"))];
    verdicts_are("unknown unknown fits", &groups, &workloads);
    verdicts_are("fits fits", &groups, &[app("x", 3, &pod("3")), app("y", 3, &in_group("a"))]);
    // Two versions of one manifest are never deployed side by side.
    verdicts_are("fits fits", &groups[..1], &[app("x", 3, &pod("3")), app("x", 3, &pod("2500m"))]);
}

#[test]
fn workloads_share_running_nodes_and_every_kind_of_limit() {
    let two = [app("x", 1, &pod("3")), app("y", 1, &pod("3"))];
    let pods = verdicts_are("unknown unknown", &[group("a", 1).annotated(MAX, "1"), node("n", "a")], &two);
    mentions(&pods, "competes for room on the running Nodes");
    verdicts_are("fits fits", &[group("a", 1), node("n", "a")], &two);

    let limited = |cpus: u32| [node_pool("a").spec(json!({ "limits": { "cpu": cpus } })), pool_node("n", "a")];
    let three = [app("x", 2, &pod("3")), app("y", 1, &pod("3"))];
    verdicts_are("unknown unknown", &limited(8), &three);
    verdicts_are("fits fits", &limited(12), &three);

    let apart = [app("x", 1, &selecting(POOL, "a")), app("y", 1, &selecting(POOL, "b"))];
    verdicts_are("unknown unknown", &[group("a", 0), group("b", 0), autoscaler(&["--max-nodes-total=1"])], &apart);
    verdicts_are("fits fits", &[group("a", 0), group("b", 0), autoscaler(&["--max-nodes-total=2"])], &apart);
}

#[test]
fn ports_and_anti_affinity_hold_between_workloads() {
    let cluster = |max| [group("a", 1).annotated(MAX, max), node_in("n", "a")];
    let listening =
        pod("1").spec(json!({ "containers": [container("1").with(json!({ "ports": [{ "hostPort": 80 }] }))] }));
    let avoiding = |name| pod("1").spec(requiring_pods("podAntiAffinity", term(name, HOSTNAME)));
    for workloads in
        [[app("x", 2, &listening), app("y", 1, &listening)], [app("x", 2, &avoiding("x")), app("y", 1, &avoiding("x"))]]
    {
        verdicts_are("unknown unknown", &cluster("2"), &workloads);
        verdicts_are("fits fits", &cluster("3"), &workloads);
    }
    let one_way = [app("x", 1, &avoiding("y")), app("y", 1, &pod("1"))];
    verdicts_are("unknown unknown", &cluster("1"), &one_way);
    verdicts_are("fits fits", &cluster("2"), &one_way);
    verdicts_are("fits fits", &cluster("3"), &[app("x", 3, &avoiding("x")), app("y", 3, &avoiding("y"))]);
}

#[test]
fn rollouts_take_turns_with_the_spare_room() {
    let old = |name: &str| {
        running(name, "n", "1").with(owned("ReplicaSet", &format!("{name}-abc"))).labelled("pod-template-hash", "abc")
    };
    let cluster = [group("a", 1).annotated(MAX, "1"), node("n", "a"), running("filler", "n", "1"), old("x"), old("y")];
    let changed = pod("1").spec(json!({ "containers": [container("1").with(json!({ "image": "web:2" }))] }));
    verdicts_are("fits fits", &cluster, &[app("x", 1, &changed), app("y", 1, &changed)]);
    // A new workload may take that room for good.
    verdicts_are("unknown unknown", &cluster, &[app("x", 1, &changed), app("z", 1, &changed)]);
}

#[test]
fn many_workloads_fill_a_cluster_to_its_last_place() {
    let nodes = (0..300).map(|at| node(&format!("n{at:03}"), "a"));
    let cluster = Vec::from_iter(nodes.chain([group("a", 300).annotated(MAX, "1000")]));
    let fitting = |small: usize| {
        let small = (0..small).map(|at| app(&format!("w{at}"), 4, &pod("1")));
        let all = Vec::from_iter(cluster.iter().cloned().chain(small).chain([app("large", 600, &pod("4"))]));
        items(&answer(&all)["pods"]).iter().filter(|pod| pod["verdict"] == "fits").count()
    };
    assert_eq!([fitting(400), fitting(401)], [401, 0]);
}
