//! Groups that are no objects.

use serde_json::{Value, json};

use super::objects::*;
use super::{answer, mentions, node_is, pin_answers, pod_is};

const EKS: &str = "eks.amazonaws.com/nodegroup";
const WEB: &str = "eks-web-0ec5b1a2-3c4d-5e6f-7a8b-9c0d1e2f3a4b";

fn eks_node(name: &str) -> Value {
    bare_node(name).labelled(EKS, "web")
}

fn sized(name: &str, min: usize, count: usize, max: usize) -> Value {
    reported(name, count).with(json!({ "health": { "minSize": min, "maxSize": max } }))
}

#[test]
fn each_clouds_nodes_are_tied_to_the_groups_in_the_status() {
    let in_gke = "https://compute.example/projects/p/zones/b/instanceGroups/gke-prod-web-1a2b3c4d-grp";
    for (in_status, name, key, value) in [
        (WEB, "ip-1", EKS, "web"),
        ("eksctl-prod-nodegroup-web-NodeGroup-1ABC", "ip-1", "alpha.eksctl.io/nodegroup-name", "web"),
        ("web.prod.example", "ip-1", "kops.k8s.io/instancegroup", "web"),
        (in_gke, "gke-prod-web-1a2b3c4d-x7k2", "cloud.google.com/gke-nodepool", "web"),
        ("aks-web-12345678-vmss", "aks-web-12345678-vmss00000a", "kubernetes.azure.com/agentpool", "web"),
        ("web", "web-5f3a9c", "hcloud/node-group", "web"),
    ] {
        let others = reported(&in_status.replace("web", "web-2"), 0);
        let report = answer(&[status(0, &[others, sized(in_status, 1, 1, 3)]), bare_node(name).labelled(key, value)]);
        let node = &report["nodes"][0];
        assert_eq!((&node["group"], &node["reasons"][0]["code"]), (&json!("web"), &json!("at-min")), "{in_status}");
    }
}

#[test]
fn such_a_group_grows_like_its_nodes_up_to_its_max() {
    let with =
        |expected, max, pod: Value| pod_is(expected, &full(status(0, &[sized(WEB, 0, 1, max)]), eks_node("n"), pod));
    assert_eq!(with("fits", 2, pod("1"))["groups"][0]["kind"], "NodeGroup");
    mentions(&with("blocked at-max", 1, pod("1")), &format!("Raise the max size of {WEB} to 2"));
    with("blocked too-small", 2, pod("9"));
    with("blocked label", 2, selecting("team", "x"));
    with("blocked at-max", 2, web("Deployment", 2, &pod("3")));
    pod_is("unknown: only its provider knows", &[status(0, &[reported(WEB, 0)]), selecting(EKS, "web")]);
    pod_is("blocked label", &[status(0, &[reported(WEB, 0)]), selecting(EKS, "gpu")]);
    let unready = eks_node("n").labelled(ZONE, "a").with(condition("Ready", "False"));
    pod_is("blocked label", &[status(0, &[reported(WEB, 1)]), unready, selecting(ZONE, "c")]);
    pin_answers();
}

#[test]
fn the_flags_give_groups_where_the_status_is_missing() {
    let with =
        |expected, flag| pod_is(expected, &full(autoscaler(&["--cloud-provider=aws", flag]), eks_node("n"), pod("1")));
    with("fits", "--nodes=1:2:web");
    with("blocked at-max", "--nodes=1:1:web");
    with("unknown: its limits are not known", "--node-group-auto-discovery=asg:tag=a");
    pin_answers();
}

#[test]
fn a_managed_group_beside_karpenter_is_grown_by_hand() {
    let in_system = json!({ "metadata": { "namespace": "kube-system" } });
    let dns = workload("Deployment", "dns", &pod("0")).spec(json!({ "template": null })).with(in_system);
    let cluster = full(node_pool("a"), eks_node("n"), asking("karpenter.sh/nodepool", "DoesNotExist", &[]));
    let objects = [&cluster[..], &[dns]].concat();
    mentions(&pod_is("blocked not-autoscaled", &objects), "Grow the group yourself");
    node_is("stays not-autoscaled", &objects);
    node_is("unknown: whether an autoscaler scales", &cluster);
    pin_answers();
}

