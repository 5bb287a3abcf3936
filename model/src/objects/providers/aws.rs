//! The AWS provider's pools: Auto Scaling groups, EKS's managed node groups, and ROSA's node pools.

use super::node_fields::{EKS_EFFECTS, NodeFields, Snippet};
use super::provider::{ProvidedKind, Provider, Reading, Role};
use crate::document::Field;
use crate::objects::infrastructure::{InfrastructurePool, Machines, PoolKind};
use crate::objects::kubelet::{Flag, KUBELET, Kubelet, Validator};
use crate::objects::limits::{Limit, Limits, SizeRules};
use crate::objects::{Object, taints};
use crate::syntax::taint::Taint;

const POOL: ProvidedKind = ProvidedKind {
    name: "AWSMachinePool",
    role: Role::InfrastructurePool,
    versions: &["v1beta2"],
    has_template: false,
    fields: &["minSize", "maxSize"],
    node_fields: &[],
    read: auto_scaling_group,
};

pub(super) const PROVIDER: Provider = Provider {
    folder: "aws",
    accounts: &["system:serviceaccount:capa-system:capa-controller-manager"],
    kinds: &[
        POOL,
        ProvidedKind {
            name: "AWSManagedMachinePool",
            fields: &["labels", "taints", "scaling.minSize", "scaling.maxSize"],
            node_fields: &[NodeFields {
                taints: Snippet { field: "taints", yaml: r#"[{key: <key>, value: "<value>", effect: <eks-effect>}]"# },
                ..NodeFields::of_maps("labels", "")
            }],
            read: eks_node_group,
            ..POOL
        },
        ProvidedKind {
            name: "ROSAMachinePool",
            fields: &["labels", "taints", "autoscaling.minReplicas", "autoscaling.maxReplicas"],
            node_fields: &[NodeFields::of_maps("labels", "taints")],
            read: rosa_node_pool,
            ..POOL
        },
    ],
    not_read: &[
        ("nonRootVolumes[].size", "a disk's size"),
        ("rootVolume.size", "a disk's size"),
        ("diskSize", "a disk's size"),
        ("volumeSize", "a disk's size"),
    ],
    pools: &[
        PoolKind { name: "AWSMachinePool", machines: Machines::Optional, labels_field: None },
        PoolKind { name: "AWSManagedMachinePool", machines: Machines::Never, labels_field: Some("labels") },
        PoolKind { name: "ROSAMachinePool", machines: Machines::Never, labels_field: Some("labels") },
    ],
    capacity_publishers: &["AWSMachineTemplate"],
};

fn auto_scaling_group<'a>(spec: &Field<'a, '_>, _: &Reading<'_>, object: &mut Object<'a>) {
    const SIZES: SizeRules = SizeRules {
        if_count_is_outside: Some("AWS will refuse it"),
        ..SizeRules::refused("so AWS refuses the Auto Scaling group")
    };
    // The CRD's defaults.
    let limits = Limits::of_fields(
        Limit::of_field(spec.get("minSize"), Some(1)),
        Limit::of_field(spec.get("maxSize"), Some(1)),
        &SIZES,
    );
    object.set_pool(InfrastructurePool { limits: Some(limits), uses_bootstrap_config: true, ..Default::default() });
}

fn eks_node_group<'a>(spec: &Field<'a, '_>, _: &Reading<'_>, object: &mut Object<'a>) {
    const EKS: Validator = Validator {
        refuses: "EKS or its kubelet refuses",
        consequence: "so no node of the group will join",
        takes_lists: false,
        ..KUBELET
    };
    const SIZES: SizeRules = SizeRules {
        if_one_is_missing: "the AWS provider's controller fails on the pool",
        if_count_is_outside: Some("EKS will refuse it"),
        ..SizeRules::refused("so EKS refuses the node group")
    };
    let as_flag = |listed: taints::ListedTaint<'a>| {
        let written = listed.taint.effect;
        let effect = EKS_EFFECTS.iter().find(|(eks, _)| *eks == written).map_or(written, |(_, usual)| usual);
        Flag::new(listed.path, Taint { effect, ..listed.taint }.to_string(), &EKS)
    };
    let taints = taints::read(&spec.get("taints")).into_iter().map(as_flag).collect();
    object.kubelets.push(Kubelet::new(Flag::of_labels(&spec.get("labels"), &EKS), taints));

    let scaling = spec.get("scaling");
    let limits = Limits::of_fields(
        Limit::of_field(scaling.get("minSize"), None),
        Limit::of_field(scaling.get("maxSize"), None),
        &SIZES,
    );
    let uses_bootstrap_config = spec.get("awsLaunchTemplate").is_set();
    object.set_pool(InfrastructurePool { limits: Some(limits), uses_bootstrap_config, ..Default::default() });
}

fn rosa_node_pool<'a>(spec: &Field<'a, '_>, _: &Reading<'_>, object: &mut Object<'a>) {
    // A controller puts these on the Node, so kubelet's reserved domains are open.
    const ROSA: Validator = Validator {
        refuses: "no Node can hold",
        consequence: "so ROSA cannot apply the pool",
        takes_lists: false,
        refuses_reserved_keys: false,
        ..KUBELET
    };
    // The count is never sent beside these.
    const SIZES: SizeRules = SizeRules::refused("so ROSA refuses the node pool");
    object.kubelets.push(Kubelet::of_maps(&spec.get("labels"), &spec.get("taints"), &ROSA));

    let scaling = spec.get("autoscaling");
    let size = |name| Limit::of_field(scaling.get(name), Some(0));
    let limits = scaling.is_set().then(|| Limits::of_fields(size("minReplicas"), size("maxReplicas"), &SIZES));
    object.set_pool(InfrastructurePool { scales_itself: limits.is_some(), limits, ..Default::default() });
}
