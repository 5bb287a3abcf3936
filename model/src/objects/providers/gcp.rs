//! The GCP provider's pools for GKE.

use super::node_fields::NodeFields;
use super::provider::{ProvidedKind, Provider, Reading, Role};
use crate::document::{Field, Json};
use crate::objects::Object;
use crate::objects::infrastructure::{InfrastructurePool, Machines, PoolKind};
use crate::objects::kubelet::{KUBELET, Kubelet, Validator};
use crate::objects::limits::{Limit, Limits, SizeRules};

pub(super) const PROVIDER: Provider = Provider {
    folder: "gcp",
    accounts: &["system:serviceaccount:capg-system:capg-manager"],
    kinds: &[ProvidedKind {
        name: "GCPManagedMachinePool",
        role: Role::InfrastructurePool,
        versions: &["v1beta1"],
        has_template: true,
        fields: &[
            "kubernetesLabels",
            "kubernetesTaints",
            "scaling.minCount",
            "scaling.maxCount",
            "scaling.enableAutoscaling",
        ],
        node_fields: &[NodeFields::of_maps("kubernetesLabels", "kubernetesTaints")],
        read: node_pool,
    }],
    not_read: &[
        ("additionalLabels", "labels of the cloud's resources"),
        ("diskSizeGB", "a disk's size"),
        ("diskSizeGb", "a disk's size"),
        ("scaling.locationPolicy", "how Nodes spread over zones"),
    ],
    pools: &[
        PoolKind { name: "GCPMachinePool", machines: Machines::Never, labels_field: None },
        // Its status names a kind for its machines, but nothing makes them.
        PoolKind { name: "GCPManagedMachinePool", machines: Machines::Never, labels_field: Some("kubernetesLabels") },
    ],
    ..Provider::NONE
};

const GKE: Validator = Validator {
    refuses: "GKE refuses",
    consequence: "so the pool is not created or updated",
    takes_lists: false,
    open_domain: Some("node-restriction.kubernetes.io"),
    ..KUBELET
};

const SIZES: SizeRules = SizeRules {
    if_max_is_zero: None,
    if_count_is_outside: Some("GKE takes it only as the first count"),
    ..SizeRules::refused("so GKE refuses the pool")
};

fn node_pool<'a>(spec: &Field<'a, '_>, _: &Reading<'_>, object: &mut Object<'a>) {
    object.kubelets.push(Kubelet::of_maps(&spec.get("kubernetesLabels"), &spec.get("kubernetesTaints"), &GKE));
    // What `scaling` leaves out, the provider fills in: enabled, from 0 to 1.
    let scaling = spec.get("scaling");
    let switch = scaling.get("enableAutoscaling");
    let scales_itself = switch.is_true() || (scaling.is_set() && !matches!(switch.json(), Some(Json::Bool(false))));
    let size = |name, default| Limit::of_field(scaling.get(name), Some(default));
    let limits = scales_itself.then(|| Limits::of_fields(size("minCount", 0), size("maxCount", 1), &SIZES));
    object.set_pool(InfrastructurePool { limits, scales_itself, ..Default::default() });
}
