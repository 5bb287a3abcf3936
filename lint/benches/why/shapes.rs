//! Clusters that grow in one way each. Their objects are small, so that reading them does not hide the rest.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use corpus::{MAX, MIN};
use node_autoscaling_lint::WHOLE_FILE_BYTES;
use serde_json::{Value, json};

const TIME: &str = "2026-01-01T10:00:00Z";
const HOSTNAME: &str = "kubernetes.io/hostname";
const ZONE: &str = "topology.kubernetes.io/zone";

pub(crate) struct Shape {
    pub name: &'static str,
    /// The smaller of the two sizes.
    pub count: usize,
    pub status: i32,
    /// The objects that come with one of so many.
    each: fn(number: usize, count: usize) -> Vec<Value>,
}

pub(crate) const SHAPES: [Shape; 8] = [
    Shape { name: "PodDisruptionBudgets with expressions", count: 500, status: 0, each: budget },
    Shape { name: "Nodes whose pods select their hostname", count: 300, status: 0, each: pinned_pods },
    Shape { name: "NodePools and NodeClaims", count: 300, status: 0, each: node_pool },
    Shape { name: "waiting workloads and Nodes", count: 300, status: 0, each: waiting_workload },
    Shape { name: "workloads with anti-affinity, and Nodes", count: 300, status: 0, each: repelling_workload },
    Shape { name: "workloads with spread constraints, and Nodes", count: 300, status: 0, each: spread_workload },
    Shape { name: "workloads with claims, and Nodes", count: 300, status: 0, each: claiming_workload },
    Shape { name: "Events, and the pods that they are about", count: 300, status: 0, each: events },
];

impl Shape {
    pub(crate) fn write(&self, path: &Path, count: usize) -> Result<()> {
        let mut file = BufWriter::new(File::create(path)?);
        for object in (0..count).flat_map(|number| (self.each)(number, count)).chain([group(count)]) {
            writeln!(file, "{object}")?;
        }
        // A small file takes a slower way, which would flatter the growth.
        file.write_all(&vec![b' '; WHOLE_FILE_BYTES])?;
        Ok(file.flush()?)
    }
}

fn with(mut object: Value, patch: &Value) -> Value {
    json_patch::merge(&mut object, patch);
    object
}

fn stored(api_version: &str, kind: &str, name: &str, rest: &Value) -> Value {
    let metadata =
        json!({ "name": name, "namespace": "a", "uid": name, "resourceVersion": "1", "creationTimestamp": TIME });
    with(json!({ "apiVersion": api_version, "kind": kind, "metadata": metadata }), rest)
}

fn group(nodes: usize) -> Value {
    let spec = json!({ "clusterName": "c", "replicas": nodes, "template": { "spec": { "clusterName": "c" } } });
    let group = json!({ "metadata": { "annotations": { MIN: "0", MAX: "100000" } }, "spec": spec });
    stored("cluster.x-k8s.io/v1beta2", "MachineDeployment", "g", &group)
}

fn zone_of(node: usize) -> String {
    format!("zone-{}", node % 3)
}

/// It has 16 CPUs.
fn bare_node(number: usize) -> Value {
    let (name, size) = (format!("node-{number}"), json!({ "cpu": "16", "memory": "64Gi", "pods": "110" }));
    let labels = json!({ HOSTNAME: name, ZONE: zone_of(number), "kubernetes.io/os": "linux" });
    let status =
        json!({ "capacity": size, "allocatable": size, "conditions": [{ "type": "Ready", "status": "True" }] });
    stored("v1", "Node", &name, &json!({ "metadata": { "namespace": null, "labels": labels }, "status": status }))
}

fn node(number: usize) -> Value {
    let annotations = json!({
        "cluster.x-k8s.io/cluster-name": "c",
        "cluster.x-k8s.io/cluster-namespace": "a",
        "cluster.x-k8s.io/owner-kind": "MachineSet",
        "cluster.x-k8s.io/owner-name": "g-x7k2p",
    });
    with(bare_node(number), &json!({ "metadata": { "annotations": annotations } }))
}

fn waiting(app: &str, replica: usize, millicores: usize) -> Value {
    let owner = json!({ "apiVersion": "apps/v1", "kind": "ReplicaSet", "name": app, "controller": true });
    let container = json!({ "name": "c", "resources": { "requests": { "cpu": format!("{millicores}m") } } });
    let pod = json!({
        "metadata": { "labels": { "app": app }, "ownerReferences": [owner] },
        "spec": { "containers": [container], "priority": 0 },
        "status": { "phase": "Pending" },
    });
    stored("v1", "Pod", &format!("{app}-{replica}"), &pod)
}

fn running(app: &str, replica: usize, millicores: usize, node: usize) -> Value {
    let placed = json!({ "spec": { "nodeName": format!("node-{node}") }, "status": { "phase": "Running" } });
    with(waiting(app, replica, millicores), &placed)
}

/// Over two pods of its own. Ten of them share a Node.
fn budget(number: usize, _: usize) -> Vec<Value> {
    let app = format!("app-{number}");
    let selector = json!({ "matchExpressions": [{ "key": "app", "operator": "In", "values": [app] }] });
    let budget = json!({ "spec": { "selector": selector }, "status": { "disruptionsAllowed": 2 } });
    let pods = (0..2).map(|replica| running(&app, replica, 100, number / 10));
    let node = number.is_multiple_of(10).then(|| node(number / 10));
    pods.chain(node).chain([stored("policy/v1", "PodDisruptionBudget", &app, &budget)]).collect()
}

