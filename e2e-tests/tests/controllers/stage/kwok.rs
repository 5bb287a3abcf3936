//! A cluster without Cluster API. cluster-autoscaler's kwok provider has its groups, which look like those of EKS.

use e2e_tests::harness::imitation::{Outcome, run_pod};
use e2e_tests::harness::programs::{assert_loopback_only, start_kubernetes};
use e2e_tests::harness::storage::{self, ZONES};
use e2e_tests::harness::why::filters::HOSTNAME;
use e2e_tests::harness::why::{self, charts, eks_group};
use e2e_tests::harness::{AUTOSCALER, ApiServer};
use e2e_tests::{Daemon, wait_until};
use serde_json::{Value, json};

use super::api::{Api, NODES, PODS};
use super::{MANAGEMENT_NODE, autoscaler, infrastructure, name_of, node_in_zone};

pub(crate) const GROUP_LABEL: &str = "eks.amazonaws.com/nodegroup";
const SYSTEM: &str = "kube-system";

#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub name: String,
    pub zone: &'static str,
    pub min: usize,
    pub max: usize,
    /// How many Nodes it starts with.
    pub size: usize,
    /// A merge patch for its Nodes.
    pub patch: Value,
}

impl Group {
    pub(crate) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), zone: ZONES[0], min: 0, max: 3, size: 1, patch: json!({}) }
    }

    pub(crate) fn selector(&self) -> Value {
        json!({ GROUP_LABEL: self.name })
    }

    pub(crate) fn node_name(&self, number: usize) -> String {
        format!("{}.{number}", self.name)
    }

    /// What the provider copies for a new Node. Its name is how the names of those start.
    pub(crate) fn template(&self) -> Value {
        let mut node = node_in_zone(&eks_group(&self.name), self.zone);
        let annotations = json!({
            "cluster-autoscaler.kwok.nodegroup/name": eks_group(&self.name),
            "cluster-autoscaler.kwok.nodegroup/min-count": self.min.to_string(),
            "cluster-autoscaler.kwok.nodegroup/max-count": self.max.to_string(),
            "cluster-autoscaler.kwok.nodegroup/desired-count": self.min.to_string(),
            "kwok.x-k8s.io/node": "fake",
        });
        let metadata = json!({ "annotations": annotations, "labels": { GROUP_LABEL: self.name, HOSTNAME: null } });
        json_patch::merge(&mut node, &json!({ "metadata": metadata }));
        json_patch::merge(&mut node, &self.patch);
        node
    }

    fn node(&self, number: usize) -> Value {
        let (mut node, name) = (self.template(), self.node_name(number));
        let metadata = json!({ "name": name, "labels": { HOSTNAME: name } });
        json_patch::merge(
            &mut node,
            &json!({ "metadata": metadata, "spec": { "providerID": format!("kwok:{name}") } }),
        );
        node
    }
}

pub(crate) struct Cloud {
    // Fields drop in this order: the API server stops last.
    _programs: [Daemon; 3],
    pub cluster: ApiServer,
    pub api: Api,
}

impl Cloud {
    /// The provider reads its groups only when it starts, so all of them are given here.
    pub(crate) fn start(groups: &[Group]) -> Self {
        assert_loopback_only();
        let cluster = ApiServer::start(|_, _| {});
        let (api, proxy) = Api::start(&cluster);
        let controllers = format!("--controllers=deployment,replicaset,{}", charts::CONTROLLERS);
        let programs = [
            proxy,
            start_kubernetes(&cluster, "kube-controller-manager", &[&controllers]),
            start_kubernetes(&cluster, "kube-scheduler", &[]),
        ];
        api.watch(PODS, run_pod);
        api.watch(NODES, label_host);
        storage::start(&api);

        let config = json!({
            "readNodesFrom": "configmap",
            "configmap": { "name": "kwok-provider-templates" },
            "nodegroups": { "fromNodeLabelKey": GROUP_LABEL },
            "nodes": { "skipTaint": true },
        });
        let templates = why::list(&Vec::from_iter(groups.iter().map(Group::template)));
        let config_map = |key: &str, value: Value| {
            let metadata = json!({ "name": format!("kwok-provider-{key}"), "namespace": SYSTEM });
            json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": { key: value.to_string() } })
        };
        let mut objects = vec![config_map("config", config), config_map("templates", templates)];
        objects.push(infrastructure::node(MANAGEMENT_NODE, ""));
        objects.extend(groups.iter().flat_map(|group| (0..group.size).map(|number| group.node(number))));
        let cloud = Self { _programs: programs, cluster, api };
        cloud.create(&objects);
        cloud
    }

    pub(crate) fn create(&self, objects: &[Value]) {
        self.cluster.admin.write("create", &why::list(objects));
    }

    /// Returns once its status names the groups.
    pub(crate) fn start_autoscaler(&self, flags: &[&str]) -> Daemon {
        let daemon = autoscaler::start(&self.cluster, |command| {
            command.arg("--cloud-provider=kwok").args(flags);
            command.env("KWOK_PROVIDER_MODE", "local").env("POD_NAMESPACE", SYSTEM);
            command.env("KUBECONFIG", self.cluster.client(AUTOSCALER).config);
        });
        wait_until("the status names the groups", || !autoscaler::status(&self.api)["nodeGroups"].is_null());
        daemon
    }

    /// Runs the autoscaler only until it has written its status, so that a question can be asked before it acts.
    pub(crate) fn write_status(&self) {
        drop(self.start_autoscaler(&["--scale-down-unneeded-time=1h"]));
    }

    pub(crate) fn nodes(&self) -> Vec<String> {
        self.api.list(&NODES.within("")).iter().map(|node| name_of(node).to_owned()).collect()
    }
}

/// As kubelet does. The provider gives all of a group's Nodes the same labels.
fn label_host(api: &Api, node: &Value) -> Outcome {
    if node["metadata"]["labels"][HOSTNAME].is_null() {
        // A label's value has at most 63 characters, and a name's random part is at its end.
        let host = &name_of(node)[name_of(node).len().saturating_sub(63)..];
        let patch = json!({ "metadata": { "labels": { HOSTNAME: host.trim_start_matches('-') } } });
        api.send("PATCH", &NODES.named("", name_of(node)), &patch)?;
    }
    Ok(())
}
