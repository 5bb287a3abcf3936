//! One group for each thing that lets it grow or not, and for each thing that holds its Node.

use std::collections::BTreeSet;

use e2e_tests::harness::api::PODS;
use e2e_tests::harness::objects::condition;
use e2e_tests::harness::why::{self, Plugin, random, remedy};
use e2e_tests::wait_until;
use serde_json::{Value, json};

use super::{NAMESPACE, filler, has_grown, pod_for};
use crate::stage::kwok::{Cloud, Group};
use crate::stage::{autoscaler, items};

/// A group, the CPU that its pod asks for, what is said of the group, and whether it grows.
fn growing() -> [(Group, &'static str, &'static str, bool); 5] {
    let tainted = json!({ "spec": { "taints": [{ "key": "example.com/team", "effect": "NoSchedule" }] } });
    [
        (Group::new("open"), "1", "fits", true),
        (Group { max: 1, ..Group::new("full") }, "1", "blocked at-max", false),
        (Group::new("small"), "5", "blocked too-small", false),
        (Group { patch: tainted, ..Group::new("tainted") }, "1", "blocked taint", false),
        // Only the cloud knows what its Nodes would be.
        (Group { size: 0, ..Group::new("zero") }, "1", "unknown unknown", true),
    ]
}

/// A group of one Node, a merge patch for the pod on it if it has one, and what is said of the Node.
fn shrinking() -> [(Group, Option<Value>, &'static str); 9] {
    let annotated = |key: &str, value| json!({ "metadata": { "annotations": { format!("cluster-autoscaler.kubernetes.io/{key}"): value } } });
    let busy = json!([{ "name": "c", "image": "never-pulled", "resources": { "requests": { "cpu": "3" } } }]);
    let scratch = json!({ "spec": { "volumes": [{ "name": "scratch", "emptyDir": {} }] } });
    [
        (Group::new("empty"), None, "free"),
        (Group::new("light"), Some(json!({})), "free"),
        (Group { min: 1, ..Group::new("floor") }, None, "stays at-min"),
        (Group { patch: annotated("scale-down-disabled", "true"), ..Group::new("marked") }, None, "stays disabled"),
        (Group::new("busy"), Some(json!({ "spec": { "containers": busy } })), "stays busy"),
        (Group::new("protected"), Some(annotated("safe-to-evict", "false")), "stays pod-protected"),
        (Group::new("bare"), Some(json!({ "metadata": { "ownerReferences": null } })), "stays pod-unmanaged"),
        (Group::new("scratch"), Some(scratch), "stays local-storage"),
        (Group::new("budgeted"), Some(json!({})), "stays pdb"),
    ]
}

pub(crate) fn agree() {
    let (growing, shrinking) = (growing(), shrinking());
    let groups = growing.iter().map(|(group, ..)| group).chain(shrinking.iter().map(|(group, ..)| group));
    let cloud = Cloud::start(&Vec::from_iter(groups.cloned()));
    let (admin, plugin) = (&cloud.cluster.admin, Plugin::install(&cloud.cluster));
    autoscaler::deploy(&cloud.api, "kwok", &[]);

    let mut residents = Vec::from_iter(growing.iter().filter(|(group, ..)| group.size > 0).map(|it| filler(&it.0)));
    let owner = owner(&cloud);
    for (group, patch) in shrinking.iter().filter_map(|(group, patch, _)| Some((group, patch.as_ref()?))) {
        let mut pod = random::resident(NAMESPACE, &group.name, &group.node_name(0), "100m");
        pod["metadata"]["ownerReferences"] = json!([owner]);
        json_patch::merge(&mut pod, patch);
        residents.push(pod);
    }
    cloud.create(&residents);
    remedy::set_budget(admin, &cloud.api, NAMESPACE, "budgeted", 0);
    cloud.write_status();
    cloud.create(&growing.each_ref().map(|(group, cpu, ..)| pod_for(group, cpu)));
    wait_until("the scheduler has tried every pod", || {
        let is_tried = |pod: &Value| pod["spec"]["nodeName"].is_string() || condition(pod, "PodScheduled").is_object();
        cloud.api.list(&PODS.within(NAMESPACE)).iter().all(is_tried)
    });
    why::record(admin, &[], "kwok-groups");
    let answer = plugin.ask("");

    let _autoscaler = cloud.start_autoscaler(&[]);
    autoscaler::wait_until_settled(|| cloud.nodes());
    let (mut found, mut expected) = (Vec::new(), Vec::new());
    for (group, _, said, grows) in &growing {
        let pod = why::with_own_group(&answer, &group.name);
        assert!(*grows || pod["verdict"] != "fits", "{pod}");
        found.push((&group.name, verdict_and_codes(&pod["groups"][0]), has_grown(&cloud, group)));
        expected.push((&group.name, said.to_string(), *grows));
    }
    let nodes = cloud.nodes();
    for (group, _, said) in &shrinking {
        let node = group.node_name(0);
        found.push((&group.name, verdict_and_codes(why::named(&answer["nodes"], &node)), !nodes.contains(&node)));
        expected.push((&group.name, said.to_string(), *said == "free"));
    }
    assert_eq!(found, expected, "{answer:#}");
}

/// A ReplicationController, since no controller runs for those, and so none makes its pods again.
fn owner(cloud: &Cloud) -> Value {
    let pod = random::resident(NAMESPACE, "owner", "", "1");
    let template = json!({ "metadata": { "labels": { "app": "owner" } }, "spec": pod["spec"] });
    let spec = json!({ "replicas": 0, "template": template });
    let owner =
        json!({ "apiVersion": "v1", "kind": "ReplicationController", "metadata": { "name": "owner" }, "spec": spec });
    let uid = cloud.cluster.admin.write("create", &owner).object()["metadata"]["uid"].take();
    json!({ "apiVersion": "v1", "kind": "ReplicationController", "name": "owner", "uid": uid, "controller": true })
}

fn verdict_and_codes(item: &Value) -> String {
    let codes = BTreeSet::from_iter(items(&item["reasons"]).iter().filter_map(|reason| reason["code"].as_str()));
    Vec::from_iter(item["verdict"].as_str().into_iter().chain(codes)).join(" ")
}
