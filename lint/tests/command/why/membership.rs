//! Which group a Node belongs to, and which of a group's versions counts.

use corpus::{MAX, MIN};
use serde_json::{Value, json};

use super::objects::*;
use super::{answer, items, list, mentions, node_is, omits, pin_answers, pod_is};
use crate::{lint, says};

const API: &str = "cluster.x-k8s.io/v1beta2";

fn owned_by_set(name: &str) -> Value {
    node("n", "a").annotated("cluster.x-k8s.io/owner-name", name)
}

#[test]
fn a_machine_ties_its_node_to_a_group() {
    let marked = bare_node("n").annotated("cluster.x-k8s.io/machine", "m");
    node_is("unknown: It names only m", &[group("a", 1), marked]);
    let machine = stored(API, "Machine", "m").with(json!({ "status": { "nodeRef": { "name": "n" } } }));
    let in_group = machine.clone().with(owned("MachineSet", "s")).labelled("cluster.x-k8s.io/deployment-name", "a");
    let objects = [group("a", 1), bare_node("n"), in_group];
    assert_eq!(node_is("free", &objects)["group"], "a");
    omits(&answer(&objects)["assumptions"], "Nodes");

    let alone = |machine: Value, node: Value| node_is("stays not-autoscaled", &[group("a", 0), node, machine]);
    mentions(&alone(machine.clone(), bare_node("n")), "No autoscaler manages it");
    mentions(&alone(machine.clone().with(owned("TalosControlPlane", "c")), bare_node("n")), "control plane");
    mentions(&alone(machine, bare_node("n").labelled("node-role.kubernetes.io/control-plane", "")), "control plane");
    node_is("unknown: Nothing in the input ties it to a group", &[bare_node("n")]);
    pin_answers();
}

#[test]
fn only_a_random_ending_is_cut_from_a_sets_name() {
    for name in ["a-blue", "a-x7k2", "a-green"] {
        node_is("unknown: It names only a-", &[group("a", 1), owned_by_set(name)]);
    }
    pin_answers();
}

#[test]
fn a_set_without_a_deployment_is_a_group() {
    let set = group("own", 1).with(json!({ "kind": "MachineSet" })).annotated(MIN, "1");
    assert_eq!(node_is("stays at-min", &[set, owned_by_set("own")])["group"], "own");
    pin_answers();
}

#[test]
fn a_group_that_is_being_deleted_takes_no_pod_and_holds_no_node() {
    let objects = full(group("a", 1).annotated(MIN, "1").with(being_deleted()), node("n", "a"), pod("1"));
    mentions(&pod_is("blocked broken", &objects), "It is being deleted");
    node_is("free", &objects);
    pin_answers();
}

#[test]
fn beside_a_stray_node_a_manifests_count_is_not_known() {
    let objects = [group("a", 1).annotated(MIN, "1").manifest(), node("n", "a"), owned_by_set("odd").with(named("m"))];
    node_is("unknown: whether its group is at its min", &objects);
    node_is("free", &[&objects[..], &[node("o", "a")]].concat());
    pod_is(
        "unknown: how many Nodes it has",
        &[
            &objects[..],
            &[
                pod("5").spec(json!({ "containers": [container("4")], "nodeSelector": { "boot": "yes" } })),
                node("n", "a").labelled("boot", "yes"),
                running("r", "n", "1"),
            ],
        ]
        .concat(),
    );
    pin_answers();
}

#[test]
fn a_dump_counts_before_a_manifest_and_may_overlap_another() {
    let (at_max, manifest) = (group("a", 0).annotated(MAX, "0"), group("a", 0).manifest());
    let report = answer(&[at_max.clone(), at_max.clone(), manifest, pod("1")]);
    assert_eq!(items(&report["pods"][0]["groups"]).len(), 1);
    mentions(&report["assumptions"], "the dump counts");
    omits(&answer(&[at_max, pod("1")])["assumptions"], "the dump counts");

    let annotations = &group("a", 0)["metadata"]["annotations"];
    let entry = json!({ "name": "web", "class": "web", "metadata": { "annotations": annotations } });
    let cluster =
        stored(API, "Cluster", "c").spec(json!({ "topology": { "workers": { "machineDeployments": [entry] } } }));
    let made = group("c-web-x7k2p", 0).labelled("topology.cluster.x-k8s.io/deployment-name", "web");
    let all = [("git/c.json", &*cluster.manifest().to_string()), ("dump.json", &list(&[made, pod("1")]))];
    let groups = crate::report("--why git dump.json", &all)["pods"][0]["groups"].take();
    assert_eq!(Vec::from_iter(items(&groups).iter().map(|it| &it["name"])), ["c-web-x7k2p"]);
    pin_answers();
}

#[test]
fn nodes_of_a_cluster_that_has_no_group_in_the_input_are_an_error() {
    let elsewhere = node("n", "a").annotated("cluster.x-k8s.io/cluster-namespace", "prod");
    let run = lint("--why all", &[("all", &list(&[group("a", 1), elsewhere]))]).code(2);
    says(&run, "the Nodes are of the Cluster prod/c, but the groups are of default/c");
}

#[test]
fn a_group_that_its_cloud_scales_is_unknown() {
    let managed = group("a", 1).annotated("cluster.x-k8s.io/replicas-managed-by", "external-autoscaler");
    let unlimited = managed.clone().annotated(MIN, Value::Null).annotated(MAX, Value::Null);
    node_is("unknown: cloud's own autoscaler", &[unlimited, node("n", "a"), running("r", "n", "4")]);
    node_is("stays busy", &[managed, node("n", "a"), running("r", "n", "4")]);
    pin_answers();
}
