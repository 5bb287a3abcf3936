//! Finding the cluster's autoscaler among the workloads.

use corpus::MIN;
use serde_json::{Value, json};

use super::objects::*;
use super::{answer, items, mentions, node_is, omits, pin_answers, pod_is};

const OFF: &str = "--scale-down-enabled=false";

/// The Node stays only if an autoscaler with [`OFF`] is taken to be at work.
#[track_caller]
fn with(expected: &str, workloads: &[Value]) -> Value {
    node_is(expected, &[&[group("a", 1), node("n", "a")], workloads].concat())
}

fn its_pod(arguments: &[&str]) -> Value {
    running("scaler-1", "elsewhere", "0").spec(autoscaler(arguments)["spec"]["template"]["spec"].take())
}

#[test]
fn it_is_known_by_its_command_its_image_or_its_provider() {
    let image = "registry.example/cluster-autoscaler:v1.36.1";
    for (expected, container) in [
        ("stays disabled", json!({ "image": image, "args": [OFF] })),
        ("stays disabled", json!({ "command": ["/bin/cluster-autoscaler", OFF] })),
        ("stays disabled", json!({ "command": ["/ca", "--cloud-provider=clusterapi", OFF] })),
        ("free", json!({ "image": "cluster-autoscaler-operator", "args": [OFF] })),
        ("free", json!({ "image": "vertical-pod-autoscaler", "args": ["cluster-autoscaler", OFF] })),
        ("free", json!({ "image": image, "command": ["/sleep", "cluster-autoscaler", OFF] })),
    ] {
        with(expected, &[workload("Deployment", "autoscaler", &json!({ "spec": { "containers": [container] } }))]);
    }
    pin_answers();
}

#[test]
fn a_stored_workload_counts_before_its_manifest_and_its_pods() {
    with("stays disabled", &[autoscaler(&[OFF]), autoscaler(&[]).manifest(), its_pod(&[])]);
    with("stays disabled", &[its_pod(&[OFF])]);
    with("free", &[its_pod(&[OFF]).with(being_deleted())]);
    with("free", &[its_pod(&[OFF]).with(json!({ "status": { "phase": "Failed" } }))]);
    with("stays broken", &[autoscaler(&["--scan-interval=10"]), autoscaler(&[]).manifest()]);
    with("stays broken", &[autoscaler(&["--scan-interval=10"]), its_pod(&["--scan-interval=10"])]);
    pin_answers();
}

#[test]
fn two_with_different_flags_leave_the_answer_open() {
    with("stays disabled", &[autoscaler(&[OFF]), autoscaler(&[OFF]).with(named("twin"))]);
    let both = [autoscaler(&[OFF]), autoscaler(&[]).with(named("twin"))];
    with("unknown: Both default/scaler and default/twin", &both);
    let tainted = group("a", 0).annotated(&capacity("taints"), "k:NoSchedule");
    pod_is("unknown taint: Both default/scaler and default/twin", &[&both[..], &[tainted, pod("1")]].concat());
    pin_answers();
}

#[test]
fn another_clouds_autoscaler_is_not_ours_and_may_own_other_nodes() {
    let other = autoscaler(&["--cloud-provider=aws", OFF]);
    with("unknown: No autoscaler in the input watches", std::slice::from_ref(&other));
    with("free", &[other.clone(), autoscaler(&["--cloud-provider=clusterapi"]).with(named("ours"))]);

    let foreign = [group("a", 0).annotated(MIN, "9"), bare_node("n"), running("r", "n", "4"), pod("1")];
    node_is("stays not-autoscaled", &foreign);
    pod_is("blocked broken", &foreign);
    let beside_it = [&foreign[..], &[other, autoscaler(&[]).with(named("ours"))]].concat();
    node_is("unknown: Nothing in the input ties it to a group", &beside_it);
    pod_is("unknown broken: another provider's autoscaler", &beside_it);
    pin_answers();
}

