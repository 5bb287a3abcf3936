//! The model of a fleet.

use corpus::{MAX, MIN};
use node_autoscaling_policy::fleet::{Fact, ObjectId, Objects, Place, Reader};
use node_autoscaling_policy::{ObjectRef, Policy};
use serde_json::{Value, json};

struct Listed(Vec<Value>);

impl Objects for Listed {
    fn request(&self, object: ObjectId, old: Option<ObjectId>) -> String {
        corpus::request(&self.0[object], old.map(|old| &self.0[old])).to_string()
    }

    fn json(&self, object: ObjectId) -> Value {
        self.0[object].clone()
    }

    fn environment(&self, _: ObjectId) -> String {
        String::new()
    }

    fn find(&self, wanted: ObjectRef<'_>, _: ObjectId) -> Option<ObjectId> {
        self.0.iter().position(|it| it["kind"] == wanted.kind && it["metadata"]["name"] == wanted.name)
    }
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
fn objects() -> Listed {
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
    Listed(vec![
        object("", "ClusterClass", json!({ "workers": { "machineDeployments": [{ "class": "unused" }, worker] } })),
        object("bootstrap.", "KubeadmConfigTemplate", config),
        machine,
        cluster(json!([{ "name": "web", "class": "worker", "metadata": { "annotations": annotations } }])),
    ])
}

#[test]
fn each_value_of_an_entry_has_its_source() {
    let (policy, objects) = (Policy::new(&Value::Null).unwrap(), objects());
    let fleet = Reader::new(&policy, &objects).with_nodes().fleet(0..4);
    let [group] = &fleet.groups[..] else { panic!("{:?}", fleet.groups) };
    assert_eq!([group.count.value, group.limits.min.value, group.limits.max.value], [0, 0, 5].map(Fact::Known));
    assert_eq!(group.class_entry, Some(Place { object: 0, pointer: "/spec/workers/machineDeployments/1".into() }));
    assert!(group.limits.min.place.pointer.starts_with("/spec/workers/machineDeployments/1/metadata/annotations/"));
    assert_eq!([group.limits.min.place.object, group.limits.max.place.object], [0, 3]);

    let nodes = group.nodes.as_ref().unwrap();
    assert_eq!(nodes.label_items(), ["disk=ssd", "node.cluster.x-k8s.io/tier=web", "zone=?"]);
    assert_eq!(nodes.labels.values().map(|it| it.place.object).collect::<Vec<_>>(), [1, 0, 1]);
    assert_eq!((nodes.taint_items(), nodes.is_partial), (vec!["gpu:NoSchedule".to_owned()], false));
    let capacity: Vec<_> = nodes.capacity.values().map(|it| (&*it.value, it.place.object)).collect();
    assert_eq!(capacity, [("2", 3), ("16Gi", 2)]);

    // Without lookups the policy tells the autoscaler nothing of kubelet.
    let prediction = group.prediction.as_ref().unwrap();
    assert_eq!(prediction.with_policy.label_items(), ["node.cluster.x-k8s.io/tier=web"]);
    assert!(prediction.as_written.labels.is_empty());
}

#[test]
fn a_missing_template_leaves_the_shape_partial() {
    let (policy, mut objects) = (Policy::new(&Value::Null).unwrap(), objects());
    objects.0.remove(1);
    let groups = Reader::new(&policy, &objects).with_nodes().groups(2, None).unwrap();
    assert!(groups[0].nodes.as_ref().unwrap().is_partial);
}
