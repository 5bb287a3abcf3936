//! A pool of machines, which can be written as a MachineDeployment or as an entry of a topology.

use std::collections::BTreeMap;

use corpus::{MAX, MIN};
use serde_json::{Value, json};

use super::VERSION;
use super::infrastructure::{NODE_CPU, NODE_MEMORY};

/// A synced label that each pool has, by which pods select it. Its value is `CLUSTER.POOL`.
pub(crate) const POOL_LABEL: &str = "node.cluster.x-k8s.io/pool";

#[derive(Clone, Debug)]
pub(crate) struct Pool {
    pub name: String,
    /// The worker class, and for a MachineDeployment its bootstrap template.
    pub class: String,
    pub replicas: Option<i32>,
    pub annotations: BTreeMap<String, String>,
    pub labels: BTreeMap<String, String>,
    pub taints: Vec<Value>,
    pub version: String,
}

impl Pool {
    pub(crate) fn new(name: &str) -> Self {
        let pool = Self {
            name: name.to_owned(),
            class: "plain".to_owned(),
            replicas: None,
            annotations: BTreeMap::new(),
            labels: BTreeMap::new(),
            taints: Vec::new(),
            version: VERSION.to_owned(),
        };
        pool.annotation("capacity.cluster-autoscaler.kubernetes.io/cpu", NODE_CPU)
            .annotation("capacity.cluster-autoscaler.kubernetes.io/memory", NODE_MEMORY)
    }

    pub(crate) fn class(self, class: &str) -> Self {
        Self { class: class.to_owned(), ..self }
    }

    pub(crate) fn replicas(self, count: i32) -> Self {
        Self { replicas: Some(count), ..self }
    }

    pub(crate) fn annotation(mut self, key: &str, value: impl ToString) -> Self {
        self.annotations.insert(key.to_owned(), value.to_string());
        self
    }

    pub(crate) fn limits(self, min: i32, max: i32) -> Self {
        self.annotation(MIN, min).annotation(MAX, max)
    }

    pub(crate) fn default_replicas(self, count: i32) -> Self {
        self.annotation("machinedeployment.cluster.x-k8s.io/default-replicas", count)
    }

    pub(crate) fn label(mut self, key: &str, value: &str) -> Self {
        self.labels.insert(key.to_owned(), value.to_owned());
        self
    }

    pub(crate) fn taint(mut self, key: &str, propagation: &str) -> Self {
        self.taints.push(json!({ "key": key, "effect": "NoSchedule", "propagation": propagation }));
        self
    }

    fn machine_labels(&self, cluster: &str) -> Value {
        let mut labels = json!(self.labels);
        labels[POOL_LABEL] = format!("{cluster}.{}", self.name).into();
        labels
    }

    fn add_optional_fields(&self, object: &mut Value, replicas_in: &str, taints_in: &str) {
        if let Some(count) = self.replicas {
            object.pointer_mut(replicas_in).unwrap()["replicas"] = count.into();
        }
        if !self.taints.is_empty() {
            object.pointer_mut(taints_in).unwrap()["taints"] = json!(self.taints);
        }
    }

    pub(crate) fn as_entry(&self, cluster: &str) -> Value {
        let metadata = json!({ "labels": self.machine_labels(cluster), "annotations": self.annotations });
        let mut entry = json!({ "name": self.name, "class": self.class, "metadata": metadata });
        self.add_optional_fields(&mut entry, "", "");
        entry
    }

    pub(crate) fn as_group(&self, cluster: &str) -> Value {
        let machine = json!({
            "clusterName": cluster,
            "version": self.version,
            "bootstrap": {
                "configRef": { "apiGroup": "bootstrap.cluster.x-k8s.io", "kind": "KubeadmConfigTemplate", "name": self.class },
            },
            "infrastructureRef": { "apiGroup": "infrastructure.cluster.x-k8s.io", "kind": "LoopbackMachineTemplate", "name": "any" },
        });
        let template = json!({ "metadata": { "labels": self.machine_labels(cluster) }, "spec": machine });
        let mut group = json!({
            "apiVersion": "cluster.x-k8s.io/v1beta2",
            "kind": "MachineDeployment",
            "metadata": { "name": self.name, "namespace": cluster, "annotations": self.annotations },
            "spec": { "clusterName": cluster, "selector": {}, "template": template },
        });
        self.add_optional_fields(&mut group, "/spec", "/spec/template/spec");
        group
    }

    pub(crate) fn as_v1beta1_group(&self, cluster: &str) -> Value {
        let mut group = self.as_group(cluster);
        group["apiVersion"] = "cluster.x-k8s.io/v1beta1".into();
        for pointer in ["/spec/template/spec/bootstrap/configRef", "/spec/template/spec/infrastructureRef"] {
            let reference = group.pointer_mut(pointer).and_then(Value::as_object_mut).unwrap();
            let api_group = reference.remove("apiGroup").unwrap();
            reference.insert("apiVersion".to_owned(), format!("{}/v1beta2", api_group.as_str().unwrap()).into());
        }
        group
    }
}
