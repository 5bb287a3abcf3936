//! The requests and settings that are measured.

use corpus::{MAX, MIN, read_yaml};
use serde_json::{Map, Value, json};

pub(crate) fn recorded(name: &str) -> Value {
    read_yaml(format!("e2e-tests/requests/{name}.json"))["request"].take()
}

pub(crate) fn pod() -> Value {
    let mut pod = read_yaml("examples/pod-protection.yaml");
    // About what a ReplicaSet's pod holds by the time it is admitted.
    let variables = (0..20).map(|n| json!({ "name": format!("SETTING_{n}"), "value": "a-value-of-ordinary-length" }));
    pod["spec"]["containers"][0]["env"] = variables.collect();
    pod["metadata"]["labels"] = json!({ "app.kubernetes.io/name": "trainer", "pod-template-hash": "5d4f8c7b9" });
    pod["metadata"]["ownerReferences"] =
        json!([{ "apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "trainer", "controller": true }]);
    corpus::request(&pod, None)
}

/// An update to a pool of the usual size, and ceilings that it keeps to.
pub(crate) fn node_pool() -> (Value, Value) {
    let requirement = |key, operator, values: &[&str]| json!({ "key": key, "operator": operator, "values": values });
    let node = json!({
        "nodeClassRef": { "group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": "default" },
        "expireAfter": "720h",
        "terminationGracePeriod": "24h",
        "taints": [{ "key": "team", "value": "web", "effect": "NoSchedule" }],
        "requirements": [
            requirement("kubernetes.io/arch", "In", &["amd64", "arm64"]),
            requirement("kubernetes.io/os", "In", &["linux"]),
            requirement("karpenter.sh/capacity-type", "In", &["spot", "on-demand"]),
            requirement("karpenter.k8s.aws/instance-category", "In", &["c", "m", "r"]),
            requirement("karpenter.k8s.aws/instance-generation", "Gt", &["4"]),
            requirement("karpenter.k8s.aws/instance-size", "NotIn", &["nano", "micro", "small"]),
        ],
    });
    let budgets = json!([{ "nodes": "10%" }, { "nodes": "0", "schedule": "0 9 * * mon-fri", "duration": "8h" }]);
    let condition = |kind| json!({ "type": kind, "reason": kind, "status": "True", "message": "", "observedGeneration": 1, "lastTransitionTime": "2026-01-01T00:00:00Z" });
    let pool = json!({
        "apiVersion": "karpenter.sh/v1",
        "kind": "NodePool",
        "metadata": { "name": "general", "annotations": { "karpenter.sh/nodepool-hash": "6821555240594823858" } },
        "spec": {
            "limits": { "cpu": 200, "memory": "800Gi", "nodes": 50 },
            "disruption": { "consolidationPolicy": "WhenEmptyOrUnderutilized", "consolidateAfter": "1m", "budgets": budgets },
            "template": { "metadata": { "labels": { "example.com/team": "web" } }, "spec": node },
        },
        "status": {
            "conditions": (["ValidationSucceeded", "NodeClassReady", "NodeRegistrationHealthy", "Ready"].map(condition)),
            "resources": { "cpu": "48", "memory": "192Gi", "nodes": "6", "pods": "348" },
        },
    });
    let limits = json!({ "maxNodes": 50, "maxResources": { "cpu": "256", "memory": "1Ti" }, "maxDisruption": "20%" });
    (corpus::request(&pool, Some(&pool)), json!({ "limits": limits }))
}

/// What the NodePool above meets.
pub(crate) fn node_settings() -> Value {
    let require = json!([
        { "key": "example.com/team", "operator": "Exists" },
        { "key": "karpenter.k8s.aws/instance-size", "operator": "NotIn", "values": ["nano"] },
        { "key": "karpenter.k8s.aws/ec2nodeclass", "operator": "In", "values": ["default"] },
    ]);
    json!({ "nodes": { "require": require, "taints": [{ "key": "team", "effect": "NoSchedule" }] }, "limits": { "maxNodeAge": "744h" } })
}

pub(crate) fn required_of_entries() -> Value {
    json!({ "nodes": { "require": [{ "key": "node.cluster.x-k8s.io/pool", "operator": "In", "values": ["a", "b"] }] } })
}

/// A List of so many MachineDeployments.
pub(crate) fn groups(count: usize) -> Value {
    let mut group = recorded("hand-over-to-autoscaler")["object"].take();
    // policy-server drops these from what it lists.
    group["metadata"]["managedFields"] = Value::Null;
    let named = |number| {
        group["metadata"]["name"] = format!("group-{number}").into();
        group.clone()
    };
    json!({ "items": (0..count).map(named).collect::<Value>() })
}

pub(crate) fn cluster(entries: usize, min: &str) -> Value {
    let metadata = json!({ "annotations": { MIN: min, MAX: "5" }, "labels": { "node.cluster.x-k8s.io/pool": "a" } });
    let entries: Value =
        (0..entries).map(|n| json!({ "name": format!("pool-{n}"), "class": "worker", "metadata": metadata })).collect();
    let topology = json!({ "classRef": { "name": "base" }, "workers": { "machineDeployments": entries } });
    let object =
        json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "spec": { "topology": topology } });
    corpus::request(&object, Some(&object))
}

/// The class that `cluster` names.
pub(crate) fn class() -> Value {
    let spec = json!({ "workers": { "machineDeployments": [{ "class": "worker" }] } });
    let metadata = json!({ "name": "base", "namespace": "default" });
    json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "ClusterClass", "metadata": metadata, "spec": spec })
}

pub(crate) fn labelled(labels: usize, domain: &str) -> Value {
    let labels: Map<_, _> = (0..labels).map(|n| (format!("{domain}/label-{n}"), "a".into())).collect();
    let spec = json!({ "replicas": 1, "template": { "metadata": { "labels": labels } } });
    let object = json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineDeployment", "spec": spec });
    corpus::request(&object, Some(&object))
}

/// One override for each team, and last one that matches the requests here.
pub(crate) fn overrides(count: usize) -> Value {
    let for_team = |number: usize| {
        let namespaces = if number == count { "default".to_owned() } else { format!("team-{number}-*") };
        let mut it = json!({ "match": { "namespaces": [namespaces] }, "reason": "The team's own ceiling", "limits": { "maxNodes": 20 + number } });
        if number.is_multiple_of(5) {
            json_patch::merge(
                &mut it,
                &json!({ "match": { "pools": ["*"] }, "rules": { "replicas-ceiling": "deny" } }),
            );
        }
        it
    };
    json!({ "limits": { "maxNodes": 4 }, "overrides": (1..=count).map(for_team).collect::<Value>() })
}

pub(crate) fn cluster_creation(entries: usize) -> Value {
    corpus::request(&cluster(entries, "1")["object"], None)
}

/// Each matches one pool entry: by its whole name, or by its end.
pub(crate) fn pool_overrides(count: usize) -> Value {
    let for_pool = |number: usize| {
        let pool = if number.is_multiple_of(2) { format!("pool-{number}") } else { format!("*-{number}") };
        json!({ "match": { "pools": [pool] }, "limits": { "maxNodes": 20 + number } })
    };
    json!({ "overrides": (0..count).map(for_pool).collect::<Value>() })
}
