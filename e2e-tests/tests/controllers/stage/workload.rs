//! A workload Cluster with a topology, in a namespace of the same name.

mod observe;

use std::fs;

use e2e_tests::harness::{Kubectl, Run};
use e2e_tests::wait_until;
use serde_json::{Value, json};

use super::infrastructure::{CONTROL_PLANE, INFRASTRUCTURE};
use super::{Management, POOL_LABEL, Pool};

pub(crate) const VERSION: &str = "v1.34.1";
pub(crate) const NEXT_VERSION: &str = "v1.34.2";
const BOOTSTRAP: &str = "bootstrap.cluster.x-k8s.io/v1beta2";
const CLUSTER_API: &str = "cluster.x-k8s.io/v1beta2";

pub(crate) struct Workload<'a> {
    management: &'a Management,
    pub name: &'static str,
}

impl<'a> Workload<'a> {
    /// Its class has one worker class, `plain`, and its topology no pools.
    pub(crate) fn create(management: &'a Management, name: &'static str) -> Self {
        let workload = Self::existing(management, name);
        let template = |api_version, kind, spec| {
            workload.object(api_version, kind, "any", json!({ "template": { "spec": spec } }))
        };
        let endpoint = json!({ "controlPlaneEndpoint": { "host": "127.0.0.1", "port": 6443 } });
        // It points back at the management cluster.
        let kubeconfig = json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": { "name": format!("{name}-kubeconfig"), "namespace": name, "labels": { "cluster.x-k8s.io/cluster-name": name } },
            "stringData": { "value": fs::read_to_string(&workload.kubectl().config).unwrap() },
        });
        let objects = [
            json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name } }),
            kubeconfig,
            template(INFRASTRUCTURE, "LoopbackClusterTemplate", endpoint),
            template(INFRASTRUCTURE, "LoopbackMachineTemplate", json!({ "size": "any" })),
            template(CONTROL_PLANE, "LoopbackControlPlaneTemplate", json!({ "size": "any" })),
            workload.bootstrap_template("plain", None),
            workload.class(&[("plain", Value::Null)]),
            workload.cluster(&[], VERSION),
        ];
        workload.apply(&json!({ "apiVersion": "v1", "kind": "List", "items": objects })).is_accepted();
        wait_until(&format!("the Cluster {name} is up"), || {
            workload.condition("RemoteConnectionProbe")["status"] == "True"
        });
        workload
    }

    /// One that an earlier scenario created.
    pub(crate) fn existing(management: &'a Management, name: &'static str) -> Self {
        Self { management, name }
    }

    fn kubectl(&self) -> &Kubectl {
        &self.management.cluster.admin
    }

    /// Runs kubectl in this namespace.
    pub(crate) fn attempt(&self, arguments: &str) -> Run {
        self.kubectl().attempt(&format!("{arguments} --namespace={}", self.name), None)
    }

    /// As a GitOps tool does.
    pub(crate) fn apply(&self, manifest: &Value) -> Run {
        self.kubectl().attempt("apply --server-side --force-conflicts --field-manager=gitops", Some(manifest))
    }

    pub(crate) fn apply_group(&self, pool: &Pool) -> Run {
        self.apply(&pool.as_group(self.name))
    }

    pub(crate) fn apply_topology(&self, pools: &[Pool]) -> Run {
        self.apply(&self.cluster(pools, VERSION))
    }

    fn object(&self, api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
        json!({ "apiVersion": api_version, "kind": kind, "metadata": { "name": name, "namespace": self.name }, "spec": spec })
    }

    pub(crate) fn cluster(&self, pools: &[Pool], version: &str) -> Value {
        let mut topology = json!({ "classRef": { "name": "standard" }, "version": version });
        if !pools.is_empty() {
            let entries: Vec<_> = pools.iter().map(|pool| pool.as_entry(self.name)).collect();
            topology["workers"] = json!({ "machineDeployments": entries });
        }
        self.object(CLUSTER_API, "Cluster", self.name, json!({ "topology": topology }))
    }

    /// Each worker class has its metadata, if any, and the bootstrap template of the same name.
    pub(crate) fn class(&self, workers: &[(&str, Value)]) -> Value {
        let refer = |api_version, kind, name| json!({ "templateRef": { "apiVersion": api_version, "kind": kind, "name": name } });
        let worker = |(name, metadata): &(&str, Value)| {
            let mut worker = json!({
                "class": name,
                "bootstrap": refer(BOOTSTRAP, "KubeadmConfigTemplate", name.to_string()),
                "infrastructure": refer(INFRASTRUCTURE, "LoopbackMachineTemplate", "any".to_owned()),
            });
            if !metadata.is_null() {
                worker["metadata"] = metadata.clone();
            }
            worker
        };
        let spec = json!({
            "infrastructure": refer(INFRASTRUCTURE, "LoopbackClusterTemplate", "any".to_owned()),
            "controlPlane": refer(CONTROL_PLANE, "LoopbackControlPlaneTemplate", "any".to_owned()),
            "workers": { "machineDeployments": workers.iter().map(worker).collect::<Vec<_>>() },
        });
        self.object(CLUSTER_API, "ClusterClass", "standard", spec)
    }

    pub(crate) fn bootstrap_template(&self, name: &str, kubelet_labels: Option<&str>) -> Value {
        let mut arguments = vec![json!({ "name": "max-pods", "value": "110" })];
        arguments.extend(kubelet_labels.map(|labels| json!({ "name": "node-labels", "value": labels })));
        let spec = json!({ "joinConfiguration": { "nodeRegistration": { "kubeletExtraArgs": arguments } } });
        self.object(BOOTSTRAP, "KubeadmConfigTemplate", name, json!({ "template": { "spec": spec } }))
    }

    /// A Deployment whose pods each fill one Node of a pool.
    pub(crate) fn pods_for(&self, pool: &str, count: usize) -> Value {
        let pod = json!({
            "nodeSelector": { POOL_LABEL: format!("{}.{pool}", self.name) },
            "containers": [{ "name": "any", "image": "never-pulled", "resources": { "requests": { "cpu": "3" } } }],
            "terminationGracePeriodSeconds": 0,
        });
        let template = json!({ "metadata": { "labels": { "pool": pool } }, "spec": pod });
        let spec = json!({ "replicas": count, "selector": { "matchLabels": { "pool": pool } }, "template": template });
        self.object("apps/v1", "Deployment", pool, spec)
    }
}