fn pinned_pods(number: usize, _: usize) -> Vec<Value> {
    let pinned = json!({ "spec": { "nodeSelector": { HOSTNAME: format!("node-{number}") } } });
    let pods = (0..5).map(|replica| with(running(&format!("app-{number}"), replica, 100, number), &pinned));
    pods.chain([node(number)]).collect()
}

/// With three NodeClaims, each with its Node and a pod.
fn node_pool(number: usize, _: usize) -> Vec<Value> {
    let name = format!("pool-{number}");
    let class = json!({ "group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": "default" });
    let mut objects = vec![stored(
        "karpenter.sh/v1",
        "NodePool",
        &name,
        &json!({ "spec": { "template": { "spec": { "nodeClassRef": class } } } }),
    )];
    let labels = json!({ "karpenter.sh/nodepool": name, "karpenter.sh/initialized": "true", "karpenter.sh/registered": "true", "node.kubernetes.io/instance-type": "large" });
    let in_pool = json!({ "metadata": { "labels": labels } });
    let conditions = ["Launched", "Registered", "Initialized", "Consolidatable", "Ready"]
        .map(|kind| json!({ "type": kind, "status": "True" }));
    for at in number * 3..number * 3 + 3 {
        let status = json!({ "status": { "nodeName": format!("node-{at}"), "conditions": conditions } });
        let claim = stored("karpenter.sh/v1", "NodeClaim", &format!("claim-{at}"), &status);
        objects.extend([with(claim, &in_pool), with(bare_node(at), &in_pool), running(&name, at, 100, at)]);
    }
    objects
}

/// No two ask for the same, and no Node has room.
fn waiting_workload(number: usize, _: usize) -> Vec<Value> {
    vec![node(number), running("filler", number, 15_500, number), waiting(&format!("app-{number}"), 0, 1000 + number)]
}

/// Three replicas run on neighbouring Nodes, and a fourth waits. `spec` gives each replica's constraint.
fn workload(number: usize, count: usize, spec: impl Fn(&str, usize) -> Value) -> Vec<Value> {
    let app = format!("app-{number}");
    let pods =
        (0..3).map(|replica| running(&app, replica, 1000, (number + replica) % count)).chain([waiting(&app, 3, 1000)]);
    pods.enumerate()
        .map(|(replica, pod)| with(pod, &json!({ "spec": spec(&app, replica) })))
        .chain([node(number)])
        .collect()
}

fn repelling_workload(number: usize, count: usize) -> Vec<Value> {
    workload(number, count, |app, _| {
        let term = json!({ "topologyKey": HOSTNAME, "labelSelector": { "matchLabels": { "app": app } } });
        json!({ "affinity": { "podAntiAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": [term] } } })
    })
}

fn spread_workload(number: usize, count: usize) -> Vec<Value> {
    workload(number, count, |app, _| {
        let over = |key| json!({ "topologyKey": key, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": { "matchLabels": { "app": app } } });
        json!({ "topologySpreadConstraints": [over(ZONE), over(HOSTNAME)] })
    })
}

fn claiming_workload(number: usize, count: usize) -> Vec<Value> {
    let claim_of = |replica| format!("data-{number}-{replica}");
    let mut objects = workload(
        number,
        count,
        |_, replica| json!({ "volumes": [{ "name": "data", "persistentVolumeClaim": { "claimName": claim_of(replica) } }] }),
    );
    for replica in 0..4 {
        let (name, zone) = (claim_of(replica), zone_of(number + replica));
        let term = json!({ "matchExpressions": [{ "key": ZONE, "operator": "In", "values": [zone] }] });
        let volume = json!({ "spec": { "nodeAffinity": { "required": { "nodeSelectorTerms": [term] } } } });
        let bound = json!({ "annotations": { "pv.kubernetes.io/bind-completed": "yes" } });
        let claim = json!({ "metadata": bound, "spec": { "volumeName": name }, "status": { "phase": "Bound" } });
        objects.extend([
            stored("v1", "PersistentVolume", &name, &volume),
            stored("v1", "PersistentVolumeClaim", &name, &claim),
        ]);
    }
    objects
}

/// Ten about a waiting pod, and ten about the one Node, each with words of its own.
fn events(number: usize, _: usize) -> Vec<Value> {
    let app = format!("app-{number}");
    let event = |at: usize| {
        let (about, reason) = match at {
            ..10 => (json!({ "kind": "Pod", "namespace": "a", "name": format!("{app}-0") }), "FailedScheduling"),
            _ => (json!({ "kind": "Node", "name": "node-0" }), "ScaleDownFailed"),
        };
        let event = json!({ "involvedObject": about, "reason": reason, "message": format!("try {at} of {app}"), "lastTimestamp": TIME });
        stored("v1", "Event", &format!("{app}.{at}"), &event)
    };
    (0..20).map(event).chain([waiting(&app, 0, 1000)]).chain((number == 0).then(|| node(0))).collect()
}
