//! Rancher's own Cluster. Rancher makes a MachineDeployment of each pool, and boots it with RKE2 or K3s.

use super::node_fields::NodeFields;
use super::provider::{ProvidedKind, Provider, Reading, Role};
use super::{k3s, notes};
use crate::document::{Field, Json};
use crate::objects::Object;
use crate::objects::keys::{GroupKind, Keys};
use crate::objects::kubelet::{Flag, KUBELET, Kubelet, ReachesNode, Validator};
use crate::objects::limits::{Limit, Limits, SizeRules};
use crate::objects::metadata::{Metadata, StringMap};
use crate::objects::pool_entry::{MadeBy, PoolEntry};
use crate::objects::replicas::Count;
use crate::objects::scalable::Scalable;

/// On the machine template of each MachineDeployment that Rancher makes, and so on its Machines.
pub(in crate::objects) const POOL_LABEL: &str = "rke.cattle.io/rke-machine-pool-name";
/// What Rancher puts there to tell its Machines apart.
pub(super) const OWN_LABELS: [&str; 6] = [
    POOL_LABEL,
    "rke.cattle.io/cluster-name",
    "rke.cattle.io/control-plane-role",
    "rke.cattle.io/etcd-role",
    "rke.cattle.io/worker-role",
    "cattle.io/os",
];
const LABELS_NOTE: &str = "rke.cattle.io/labels";
/// What cluster-autoscaler reads with `--cloud-provider=rancher`.
const AUTOSCALER_MIN: &str = "cluster.provisioning.cattle.io/autoscaler-min-size";
const AUTOSCALER_MAX: &str = "cluster.provisioning.cattle.io/autoscaler-max-size";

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
        node_fields: &[],
        read: cluster,
    }],
    not_read: &[("machineLabelSelector", "it only selects machines"), ("labelSelector", "it places an agent's pods")],
    ..Provider::NONE
};

/// Below a pool entry.
pub const ENTRY_FIELDS: NodeFields = NodeFields::of_maps("labels", "taints");

const AGENT: Validator = Validator { takes_lists: false, ..KUBELET };

const SIZES: SizeRules = SizeRules {
    if_negative: "which stops autoscaling for every node group",
    if_max_is_zero: Some("so the autoscaler skips this pool"),
    if_one_is_missing: "Rancher refuses the Cluster",
    ..SizeRules::refused("so Rancher refuses the Cluster")
};

/// cluster-autoscaler's Rancher provider skips a pool that lacks one of the two, and does not compare them.
const ANNOTATED_SIZES: SizeRules = SizeRules {
    if_min_is_above_max: "so the autoscaler cannot keep this pool between them",
    if_max_is_zero: None,
    are_annotations: true,
    ..SIZES
};

fn cluster<'a>(spec: &Field<'a, '_>, reading: &Reading<'a>, object: &mut Object<'a>) {
    let config = spec.get("rkeConfig");
    object.entries = config.get("machinePools").named_items("name").map(|it| pool(&it, reading.keys)).collect();
    let selected = config.get("machineSelectorConfig").items().map(|item| item.get("config"));
    let mut global = machine_config(&config.get("machineGlobalConfig"));
    note_replaced_taints(&mut global, &mut object.entries);
    object.kubelets = [global].into_iter().chain(selected.map(|it| machine_config(&it))).collect();
}

fn pool<'a>(pool: &Field<'a, '_>, keys: &'a Keys) -> Object<'a> {
    let kind = GroupKind::MachineDeployment;
    let metadata = Metadata {
        labels: StringMap::read(&pool.get("machineDeploymentLabels")),
        annotations: StringMap::read(&pool.get("machineDeploymentAnnotations")),
    };
    let mut scalable = Scalable::new(kind, metadata, Count::read(pool.get("quantity")), keys);
    let own_limits = Limits::of_fields(
        Limit::of_field(pool.get("autoscalingMinSize"), None),
        Limit::of_field(pool.get("autoscalingMaxSize"), None),
        &SIZES,
    );
    let annotated_limits = Limits::of_keys(&metadata.annotations, AUTOSCALER_MIN, AUTOSCALER_MAX);
    if own_limits.is_either_set() {
        scalable.limits = own_limits;
    } else if annotated_limits.are_both_set() && !scalable.limits.is_either_set() {
        let provider_rules = annotated_limits.usable().is_none().then_some(&ANNOTATED_SIZES);
        (scalable.limits, scalable.is_scaled_by_update) = (Limits { provider_rules, ..annotated_limits }, true);
    }
    let is_control_plane = pool.get("controlPlaneRole").is_true() || pool.get("etcdRole").is_true();
    let name = pool.text("name").unwrap_or_default();
    let mut kubelet = Kubelet::of_maps(&pool.get("labels"), &pool.get("taints"), &AGENT);
    // Rancher drops a taint that has no key.
    kubelet.taints.iter_mut().for_each(|list| list.retain(|taint| !taint.value.starts_with([':', '='])));
    Object {
        source: pool.json().map(|json| (pool.path, json)),
        entry: Some(PoolEntry {
            path: pool.path,
            kind,
            name,
            class: "",
            made_by: MadeBy::Provider { is_control_plane },
        }),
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
        kubelet.note_ignored(path, value.to_owned(), problem, "Put it in the labels or taints of a pool.");
    }
    kubelet
}

/// Kubelet's own flag replaces the taints that the agent gives it.
fn note_replaced_taints<'a>(global: &mut Kubelet<'a>, pools: &mut [Object<'a>]) {
    let Some(flag) = global.taints.last().and_then(|list| list.first()) else { return };
    let (path, value) = (flag.path, flag.value.clone());
    let kubelets = pools.iter_mut().flat_map(|pool| &mut pool.kubelets);
    let mut replaced = kubelets.flat_map(|kubelet| kubelet.taints.iter_mut().flatten()).peekable();
    if replaced.peek().is_some() {
        let problem = "replaces the taints of every pool, so those never reach a Node.";
        global.note_ignored(path, value, problem, "Put it in the taints of each pool.");
    }
    replaced.for_each(|taint| taint.reaches_node = ReachesNode::No);
}

/// Rancher notes a pool's labels and taints on the machine template, and gives them to the agent from there.
pub(super) fn noted_kubelet<'a>(template: &Metadata<'a>) -> Kubelet<'a> {
    let labels: serde_json::Map<_, _> = notes::read(template, LABELS_NOTE);
    let path = template.annotations.path_of(LABELS_NOTE);
    let flag = |(key, value): (&String, &serde_json::Value)| {
        Some(Flag::new(path, format!("{key}={}", value.as_str()?), &AGENT))
    };
    Kubelet::new(labels.iter().filter_map(flag).collect(), notes::taints(template, "rke.cattle.io/taints", &AGENT))
}
