//! The one imitation: a cloud, a control plane and kubelets that do at once what they are asked.

use std::process::Command;

use e2e_tests::harness::imitation::{Outcome, run_pod, set_status};
use e2e_tests::harness::objects::namespace_of;
use e2e_tests::harness::storage::ZONE;
use e2e_tests::harness::{Kubectl, minimal_crd};
use serde_json::{Value, json};

use super::api::{Api, MACHINES, NODES, PODS, Resource};
use super::{items, name_of, parse_labels};

pub(crate) const CONTRACT_LABEL: &str = "cluster.x-k8s.io/v1beta2";
pub(crate) const INFRASTRUCTURE: &str = "infrastructure.cluster.x-k8s.io/v1beta2";
pub(crate) const CONTROL_PLANE: &str = "controlplane.cluster.x-k8s.io/v1beta2";
pub(crate) const NODE_CPU: &str = "4";
pub(crate) const NODE_MEMORY: &str = "16Gi";
/// Holds kubelet's error, on a Machine whose Node never joins.
pub(crate) const KUBELET_ERROR: &str = "kubeletError";
/// On a Machine, tells the cloud to fail in one of the two ways below.
pub(crate) const FAULT_LABEL: &str = "example.com/fault";
pub(crate) const NO_CAPACITY: &str = "no-capacity";
/// The cloud launches nothing, and says nothing.
pub(crate) const SILENCE: &str = "silence";
pub(crate) const NO_CAPACITY_MESSAGE: &str = "InsufficientInstanceCapacity: this zone has no more servers of this size";

const CLUSTERS: Resource = Resource("apis/infrastructure.cluster.x-k8s.io/v1beta2", "loopbackclusters");
pub(crate) const SERVERS: Resource = Resource("apis/infrastructure.cluster.x-k8s.io/v1beta2", "loopbackmachines");
const CONTROL_PLANES: Resource = Resource("apis/controlplane.cluster.x-k8s.io/v1beta2", "loopbackcontrolplanes");
const CONFIGS: Resource = Resource("apis/bootstrap.cluster.x-k8s.io/v1beta2", "kubeadmconfigs");

pub(crate) fn install_crds(kubectl: &Kubectl) {
    let kinds = [
        (INFRASTRUCTURE, "LoopbackCluster"),
        (INFRASTRUCTURE, "LoopbackMachine"),
        (CONTROL_PLANE, "LoopbackControlPlane"),
    ];
    let mut crds = Vec::new();
    for (api_version, kind) in kinds {
        for kind in [kind.to_owned(), format!("{kind}Template")] {
            let mut crd = minimal_crd(api_version, &kind, &format!("{}s", kind.to_lowercase()));
            crd["metadata"]["labels"] = json!({ CONTRACT_LABEL: "v1beta2" });
            crds.push(crd);
        }
    }
    kubectl.write("create", &json!({ "apiVersion": "v1", "kind": "List", "items": crds }));
}

pub(crate) fn start(api: &Api) {
    api.watch(CLUSTERS, |api, cluster| {
        set_status(api, CLUSTERS, cluster, &json!({ "initialization": { "provisioned": true } }))
    });
    api.watch(CONTROL_PLANES, |api, control_plane| {
        let status = json!({
            "initialization": { "controlPlaneInitialized": true },
            "externalManagedControlPlane": true,
            "version": control_plane["spec"]["version"],
        });
        set_status(api, CONTROL_PLANES, control_plane, &status)
    });
    api.watch(CONFIGS, |api, config| {
        let status = json!({ "initialization": { "dataSecretCreated": true }, "dataSecretName": "unused" });
        set_status(api, CONFIGS, config, &status)
    });
    api.watch(MACHINES, boot);
    api.watch(PODS, run_pod);
}

