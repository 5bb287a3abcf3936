//! Stored objects for `--why`. Each test changes them with a merge patch.

use corpus::{MAX, MIN};
use serde_json::{Value, json};

pub(super) const POOL: &str = "node.cluster.x-k8s.io/pool";
pub(super) const LABELS: &str = "capacity.cluster-autoscaler.kubernetes.io/labels";
pub(super) const CREATED: &str = "2026-01-01T10:00:00Z";
pub(super) const ZONE: &str = "topology.kubernetes.io/zone";
pub(super) const HOSTNAME: &str = "kubernetes.io/hostname";

pub(super) trait Patched {
    fn with(self, patch: Value) -> Value;
    fn spec(self, patch: Value) -> Value;
    fn annotated(self, key: &str, value: impl Into<Value>) -> Value;
    fn labelled(self, key: &str, value: &str) -> Value;
    /// Without what the API server adds.
    fn manifest(self) -> Value;
}

impl Patched for Value {
    fn with(mut self, patch: Value) -> Value {
        json_patch::merge(&mut self, &patch);
        self
    }

    fn spec(self, patch: Value) -> Value {
        self.with(json!({ "spec": patch }))
    }

    fn annotated(self, key: &str, value: impl Into<Value>) -> Value {
        self.with(json!({ "metadata": { "annotations": { key: value.into() } } }))
    }

    fn labelled(self, key: &str, value: &str) -> Value {
        self.with(json!({ "metadata": { "labels": { key: value } } }))
    }

    fn manifest(self) -> Value {
        self.with(
            json!({ "metadata": { "uid": null, "resourceVersion": null, "creationTimestamp": null }, "status": null }),
        )
    }
}

pub(super) fn stored(api_version: &str, kind: &str, name: &str) -> Value {
    let metadata = json!({ "name": name, "namespace": "default", "uid": name, "resourceVersion": "1", "creationTimestamp": CREATED });
    json!({ "apiVersion": api_version, "kind": kind, "metadata": metadata })
}

/// From 0 to 3 Nodes of 4 CPUs, which have the label [`POOL`] with its name.
pub(super) fn group(name: &str, count: i32) -> Value {
    let machine = json!({
        "bootstrap": { "configRef": { "apiGroup": "bootstrap.cluster.x-k8s.io", "kind": "KubeadmConfigTemplate", "name": "t" } },
        "infrastructureRef": { "apiGroup": "infrastructure.cluster.x-k8s.io", "kind": "AnyMachineTemplate", "name": "t" },
    });
    let template = json!({ "metadata": { "labels": { POOL: name } }, "spec": machine });
    stored("cluster.x-k8s.io/v1beta2", "MachineDeployment", name)
        .spec(json!({ "clusterName": "c", "replicas": count, "template": template }))
        .annotated(MIN, "0")
        .annotated(MAX, "3")
        .annotated("capacity.cluster-autoscaler.kubernetes.io/cpu", "4")
        .annotated("capacity.cluster-autoscaler.kubernetes.io/memory", "16Gi")
        .annotated(LABELS, format!("{POOL}={name}"))
}

pub(super) fn capacity(name: &str) -> String {
    format!("capacity.cluster-autoscaler.kubernetes.io/{name}")
}

pub(super) fn bootstrap(kubelet_labels: &str) -> Value {
    let registration = json!({ "kubeletExtraArgs": [{ "name": "node-labels", "value": kubelet_labels }] });
    stored("bootstrap.cluster.x-k8s.io/v1beta2", "KubeadmConfigTemplate", "t")
        .spec(json!({ "template": { "spec": { "joinConfiguration": { "nodeRegistration": registration } } } }))
}

pub(super) fn infrastructure() -> Value {
    stored("infrastructure.cluster.x-k8s.io/v1beta2", "AnyMachineTemplate", "t")
}

pub(super) fn bare_node(name: &str) -> Value {
    let size = json!({ "cpu": "4", "memory": "16Gi", "pods": "110" });
    let status =
        json!({ "capacity": size, "allocatable": size, "conditions": [{ "type": "Ready", "status": "True" }] });
    stored("v1", "Node", name).with(json!({ "metadata": { "namespace": null }, "status": status }))
}

pub(super) fn node(name: &str, group: &str) -> Value {
    bare_node(name)
        .labelled(POOL, group)
        .annotated("cluster.x-k8s.io/cluster-name", "c")
        .annotated("cluster.x-k8s.io/cluster-namespace", "default")
        .annotated("cluster.x-k8s.io/owner-kind", "MachineSet")
        .annotated("cluster.x-k8s.io/owner-name", format!("{group}-x7k2p"))
}

pub(super) fn container(cpu: &str) -> Value {
    json!({ "name": "c", "resources": { "requests": { "cpu": cpu } } })
}

/// One that the scheduler has not tried yet.
pub(super) fn pod(cpu: &str) -> Value {
    stored("v1", "Pod", "p").spec(json!({ "containers": [container(cpu)], "priority": 0 }))
}

pub(super) fn owned(kind: &str, name: &str) -> Value {
    json!({ "metadata": { "ownerReferences": [{ "kind": kind, "name": name, "controller": true }] } })
}

pub(super) fn running(name: &str, node: &str, cpu: &str) -> Value {
    let own = json!({ "metadata": { "name": name }, "spec": { "nodeName": node }, "status": { "phase": "Running" } });
    pod(cpu).with(own).with(owned("ReplicaSet", name))
}

pub(super) fn workload(kind: &str, name: &str, pod: &Value) -> Value {
    stored("apps/v1", kind, name)
        .spec(json!({ "template": { "spec": pod["spec"].clone().with(json!({ "priority": null })) } }))
}

