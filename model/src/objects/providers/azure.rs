//! The Azure provider's pools for AKS.

use super::node_fields::NodeFields;
use super::provider::{ProvidedKind, Provider, Reading, Role};
use crate::document::Field;
use crate::objects::Object;
use crate::objects::infrastructure::{InfrastructurePool, Machines, PoolKind};
use crate::objects::kubelet::{KUBELET, Kubelet, Validator};
use crate::objects::limits::{Limit, Limits, SizeRules};

pub(super) const PROVIDER: Provider = Provider {
    folder: "azure",
    accounts: &["system:serviceaccount:capz-system:capz-manager"],
    kinds: &[ProvidedKind {
        name: "AzureManagedMachinePool",
        role: Role::InfrastructurePool,
        versions: &["v1beta1"],
        has_template: true,
        fields: &["nodeLabels", "taints", "scaling.minSize", "scaling.maxSize"],
        node_fields: &[NodeFields::of_maps("nodeLabels", "taints")],
        read: agent_pool,
    }],
    not_read: &[
        ("kubeletConfig", "typed tuning, with no labels or taints"),
        ("kubeletDiskType", "storage"),
        ("osDiskSizeGB", "a disk's size"),
        ("swapFileSizeMB", "a file's size"),
        ("asoManagedClustersAgentPoolPatches", "free-form patches to Azure's own resource"),
    ],
    pools: &[
        PoolKind { name: "AzureMachinePool", machines: Machines::Always, labels_field: None },
        PoolKind { name: "AzureManagedMachinePool", machines: Machines::Never, labels_field: Some("nodeLabels") },
        PoolKind { name: "AzureASOManagedMachinePool", machines: Machines::Never, labels_field: Some("resources") },
    ],
    capacity_publishers: &["AzureMachineTemplate"],
};

const AKS: Validator = Validator {
    refuses: "AKS refuses",
    consequence: "so the pool is not created or updated",
    takes_lists: false,
    own_domain: Some("kubernetes.azure.com"),
    ..KUBELET
};

const SIZES: SizeRules = SizeRules {
    if_max_is_zero: None,
    if_one_is_missing: "AKS is likely to refuse the pool",
    if_count_is_outside: Some("AKS may refuse to create the pool"),
    ..SizeRules::refused("so AKS refuses the pool")
};

fn agent_pool<'a>(spec: &Field<'a, '_>, _: &Reading<'_>, object: &mut Object<'a>) {
    object.kubelets.push(Kubelet::of_maps(&spec.get("nodeLabels"), &spec.get("taints"), &AKS));
    // Any `scaling` turns on AKS's own autoscaler.
    let scaling = spec.get("scaling");
    let limits = Limits::of_fields(
        Limit::of_field(scaling.get("minSize"), None),
        Limit::of_field(scaling.get("maxSize"), None),
        &SIZES,
    );
    object.set_pool(InfrastructurePool { limits: Some(limits), scales_itself: scaling.is_set(), ..Default::default() });
}
