//! A cluster for the benchmarks: 30 pods for each Node, and 10 Nodes in a group.

use serde_json::{Value, json};

use crate::{MAX, MIN};

const POOL: &str = "node.cluster.x-k8s.io/pool";
const UID: &str = "0f8fad5b-d9cb-469f-a165-70867728950e";
const TIME: &str = "2026-01-01T10:00:00Z";

/// As an API server has them.
pub fn objects(pods: usize) -> impl Iterator<Item = Value> {
    let (nodes, groups) = (pods.div_ceil(30), pods.div_ceil(300));
    (0..groups).flat_map(group).chain((0..nodes).map(node)).chain((0..pods).map(pod))
}

/// Adds what the API server would: an identity, and the owner of each field.
fn stored(api_version: &str, kind: &str, name: &str, mut object: Value) -> Value {
    let entry = |manager, fields| json!({ "apiVersion": api_version, "fieldsType": "FieldsV1", "fieldsV1": fields, "manager": manager, "operation": "Update", "time": TIME });
    let owners = [
        entry(
            "kube-controller-manager",
            json!({ "f:metadata": fields(&object["metadata"]), "f:spec": fields(&object["spec"]) }),
        ),
        entry("kubelet", json!({ "f:status": fields(&object["status"]) })),
    ];
    let metadata = json!({ "name": name, "uid": UID, "resourceVersion": "123456789", "creationTimestamp": TIME, "managedFields": owners });
    json_patch::merge(&mut object, &json!({ "apiVersion": api_version, "kind": kind, "metadata": metadata }));
    object
}

fn fields(value: &Value) -> Value {
    let keyed = |item: &Value| {
        let key = ["name", "type"].into_iter().find(|key| item[key].is_string())?;
        Some((format!("k:{}", json!({ key: item[key] })), fields(item)))
    };
    match value {
        Value::Object(members) => members.iter().map(|(key, member)| (format!("f:{key}"), fields(member))).collect(),
        Value::Array(items) => items.iter().filter_map(keyed).collect(),
        _ => json!({}),
    }
}

fn conditions(kinds: &[&str]) -> Value {
    kinds
        .iter()
        .map(|kind| json!({ "type": kind, "status": "True", "lastProbeTime": null, "lastTransitionTime": TIME }))
        .collect()
}