pub(super) fn affinity(terms: &[&[(&str, &str, &[&str])]]) -> Value {
    let expression =
        |(key, operator, values): &(&str, &str, &[&str])| json!({ "key": key, "operator": operator, "values": values });
    let terms: Vec<_> =
        terms.iter().map(|term| json!({ "matchExpressions": Vec::from_iter(term.iter().map(expression)) })).collect();
    json!({ "affinity": { "nodeAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": { "nodeSelectorTerms": terms } } } })
}

pub(super) fn selecting(key: &str, value: &str) -> Value {
    pod("1").spec(json!({ "nodeSelector": { key: value } }))
}

/// A group of one Node that has no room.
pub(super) fn full(group: Value, node: Value, pod: Value) -> [Value; 4] {
    [group, node, running("filler", "n", "4"), pod]
}

pub(super) fn requesting(resources: Value) -> Value {
    pod("1").spec(json!({ "containers": [{ "resources": { "requests": resources } }] }))
}

pub(super) fn asking(key: &str, operator: &str, values: &[&str]) -> Value {
    pod("1").spec(affinity(&[&[(key, operator, values)]]))
}

/// A patch for a `spec`.
pub(super) fn taint(key: &str) -> Value {
    json!({ "taints": [{ "key": key, "effect": "NoSchedule" }] })
}

/// A patch for a `spec`.
pub(super) fn tolerance() -> Value {
    json!({ "tolerations": [{ "operator": "Exists" }] })
}

pub(super) fn condition(kind: &str, status: &str) -> Value {
    json!({ "status": { "conditions": [{ "type": kind, "status": status }] } })
}

pub(super) fn unschedulable() -> Value {
    json!({ "status": { "conditions": [{ "type": "PodScheduled", "status": "False", "reason": "Unschedulable" }] } })
}

pub(super) fn being_deleted() -> Value {
    json!({ "metadata": { "deletionTimestamp": CREATED } })
}

pub(super) fn named(name: &str) -> Value {
    json!({ "metadata": { "name": name } })
}

pub(super) fn autoscaler_of_version(version: &str) -> Value {
    autoscaler(&[]).to_string().replace("v1.36.1", version).parse().unwrap()
}

pub(super) fn autoscaler(arguments: &[&str]) -> Value {
    let container = json!({ "image": "registry.example/autoscaling/cluster-autoscaler:v1.36.1", "command": ["/cluster-autoscaler", "--cloud-provider=clusterapi"], "args": arguments });
    workload("Deployment", "scaler", &json!({ "spec": { "containers": [container] } }))
}

pub(super) fn node_pool(name: &str) -> Value {
    let class = json!({ "group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": "default" });
    stored("karpenter.sh/v1", "NodePool", name).spec(json!({ "template": { "spec": { "nodeClassRef": class } } }))
}

pub(super) fn pool_node(name: &str, pool: &str) -> Value {
    bare_node(name)
        .labelled("karpenter.sh/nodepool", pool)
        .labelled("node.kubernetes.io/instance-type", "m.large")
        .labelled("kubernetes.io/arch", "amd64")
}

/// A Node of the group with this zone's name.
pub(super) fn node_in(name: &str, zone: &str) -> Value {
    node(name, zone).labelled(ZONE, zone).labelled(HOSTNAME, name)
}

/// A term that selects the pods with `app=NAME`.
pub(super) fn term(app: &str, key: &str) -> Value {
    json!({ "labelSelector": { "matchLabels": { "app": app } }, "topologyKey": key })
}

/// A patch for a `spec`. `kind` is `podAffinity` or `podAntiAffinity`.
pub(super) fn requiring_pods(kind: &str, term: Value) -> Value {
    json!({ "affinity": { kind: { "requiredDuringSchedulingIgnoredDuringExecution": [term] } } })
}

/// A patch for a `spec`.
pub(super) fn spreading(term: Value) -> Value {
    json!({ "topologySpreadConstraints": [json!({ "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule" }).with(term)] })
}

/// A manifest whose pods have `app=web`.
pub(super) fn web(kind: &str, replicas: usize, pod: &Value) -> Value {
    let spec = json!({ "replicas": replicas, "template": { "metadata": { "labels": { "app": "web" } } } });
    workload(kind, "web", pod).spec(spec).manifest()
}

/// The time so many minutes after [`CREATED`].
pub(super) fn after(minutes: u32) -> String {
    format!("2026-01-01T{}:{:02}:00Z", 10 + minutes / 60, minutes % 60)
}

/// A patch for an object.
pub(super) fn created_after(minutes: u32) -> Value {
    json!({ "metadata": { "creationTimestamp": after(minutes) } })
}

/// `about` is `KIND/NAMESPACE/NAME`.
pub(super) fn event_about(about: &str, reason: &str, message: &str, minutes: u32) -> Value {
    let [kind, namespace, name] = Vec::from_iter(about.split('/'))[..] else { panic!("{about}") };
    let subject = json!({ "kind": kind, "namespace": namespace, "name": name });
    stored("v1", "Event", reason)
        .with(created_after(minutes))
        .with(json!({ "involvedObject": subject, "reason": reason, "message": message }))
}

/// The autoscaler's status, as it wrote it so many minutes after [`CREATED`]. JSON is YAML too.
pub(super) fn status(minutes: u32, groups: &[Value]) -> Value {
    let status = json!({ "time": after(minutes), "autoscalerStatus": "Running", "nodeGroups": groups });
    stored("v1", "ConfigMap", "cluster-autoscaler-status").with(json!({ "data": { "status": status.to_string() } }))
}

/// An item of that status, for a group from 0 to 3 Nodes.
pub(super) fn reported(name: &str, count: usize) -> Value {
    json!({ "name": name, "health": { "status": "Healthy", "cloudProviderTarget": count, "minSize": 0, "maxSize": 3 } })
}
