//! Generated objects and settings, and the objects that their references lead to.

use corpus::{MAX, MIN};
use node_autoscaling_policy::ObjectRef;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

const DEFAULT: &str = "machinedeployment.cluster.x-k8s.io/default-replicas";
const LABELS: &str = "capacity.cluster-autoscaler.kubernetes.io/labels";
const MARKER: &str = "node-autoscaling-policy/scale-from-zero";
/// What becomes of a lookup follows from the name.
const RELATED_NAMES: &[&str] = &["found", "found", "missing", "failing"];

pub(crate) fn look_up(object: ObjectRef<'_>) -> Result<Option<Value>, String> {
    let kubelet = json!({ "nodeRegistration": { "kubeletExtraArgs": { "node-labels": "disk=ssd" }, "taints": [{ "key": "b", "effect": "NoSchedule" }] } });
    let spec = match object.kind {
        "ClusterClass" => {
            let entries =
                ["bare", "sized", "faulty"].map(|class| json!({ "class": class, "metadata": inherited(class) }));
            json!({ "workers": { "machineDeployments": entries } })
        }
        _ => json!({ "template": { "spec": { "joinConfiguration": kubelet } } }),
    };
    match object.name {
        "found" => Ok(Some(json!({ "kind": object.kind, "spec": spec }))),
        "missing" => Ok(None),
        _ => Err("forbidden".to_owned()),
    }
}

fn inherited(class: &str) -> Value {
    match class {
        "sized" => json!({ "annotations": { MIN: "1", MAX: "4" } }),
        "faulty" => json!({ "annotations": { DEFAULT: "5" }, "labels": { "k8s.io/class": "a" } }),
        _ => json!({}),
    }
}

/// Each key is present with the given chance, and then has one of its values.
fn map_of(choices: &[(&'static str, f64, &[&'static str])]) -> impl Strategy<Value = Value> + use<> {
    let entry = |(key, chance, values): &(&'static str, f64, &[&'static str])| {
        weighted(*chance, (Just(*key), select(values.to_vec())))
    };
    choices.iter().map(entry).collect::<Vec<_>>().prop_map(|entries| entries.into_iter().flatten().collect())
}

pub(crate) fn group() -> impl Strategy<Value = Value> {
    let annotations = map_of(&[
        (MIN, 0.85, &["0", "0", "0", "1", "2", "5", "x"]),
        (MAX, 0.85, &["0", "2", "6", "6", "9", "9", "-1"]),
        (DEFAULT, 0.4, &["0", "1", "2", "3", "7", ""]),
        ("cluster.x-k8s.io/paused", 0.1, &[""]),
        (LABELS, 0.3, &["", "a=b", "bare"]),
        (MARKER, 0.3, &[r#"{"version":1,"labels":{"value":"a=b","lookedUp":"a=b"}}"#, "junk"]),
        ("capacity.cluster-autoscaler.kubernetes.io/label", 0.05, &["a=b"]),
    ]);
    let labels = map_of(&[("node.cluster.x-k8s.io/a", 0.6, &["", "b", "b,c"]), ("k8s.io/a", 0.1, &["b"])]);
    let replicas = prop_oneof![2 => Just(Value::Null), 8 => (0..8).prop_map(Value::from), 1 => Just(json!("3"))];
    let owns = json!({ "f:spec": { "f:replicas": {} } });
    let owners = select(vec![
        Value::Null,
        json!([{ "fieldsV1": {} }]),
        json!([{ "fieldsV1": {} }, { "fieldsV1": {} }]),
        json!([{ "subresource": "scale", "fieldsV1": owns }]),
        json!([{ "manager": "declares", "fieldsV1": owns }]),
    ]);
    (annotations, labels, replicas, owners, select(RELATED_NAMES)).prop_map(
        |(annotations, labels, replicas, owners, config)| {
            let config =
                json!({ "apiGroup": "bootstrap.cluster.x-k8s.io", "kind": "KubeadmConfigTemplate", "name": config });
            let machine =
                json!({ "taints": [{ "key": "a", "effect": "NoSchedule" }], "bootstrap": { "configRef": config } });
            json!({
                "apiVersion": "cluster.x-k8s.io/v1beta2",
                "kind": "MachineDeployment",
                "metadata": { "annotations": annotations, "managedFields": owners },
                "spec": { "replicas": replicas, "template": { "metadata": { "labels": labels }, "spec": machine } },
                "unknown": [u64::MAX, 0.1, { "replicas": null }],
            })
        },
    )
}

pub(crate) fn entry() -> impl Strategy<Value = Value> {
    let annotations =
        map_of(&[(MIN, 0.5, &["0", "1", "2", "5"]), (MAX, 0.5, &["2", "6", "9"]), (DEFAULT, 0.3, &["1", "3", "7"])]);
    let labels = map_of(&[("example.com/a", 0.5, &["b"]), ("node.cluster.x-k8s.io/a", 0.3, &["b"])]);
    (select(&["a", "b"]), select(&["bare", "sized", "faulty"]), weighted(0.4, 0..10), annotations, labels).prop_map(
        |(name, class, replicas, annotations, labels)| {
            let metadata = json!({ "annotations": annotations, "labels": labels });
            json!({ "name": name, "class": class, "replicas": replicas, "metadata": metadata })
        },
    )
}

pub(crate) fn cluster_of(class: &str, entries: &[Value]) -> Value {
    let topology = json!({ "classRef": { "name": class }, "workers": { "machineDeployments": entries } });
    let metadata = json!({ "namespace": "ml", "name": "prod" });
    json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "metadata": metadata, "spec": { "topology": topology } })
}