#[test]
fn what_holds_a_node_is_said_with_no_group_at_all() {
    let protected = running("x", "n", "1").annotated("cluster-autoscaler.kubernetes.io/safe-to-evict", "false");
    node_is("stays pod-protected", &[bare_node("n"), protected.clone()]);
    node_is("stays busy", &[bare_node("n"), running("x", "n", "3"), autoscaler(&["--cloud-provider=aws"])]);
    node_is("unknown: ties it to a group", &[bare_node("n"), status(0, &[reported("some-asg", 1)])]);
    // Each group of the status has all its Nodes, so this one is in none.
    node_is("stays not-autoscaled", &[bare_node("n"), protected, eks_node("m"), status(0, &[reported(WEB, 1)])]);
    pin_answers();
}

#[test]
fn the_status_stands_in_for_a_management_cluster_that_is_out_of_sight() {
    let with = |expected, max| {
        pod_is(expected, &full(status(0, &[sized("MachineDeployment/default/a", 0, 1, max)]), node("n", "a"), pod("1")))
    };
    assert_eq!(with("fits", 2)["groups"][0]["name"], "a");
    with("blocked at-max", 1);
    let down = autoscaler(&[]).with(json!({ "status": { "replicas": 1 } }));
    pod_is(
        "blocked broken",
        &[&full(status(0, &[reported("MachineDeployment/default/a", 1)]), node("n", "a"), pod("1"))[..], &[down]]
            .concat(),
    );
    pin_answers();
}

#[test]
fn a_status_that_nothing_keeps_up_to_date_gives_way() {
    let old = status(0, &[sized("web", 0, 1, 1)]);
    let deployed = |replicas| {
        let deployment = autoscaler(&["--cloud-provider=aws", "--nodes=1:5:web"]).spec(json!({ "replicas": replicas }));
        deployment.with(json!({ "metadata": { "namespace": "kube-system" }, "status": { "readyReplicas": replicas } }))
    };
    let cluster = full(old, eks_node("n"), pod("1").with(created_after(60)));
    pod_is("unknown: it may be stuck", &[&cluster[..], &[deployed(1)]].concat());
    pod_is("blocked broken at-max", &[&cluster[..], &[deployed(0)]].concat());
    // After a move to Karpenter, no one is told to start the autoscaler again.
    node_is("stays not-autoscaled", &[&cluster[..], &[deployed(0), node_pool("a")]].concat());
    pin_answers();
}

#[test]
fn what_a_cloud_runs_by_itself_is_not_judged_as_a_group() {
    let fargate = bare_node("n").labelled("eks.amazonaws.com/compute-type", "fargate");
    node_is(
        "stays not-autoscaled",
        &[fargate, running("x", "n", "1").with(json!({ "metadata": { "ownerReferences": null } }))],
    );
    let provisioned = bare_node("n").labelled("cloud.google.com/gke-nodepool", "nap-1");
    pod_is(
        "unknown too-small: groups are not all in the input",
        &[status(0, &[reported("nap-1", 1)]), provisioned, pod("9")],
    );

    let image = json!({ "spec": { "containers": [{ "image": "registry.example/karpenter/controller:1.8.0" }] } });
    let retired = workload("Deployment", "z", &image).spec(json!({ "replicas": 0 }));
    let auto_mode = node_pool("a").spec(
        json!({ "template": { "spec": { "nodeClassRef": { "group": "eks.amazonaws.com", "kind": "NodeClass" } } } }),
    );
    pod_is("fits", &[&full(auto_mode, pool_node("n", "a"), pod("1"))[..], &[retired]].concat());
    pin_answers();
}

#[test]
fn a_local_volume_holds_a_node_of_aks_only_by_a_setting_that_is_out_of_sight() {
    let with = |expected, label: &str, more: &[Value]| {
        let scratch = running("cache", "n", "100m").spec(json!({ "volumes": [{ "name": "s", "emptyDir": {} }] }));
        let nodes = ["n", "m"].map(|name| bare_node(name).labelled(label, "web"));
        node_is(expected, &[&nodes[..], &[status(0, &[sized("web", 0, 2, 3)]), scratch], more].concat());
    };
    const AKS: &str = "kubernetes.azure.com/agentpool";
    with("unknown: off by default", AKS, &[]);
    with("stays local-storage", EKS, &[]);
    // One that the cluster's owner runs has upstream's default.
    with("stays local-storage", AKS, &[autoscaler(&["--cloud-provider=azure"])]);
    pin_answers();
}