fn boot(api: &Api, machine: &Value) -> Outcome {
    let (spec, namespace) = (&machine["spec"], namespace_of(machine));
    let is_waiting = spec["bootstrap"]["dataSecretName"].is_string() && spec["providerID"].is_null();
    if !is_waiting || machine["metadata"]["deletionTimestamp"].is_string() {
        return Ok(());
    }
    let server_path = SERVERS.named(namespace, spec["infrastructureRef"]["name"].as_str().unwrap());
    let server = api.get(&server_path)?;
    if server["status"]["initialization"]["provisioned"] == true {
        return Ok(());
    }
    match machine["metadata"]["labels"][FAULT_LABEL].as_str() {
        Some(NO_CAPACITY) => {
            let condition = json!({
                "type": "Ready", "status": "False", "reason": "InstanceProvisionFailed", "message": NO_CAPACITY_MESSAGE,
                "lastTransitionTime": server["metadata"]["creationTimestamp"],
            });
            return set_status(api, SERVERS, &server, &json!({ "conditions": [condition] }));
        }
        Some(SILENCE) => return Ok(()),
        _ => {}
    }
    let config = api.get(&CONFIGS.named(namespace, spec["bootstrap"]["configRef"]["name"].as_str().unwrap()))?;
    let labels = kubelet_labels(&config).unwrap_or_default();

    let name = format!("{namespace}.{}", name_of(machine));
    let mut status = json!({ "initialization": { "provisioned": true } });
    if let Some(error) = kubelet_error(labels) {
        status[KUBELET_ERROR] = error.into();
    } else {
        let mut node = node(&name, labels);
        // Kubeadm's provider has kubelet register with this taint, and Cluster API removes it once labels are synced.
        let mut taints = items(&config["spec"]["joinConfiguration"]["nodeRegistration"]["taints"]).to_vec();
        taints.push(json!({ "key": "node.cluster.x-k8s.io/uninitialized", "effect": "NoSchedule" }));
        node["spec"]["taints"] = taints.into();
        match api.send("POST", &NODES.within(""), &node) {
            Ok(_) | Err(ureq::Error::StatusCode(409)) => {}
            Err(error) => return Err(error),
        }
    }
    api.send("PATCH", &server_path, &json!({ "spec": { "providerID": provider_id(&name) } }))?;
    set_status(api, SERVERS, &server, &status)
}

pub(crate) fn kubelet_labels(config: &Value) -> Option<&str> {
    let arguments = items(&config["spec"]["joinConfiguration"]["nodeRegistration"]["kubeletExtraArgs"]);
    arguments.iter().find(|argument| argument["name"] == "node-labels")?["value"].as_str()
}

/// The real kubelet judges its flag, and then exits on the missing file. It never starts.
fn kubelet_error(labels: &str) -> Option<String> {
    if labels.is_empty() {
        return None;
    }
    let mut kubelet = Command::new("kubelet");
    kubelet.arg(format!("--node-labels={labels}")).arg("--config").arg(corpus::project_path("no-such-kubelet-config"));
    let said = String::from_utf8(kubelet.output().expect("kubelet is on PATH").stderr).unwrap();
    (!said.contains("no-such-kubelet-config")).then_some(said)
}

fn provider_id(node: &str) -> String {
    format!("loopback://{node}")
}

pub(crate) fn node_in_zone(name: &str, zone: &str) -> Value {
    node(name, &format!("{ZONE}={zone}"))
}

pub(crate) fn node(name: &str, kubelet_labels: &str) -> Value {
    let mut labels = parse_labels(kubelet_labels);
    labels.extend([("kubernetes.io/hostname", name), ("kubernetes.io/os", "linux"), ("kubernetes.io/arch", "amd64")]);
    let capacity = json!({ "cpu": NODE_CPU, "memory": NODE_MEMORY, "ephemeral-storage": "100Gi", "pods": "110" });
    let conditions =
        [("Ready", "True"), ("MemoryPressure", "False"), ("DiskPressure", "False"), ("PIDPressure", "False")]
            .map(|(kind, status)| json!({ "type": kind, "status": status, "reason": "Imitated" }));
    json!({
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": { "name": name, "labels": labels },
        "spec": { "providerID": provider_id(name) },
        "status": { "capacity": capacity, "allocatable": capacity, "conditions": conditions },
    })
}