#[test]
fn too_many_unready_nodes_may_stop_it() {
    let cluster = |unready: usize, ready: usize| {
        let one =
            |at| bare_node(&format!("x{at}")).with(condition("Ready", if at < unready { "False" } else { "True" }));
        Vec::from_iter((0..unready + ready).map(one))
    };
    with("free", &cluster(3, 0));
    with("unknown: 4 of 8 Nodes are not Ready", &cluster(4, 3));
    with("free", &cluster(9, 10));
    pin_answers();
}

#[test]
fn it_is_not_asked_about_itself_and_nothing_is_assumed_of_it_under_karpenter() {
    assert_eq!(answer(&[group("a", 0), autoscaler(&[])])["pods"], json!([]));
    let waiting = its_pod(&[]).spec(json!({ "nodeName": null }));
    assert_eq!(items(&answer(&[group("a", 0), waiting])["pods"]).len(), 1);
    omits(&answer(&[node_pool("a"), pod("1")])["assumptions"], "cluster-autoscaler");
    assert_eq!(answer(&[group("a", 0), autoscaler(&["--leader-elect", "--v=1"]), pod("1")])["assumptions"], json!([]));
    pin_answers();
}

#[test]
fn it_removes_no_node_during_a_rollout() {
    let set = |name: &str, revision: &str, wanted: u32, has: u32| {
        stored("cluster.x-k8s.io/v1beta2", "MachineSet", name)
            .with(owned("MachineDeployment", "a"))
            .annotated("machinedeployment.clusters.x-k8s.io/revision", revision)
            .with(json!({ "spec": { "replicas": wanted }, "status": { "replicas": has } }))
    };
    let current = || set("a-x7k2p", "10", 1, 1);
    with("free", &[current(), set("a-b4n9q", "9", 0, 0)]);
    with("stays disabled", &[current(), set("a-b4n9q", "9", 1, 0)]);
    with("stays disabled", &[current(), set("a-b4n9q", "9", 0, 1)]);
    with("free", &[current(), set("a-b4n9q", "9", 1, 1), autoscaler_of_version("v1.34.5")]);
    with("stays disabled", &[node("m", "a").annotated("cluster.x-k8s.io/owner-name", "a-b4n9q")]);
    pin_answers();
}

#[test]
fn it_removes_a_machine_pools_node_only_by_its_machine() {
    let pool = |kind: &str| {
        let reference = json!({ "apiGroup": "infrastructure.cluster.x-k8s.io", "kind": kind, "name": "a" });
        let template = json!({ "template": { "spec": { "infrastructureRef": reference } } });
        group("a", 2).with(json!({ "kind": "MachinePool" })).spec(template)
    };
    let its_node = node("n", "a")
        .annotated("cluster.x-k8s.io/owner-kind", "MachinePool")
        .annotated("cluster.x-k8s.io/owner-name", "a");
    let managed = stored("infrastructure.cluster.x-k8s.io/v1beta1", "AzureManagedMachinePool", "a");
    node_is("stays broken", &[pool("AzureManagedMachinePool"), managed, its_node.clone()]);
    node_is("unknown: shows no Machine for it", &[pool("AnyMachinePool"), its_node.clone()]);
    node_is("free", &[pool("AnyMachinePool"), its_node.annotated("cluster.x-k8s.io/machine", "a-1")]);
    pin_answers();
}

#[test]
fn the_policy_is_no_remedy_for_a_group_with_labels_of_its_own() {
    let unseen = |group| pod_is("blocked label-unseen", &[group, selecting("boot", "yes")]);
    mentions(&unseen(group("a", 0).annotated(LABELS, Value::Null)), "turn on the policy's lookups");
    omits(&unseen(group("a", 0)), "policy");
    omits(&unseen(group("a", 0).annotated(LABELS, Value::Null).annotated(MIN, "1")), "policy");
    let generated = json!({ "version": 1, "labels": { "value": format!("{POOL}=a") } }).to_string();
    mentions(&unseen(group("a", 0).annotated("node-autoscaling-policy/scale-from-zero", generated)), "lookups");
    pin_answers();
}
