//! The snapshot that is made of the store: its groups, and its gaps.

use corpus::{MAX, MIN};
use fleet::{DetailedGroup, Fact, ObjectId, Place, Side};
use model::document::Arena;
use node_autoscaling_lint::{Store, list};
use node_autoscaling_policy::{Policy, User};
use serde_json::{Value, json};

fn store_of(objects: &[Value]) -> Store {
    Store::of_text("all.json", &json!({ "kind": "List", "items": objects }).to_string())
}

fn with_groups(objects: &[Value], settings: Value, check: impl FnOnce(&[DetailedGroup<'_>])) {
    let (policy, user, store) = (Policy::new(&settings).unwrap(), User::default(), store_of(objects));
    check(&store.snapshot(Side::Head, &policy, &user).detailed_groups(&Arena::new()).groups);
}

fn object(group: &str, kind: &str, spec: Value) -> Value {
    json!({ "apiVersion": format!("{group}cluster.x-k8s.io/v1beta2"), "kind": kind, "metadata": { "name": "a" }, "spec": spec })
}

fn cluster(entries: Value) -> Value {
    object(
        "",
        "Cluster",
        json!({ "topology": { "classRef": { "name": "a" }, "workers": { "machineDeployments": entries } } }),
    )
}

/// A class, its two templates, and a Cluster of it.
fn objects() -> Vec<Value> {
    let reference = |group: &str, kind: &str| json!({ "templateRef": { "apiVersion": format!("{group}.cluster.x-k8s.io/v1beta2"), "kind": kind, "name": "a" } });
    let worker = json!({
        "class": "worker",
        "metadata": { "annotations": { MIN: "0", MAX: "9" }, "labels": { "node.cluster.x-k8s.io/tier": "web" } },
        "bootstrap": reference("bootstrap", "KubeadmConfigTemplate"),
        "infrastructure": reference("infrastructure", "AWSMachineTemplate"),
    });
    let registration = json!({
        "kubeletExtraArgs": [{ "name": "node-labels", "value": "disk=ssd,zone={{ zone }}" }],
        "taints": [{ "key": "gpu", "effect": "NoSchedule" }],
    });
    let config = json!({ "template": { "spec": { "joinConfiguration": { "nodeRegistration": registration } } } });
    let mut machine = object("infrastructure.", "AWSMachineTemplate", json!({}));
    machine["status"] = json!({ "capacity": { "cpu": "4", "memory": "16Gi" } });
    let annotations = json!({ MAX: "5", "capacity.cluster-autoscaler.kubernetes.io/cpu": "2" });
    vec![
        object("", "ClusterClass", json!({ "workers": { "machineDeployments": [{ "class": "unused" }, worker] } })),
        object("bootstrap.", "KubeadmConfigTemplate", config),
        machine,
        cluster(json!([{ "name": "web", "class": "worker", "metadata": { "annotations": annotations } }])),
    ]
}

#[test]
fn each_value_of_an_entry_has_its_source() {
    with_groups(&objects(), json!({}), |groups| check_sources(&groups[0]));
}

fn check_sources(group: &DetailedGroup<'_>) {
    assert_eq!([group.count.value, group.limits.min.value, group.limits.max.value], [0, 0, 5].map(Fact::Known));
    assert_eq!(group.class_entry, Some(Place::new(ObjectId::default(), "/spec/workers/machineDeployments/1")));
    assert!(group.limits.min.place.pointer.starts_with("/spec/workers/machineDeployments/1/metadata/annotations/"));
    assert_eq!([group.limits.min.place.object.position, group.limits.max.place.object.position], [0, 3]);

    let nodes = &group.details.nodes;
    assert_eq!(nodes.label_items(), ["disk=ssd", "node.cluster.x-k8s.io/tier=web", "zone=?"]);
    assert_eq!(nodes.labels.values().map(|it| it.place.object.position).collect::<Vec<_>>(), [1, 0, 1]);
    assert_eq!((nodes.taint_items(), nodes.is_partial), (vec!["gpu:NoSchedule".to_owned()], false));

    // The entry's annotation wins over the template's status.
    let capacity = &group.details.cluster_api().unwrap().at_zero.capacity;
    let amount = |resource: &str| (capacity[resource].value.to_string(), capacity[resource].place.object.position);
    assert_eq!([amount("cpu"), amount("memory")], [("2".to_owned(), 3), ("16Gi".to_owned(), 2)]);

    // Without lookups the policy tells the autoscaler nothing of kubelet.
    let prediction = group.prediction.as_ref().unwrap();
    assert_eq!(prediction.with_policy.label_items(), ["node.cluster.x-k8s.io/tier=web"]);
    assert!(prediction.as_written.labels.is_empty());
}

#[test]
fn a_missing_template_leaves_the_shape_partial() {
    let mut objects = objects();
    objects.remove(1);
    with_groups(&objects, json!({}), |groups| assert!(groups[0].details.nodes.is_partial));
}

#[test]
fn a_snapshot_knows_what_it_lacks() {
    let mut objects = objects();
    objects.remove(1);
    let (policy, user, mut store) = (Policy::new(&Value::Null).unwrap(), User::default(), store_of(&objects));
    let snapshot = store.snapshot(Side::Head, &policy, &user);
    snapshot.detailed_groups(&Arena::new());
    let dangling: Vec<_> = snapshot.gaps.dangling_references().iter().map(|(_, key)| key.to_string()).collect();
    assert_eq!(dangling, ["KubeadmConfigTemplate default/a"]);
    assert!(snapshot.gaps.lacks_kind("Node") && !snapshot.gaps.lacks_kind("Cluster"));
    assert!(!snapshot.gaps.may_hide_objects());

    store.head.add("broken.yaml", "a: [");
    assert!(store.snapshot(Side::Head, &policy, &user).gaps.may_hide_objects());
    assert!(!store.snapshot(Side::Base, &policy, &user).gaps.may_hide_objects());
}

fn listed(objects: &[Value], settings: Value) -> Vec<Value> {
    let report = json!(list(&Policy::new(&settings).unwrap(), store_of(objects), &User::default()));
    report["groups"].as_array().unwrap().clone()
}

#[test]
fn a_prediction_has_what_the_settings_let_the_policy_generate() {
    let labels = |settings| listed(&objects(), settings)[0]["prediction"]["labels"].clone();
    assert_eq!(labels(json!({ "lookups": true })), json!(["disk=ssd", "node.cluster.x-k8s.io/tier=web"]));
    assert_eq!(labels(json!({ "mutate": false })), json!([]));
}

#[test]
fn an_entrys_templates_are_in_the_namespace_of_its_class() {
    let mut objects = objects();
    objects[..3].iter_mut().for_each(|object| object["metadata"]["namespace"] = "classes".into());
    objects[3]["spec"]["topology"]["classRef"]["namespace"] = "classes".into();
    assert_eq!(listed(&objects, json!({ "lookups": true }))[0]["prediction"]["labels"][0], "disk=ssd");
}

#[test]
fn a_first_count_is_given_only_where_it_is_known() {
    let count = |entry: Value| listed(&[cluster(json!([entry]))], json!({}))[0]["count"].clone();
    let metadata = json!({ "annotations": { MIN: "2", MAX: "4" } });
    assert_eq!(count(json!({ "metadata": metadata })), 2);
    assert_eq!(count(json!({ "metadata": metadata, "taints": 1 })), Value::Null);
    assert_eq!(count(json!({})), Value::Null);
}