/// What the topology controller makes of an entry of that Cluster, under the class that is found.
pub(crate) fn group_of(entry: &Value) -> Value {
    let mut metadata = inherited(entry["class"].as_str().unwrap());
    json_patch::merge(&mut metadata, &entry["metadata"]);
    metadata["labels"]["topology.cluster.x-k8s.io/deployment-name"] = entry["name"].clone();
    let spec = json!({ "clusterName": "prod", "replicas": entry["replicas"], "template": { "metadata": metadata } });
    json_patch::merge(&mut metadata, &json!({ "namespace": "ml", "name": "prod-x7k2p" }));
    json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineDeployment", "metadata": metadata, "spec": spec })
}

fn cluster() -> impl Strategy<Value = Value> {
    (select(RELATED_NAMES), prop::collection::vec(entry(), 1..3))
        .prop_map(|(class, entries)| cluster_of(class, &entries))
}

fn pod() -> impl Strategy<Value = Value> {
    const VALUES: &[&str] = &["true", "false", "True", "5m"];
    let annotations = map_of(&[
        ("cluster-autoscaler.kubernetes.io/safe-to-evict", 0.3, VALUES),
        ("karpenter.sh/do-not-disrupt", 0.3, VALUES),
        ("karpenter.sh/do-not-evict", 0.3, VALUES),
        ("node-autoscaling.kubernetes.io/safe-to-evict", 0.3, VALUES),
    ]);
    annotations.prop_map(
        |annotations| json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "annotations": annotations } }),
    )
}

/// An object, and perhaps the stored one that it updates.
pub(crate) fn write() -> impl Strategy<Value = (Value, Option<Value>)> {
    let same_count = (group(), group()).prop_map(|(new, mut old)| {
        old["spec"]["replicas"] = new["spec"]["replicas"].clone();
        (new, Some(old))
    });
    prop_oneof![2 => same_count, 4 => (group(), weighted(0.7, group())), 2 => (cluster(), weighted(0.7, cluster())), 1 => (pod(), Just(None))]
}

pub(crate) fn settings() -> impl Strategy<Value = Value> {
    (any::<[bool; 2]>(), weighted(0.4, 1..8)).prop_map(|([lookups, lower], ceiling)| {
        json!({ "lookups": lookups, "replicas": { "lowerToMax": lower }, "limits": { "maxNodes": ceiling } })
    })
}
