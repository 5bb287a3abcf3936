//! Rancher's own Cluster. Rancher makes a MachineDeployment of each pool, and boots it with RKE2 or K3s.

use serde::de::DeserializeOwned;

use super::{ProvidedKind, Provider, Reading, Role, k3s};
use crate::document::{Field, Json};
use crate::objects::Object;
use crate::objects::infrastructure::InfrastructurePool;
use crate::objects::keys::{GroupKind, Keys};
use crate::objects::kubelet::{Flag, KUBELET, Kubelet, Reader};
use crate::objects::limits::{Limits, SizeRules};
use crate::objects::metadata::{Metadata, StringMap};
use crate::objects::replicas::Count;
use crate::objects::scalable::Scalable;
use crate::objects::topology::{Maker, PoolEntry};
use crate::syntax::taint::Taint;

/// On the machine template of each MachineDeployment that Rancher makes, and so on its Machines.
pub(in crate::objects) const POOL_LABEL: &str = "rke.cattle.io/rke-machine-pool-name";

pub(super) const PROVIDER: Provider = Provider {
    folder: "rancher",
    accounts: &[
        "system:serviceaccount:cattle-system:rancher",
        // It writes the autoscaler's count to `quantity`, and a denial would fail the scaling.
        "system:serviceaccount:cattle-system:rancher-webhook",
        "system:serviceaccount:cattle-capi-system:capi-manager",
        "system:serviceaccount:cattle-provisioning-capi-system:capi-manager",
    ],
    kinds: &[ProvidedKind {
        name: "Cluster",
        role: Role::Cluster("provisioning.cattle.io"),
        versions: &["v1"],
        has_template: false,
        fields: &[
            "rkeConfig.machinePools[].labels",
            "rkeConfig.machinePools[].taints",
            "rkeConfig.machinePools[].quantity",
            "rkeConfig.machinePools[].autoscalingMinSize",
            "rkeConfig.machinePools[].autoscalingMaxSize",
            "rkeConfig.machinePools[].machineDeploymentLabels",
            "rkeConfig.machinePools[].machineDeploymentAnnotations",
            "rkeConfig.machineGlobalConfig",
            "rkeConfig.machineSelectorConfig[].config",
        ],
        read: cluster,
    }],
    not_read: &[("machineLabelSelector", "it only selects machines"), ("labelSelector", "it places an agent's pods")],
    ..Provider::NONE
};

const AGENT: Reader = Reader { takes_lists: false, ..KUBELET };

const SIZES: SizeRules = SizeRules {
    if_negative: "which stops autoscaling for every node group",
    if_max_is_zero: Some("so the autoscaler skips this pool"),
    if_one_is_missing: "Rancher refuses the Cluster",
    ..SizeRules::refused("so Rancher refuses the Cluster")
};

fn cluster<'a>(spec: &Field<'a, '_>, reading: &Reading<'a>, object: &mut Object<'a>) {
    let config = spec.get("rkeConfig");
    object.entries = config.get("machinePools").named_items("name").map(|it| pool(&it, reading.keys)).collect();
    let selected = config.get("machineSelectorConfig").items().map(|item| item.get("config"));
    object.kubelets =
        [config.get("machineGlobalConfig")].into_iter().chain(selected).map(|it| machine_config(&it)).collect();
}

fn pool<'a>(pool: &Field<'a, '_>, keys: &'a Keys) -> Object<'a> {
    let kind = GroupKind::MachineDeployment;
    let metadata = Metadata {
        labels: StringMap::read(&pool.get("machineDeploymentLabels")),
        annotations: StringMap::read(&pool.get("machineDeploymentAnnotations")),
    };
    let mut scalable = Scalable::new(kind, metadata, Count::read(pool.get("quantity")), keys);
    let own_limits =
        Limits::of_fields(["autoscalingMinSize", "autoscalingMaxSize"].map(|it| (pool.get(it), None)), &SIZES);
    if own_limits.is_either_set() {
        scalable.limits = own_limits;
    }
    let is_control_plane = pool.get("controlPlaneRole").is_true() || pool.get("etcdRole").is_true();
    let name = pool.text("name").unwrap_or_default();
    let mut kubelet = Kubelet::of_maps(&pool.get("labels"), &pool.get("taints"), &AGENT);
    // Rancher drops a taint that has no key.
    kubelet.taints.iter_mut().for_each(|list| list.retain(|taint| !taint.value.starts_with([':', '='])));
    Object {
        entry: Some(PoolEntry { kind, name, class: "", maker: Maker::Provider { is_control_plane } }),
        scalable: Some(scalable),
        kubelets: vec![kubelet],
        ..Object::default()
    }
}

/// A free-form map of the agent's options, each a string or a list of them.
fn machine_config<'a>(config: &Field<'a, '_>) -> Kubelet<'a> {
    let values = |name| {
        let option = config.get(name);
        let items = if option.is_list() { option.items().collect() } else { vec![option] };
        items.into_iter().filter_map(|item| item.json().and_then(Json::as_str).map(|text| (item.path, text)))
    };
    let mut kubelet = Kubelet::default();
    kubelet.add_words(values("kubelet-arg").map(|(path, argument)| (path, k3s::as_flag(argument))));
    for (path, value) in values("node-label").chain(values("node-taint")) {
        let problem = "is overwritten by Rancher, so it never reaches a Node.";
        kubelet.doubt(path, value.to_owned(), problem, "Put it in the labels or taints of a pool.");
    }
    kubelet
}

/// Rancher notes a pool's labels and taints on the machine template, so a MachineDeployment needs no lookup for them.
pub(in crate::objects) fn pool_behind<'a>(template: &Metadata<'a>) -> Option<InfrastructurePool<'a>> {
    #[derive(Default, serde::Deserialize)]
    #[serde(default)]
    struct NotedTaint {
        key: String,
        value: String,
        effect: String,
    }
    fn noted<T: DeserializeOwned + Default>(template: &Metadata<'_>, key: &str) -> T {
        // Kubernetes stores no more than this in all of an object's annotations.
        let json = template.annotations.get(key).filter(|json| json.len() <= 256 << 10);
        json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
    }

    template.labels.get(POOL_LABEL)?;
    let flag = |value| Flag::new(template.annotations.path, value, &AGENT);
    let labels: serde_json::Map<_, _> = noted(template, "rke.cattle.io/labels");
    let taints: Vec<NotedTaint> = noted(template, "rke.cattle.io/taints");
    let kubelet = Kubelet::new(
        labels.iter().filter_map(|(key, value)| Some(flag(format!("{key}={}", value.as_str()?)))).collect(),
        taints.iter().map(|NotedTaint { key, value, effect }| flag(Taint { key, value, effect }.to_string())).collect(),
    );
    Some(InfrastructurePool { kubelet, ..InfrastructurePool::default() })
}