/// Every other one is at its max.
fn group(number: usize) -> [Value; 3] {
    let name = format!("group-{number}");
    let template =
        json!({ "metadata": { "labels": { POOL: name } }, "spec": { "clusterName": "c", "version": "v1.34.1" } });
    let annotations = json!({ MIN: "1", MAX: if number.is_multiple_of(2) { "10" } else { "20" } });
    let group = json!({ "metadata": { "namespace": "c", "annotations": annotations }, "spec": { "clusterName": "c", "replicas": 10, "template": template } });
    let set = json!({ "metadata": { "namespace": "c", "ownerReferences": [{ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineDeployment", "name": name, "uid": UID }] }, "spec": group["spec"] });
    let budget = json!({
        "metadata": { "namespace": format!("team-{number}") },
        "spec": { "selector": { "matchLabels": { "app.kubernetes.io/name": format!("app-{number}-0") } } },
        "status": { "disruptionsAllowed": 1 },
    });
    [
        stored("cluster.x-k8s.io/v1beta2", "MachineDeployment", &name, group),
        stored("cluster.x-k8s.io/v1beta2", "MachineSet", &format!("{name}-x7k2p"), set),
        stored("policy/v1", "PodDisruptionBudget", &name, budget),
    ]
}

fn node(number: usize) -> Value {
    let (name, group) = (format!("node-{number}"), format!("group-{}", number / 10));
    let labels = json!({ POOL: group, "kubernetes.io/hostname": name, "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64", "topology.kubernetes.io/zone": format!("zone-{}", number % 3) });
    let annotations = json!({
        "cluster.x-k8s.io/cluster-name": "c",
        "cluster.x-k8s.io/cluster-namespace": "c",
        "cluster.x-k8s.io/owner-kind": "MachineSet",
        "cluster.x-k8s.io/owner-name": format!("{group}-x7k2p"),
    });
    // Six in ten are small, and so busy.
    let size = json!({ "cpu": if number % 10 < 6 { "8" } else { "32" }, "memory": "65425012Ki", "ephemeral-storage": "104845292Ki", "pods": "110" });
    let image = |n| json!({ "names": [format!("registry.example/team/app-{n}@sha256:{n:064x}"), format!("registry.example/team/app-{n}:1.2.3")], "sizeBytes": 123_456_789 });
    let status = json!({ "capacity": size, "allocatable": size, "conditions": conditions(&["Ready"]), "images": Value::from_iter((0..40).map(image)) });
    let metadata = json!({ "labels": labels, "annotations": annotations });
    stored("v1", "Node", &name, json!({ "metadata": metadata, "spec": { "providerID": name }, "status": status }))
}

/// Of a Node's 30, three are DaemonSets', one waits, and each of the rest is one of an app's ten replicas.
fn pod(number: usize) -> Value {
    let (node, slot, group) = (number / 30, number % 30, number / 300);
    let (app, is_waiting) = (format!("app-{group}-{slot}"), slot == 29);
    let container = |name: &str, cpu: String| {
        let probe = json!({ "httpGet": { "path": "/healthz", "port": 8080, "scheme": "HTTP" }, "failureThreshold": 3, "periodSeconds": 10, "successThreshold": 1, "timeoutSeconds": 1 });
        json!({
            "name": name,
            "image": format!("registry.example/team/{app}:1.2.3"),
            "imagePullPolicy": "IfNotPresent",
            "env": Value::from_iter((0..6).map(|n| json!({ "name": format!("SETTING_{n}"), "value": format!("https://service-{n}.example/\"{app}\"") }))),
            "ports": [{ "name": "http", "containerPort": 8080, "protocol": "TCP" }],
            "readinessProbe": probe,
            "resources": { "requests": { "cpu": cpu, "memory": format!("{}Mi", 100 + group) }, "limits": { "memory": "1Gi" } },
            "terminationMessagePath": "/dev/termination-log",
            "volumeMounts": [{ "name": "token", "mountPath": "/var/run/secrets/kubernetes.io/serviceaccount", "readOnly": true }],
        })
    };
    let containers = [container("app", format!("{}m", 150 + slot)), container("proxy", "50m".to_owned())];
    let toleration = |key| json!({ "key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300 });
    let mut spec = json!({
        "containers": containers,
        "dnsPolicy": "ClusterFirst",
        "nodeSelector": { POOL: format!("group-{group}") },
        "priority": 0,
        "restartPolicy": "Always",
        "schedulerName": "default-scheduler",
        "serviceAccountName": app,
        "tolerations": [toleration("node.kubernetes.io/not-ready"), toleration("node.kubernetes.io/unreachable")],
        "volumes": [{ "name": "token", "projected": { "sources": [{ "serviceAccountToken": { "expirationSeconds": 3607, "path": "token" } }] } }],
    });
    let running = |container: &Value| {
        let id = format!("containerd://{number:064x}");
        json!({ "name": container["name"], "containerID": id, "image": container["image"], "ready": true, "restartCount": 0, "resources": container["resources"], "state": { "running": { "startedAt": TIME } } })
    };
    let status = if is_waiting {
        // More memory than any Node has left, and less than an empty one has.
        spec["containers"][0]["resources"] = json!({ "requests": { "cpu": "1", "memory": "60Gi" } });
        json!({ "phase": "Pending", "conditions": [{ "type": "PodScheduled", "status": "False", "reason": "Unschedulable" }] })
    } else {
        spec["nodeName"] = format!("node-{node}").into();
        let all = conditions(&["PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled"]);
        json!({ "phase": "Running", "conditions": all, "containerStatuses": Value::from_iter(containers.iter().map(running)), "podIP": "10.1.2.3", "startTime": TIME })
    };
    if node % 10 == 9 && slot == 5 {
        spec["volumes"][0] = json!({ "name": "token", "emptyDir": {} });
    }
    let owner = json!({ "apiVersion": "apps/v1", "kind": if slot < 3 { "DaemonSet" } else { "ReplicaSet" }, "name": format!("{app}-7d9c"), "uid": UID, "controller": true });
    let metadata = json!({
        "namespace": format!("team-{group}"),
        "labels": { "app.kubernetes.io/name": app, "app.kubernetes.io/version": "1.2.3", "pod-template-hash": "7d9c" },
        "annotations": { "checksum/config": format!("{group:064x}"), "prometheus.io/scrape": "true" },
        "ownerReferences": [owner],
    });
    stored("v1", "Pod", &format!("{app}-7d9c-{node}"), json!({ "metadata": metadata, "spec": spec, "status": status }))
}
