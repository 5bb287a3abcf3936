//! Cluster API's own kubeadm provider.

use super::boot_commands::BootCommands;
use super::node_fields::{NodeFields, Snippet};
use super::provider::{ProvidedKind, Provider, Reading, Role};
use crate::document::Field;
use crate::objects::Object;
use crate::objects::kubelet::{Flag, KUBELET, Kubelet, ReachesNode, argument_value};

const CONFIG: ProvidedKind = ProvidedKind {
    name: "KubeadmConfig",
    role: Role::Bootstrap,
    versions: &["v1beta2", "v1beta1"],
    has_template: true,
    fields: &[
        "initConfiguration.nodeRegistration.kubeletExtraArgs",
        "initConfiguration.nodeRegistration.taints",
        "joinConfiguration.nodeRegistration.kubeletExtraArgs",
        "joinConfiguration.nodeRegistration.taints",
    ],
    node_fields: &[
        NodeFields {
            version: "v1beta1",
            labels: Snippet { field: EXTRA_ARGS, yaml: r#"{node-labels: "<list>"}"# },
            ..NODE_FIELDS
        },
        NODE_FIELDS,
    ],
    read: config,
};

const EXTRA_ARGS: &str = "joinConfiguration.nodeRegistration.kubeletExtraArgs";
const NODE_FIELDS: NodeFields = NodeFields {
    labels: Snippet { field: EXTRA_ARGS, yaml: r#"[{name: node-labels, value: "<list>"}]"# },
    ..NodeFields::of_maps("", "joinConfiguration.nodeRegistration.taints")
};

pub(super) const PROVIDER: Provider = Provider {
    folder: "base",
    accounts: &[
        "system:serviceaccount:capi-system:capi-manager",
        "system:serviceaccount:capi-kubeadm-bootstrap-system:capi-kubeadm-bootstrap-manager",
        "system:serviceaccount:capi-kubeadm-control-plane-system:capi-kubeadm-control-plane-manager",
        // OpenShift's build of Cluster API, and its controllers that mirror the Machine API, by their new and old name.
        "system:serviceaccount:openshift-cluster-api:capi-manager",
        "system:serviceaccount:openshift-cluster-api:capi-controllers",
        "system:serviceaccount:openshift-cluster-api:cluster-capi-operator",
        // HyperShift's operator, which makes a node group of each of its NodePools.
        "system:serviceaccount:hypershift:operator",
    ],
    kinds: &[
        CONFIG,
        ProvidedKind {
            name: "KubeadmControlPlane",
            role: Role::ControlPlane,
            fields: &[
                "kubeadmConfigSpec.initConfiguration.nodeRegistration.kubeletExtraArgs",
                "kubeadmConfigSpec.initConfiguration.nodeRegistration.taints",
                "kubeadmConfigSpec.joinConfiguration.nodeRegistration.kubeletExtraArgs",
                "kubeadmConfigSpec.joinConfiguration.nodeRegistration.taints",
                "machineTemplate.metadata.labels",
            ],
            read: control_plane,
            ..CONFIG
        },
    ],
    not_read: &[
        ("filesystems[].label", "a file system's label"),
        ("timeouts.kubeletHealthCheckSeconds", "a timeout"),
        ("patches", "a folder of patch files on the machine"),
        ("machineTemplate.taints", "control planes are not predicted"),
        ("machineTemplate.spec.taints", "control planes are not predicted"),
    ],
    ..Provider::NONE
};

/// Where cloud-init writes kubeadm's config, and where Ignition does.
const CONFIG_FILES: [&str; 2] = ["/run/kubeadm", "/etc/kubeadm.yml"];

fn control_plane<'a>(spec: &Field<'a, '_>, reading: &Reading<'a>, object: &mut Object<'a>) {
    object.add_control_plane_machines(&spec.get("machineTemplate"));
    config(&spec.get("kubeadmConfigSpec"), reading, object);
}

fn config<'a>(spec: &Field<'a, '_>, _: &Reading<'_>, object: &mut Object<'a>) {
    let phases = ["initConfiguration", "joinConfiguration"];
    let commands = BootCommands::read(spec, "preKubeadmCommands", &CONFIG_FILES);
    object.kubelets.extend(phases.map(|phase| commands.applied_to(kubelet(&spec.at(&[phase, "nodeRegistration"])))));
}

fn kubelet<'a>(registration: &Field<'a, '_>) -> Kubelet<'a> {
    let mut kubelet = Kubelet::default();
    for (name, field) in extra_args(&registration.get("kubeletExtraArgs")) {
        let Some(value) = argument_value(name.unwrap_or_default(), &field) else { continue };
        match name {
            // kubeadm hands all the flags to systemd in one variable.
            Some(name) => kubelet.add_line(&field.path, &format!("--{name}={value}")),
            // A class's patch can replace a value by its position alone.
            None => kubelet
                .labels
                .push(Flag { reaches_node: ReachesNode::Unknown, ..Flag::new(field.path, value.into(), &KUBELET) }),
        }
    }
    // The flag replaces the list.
    if kubelet.taints.is_empty() {
        kubelet.taints.push(Flag::of_taints(&registration.get("taints"), &KUBELET));
    }
    kubelet
}

/// `kubeletExtraArgs` is a map in `v1beta1`, and a list of names and values in `v1beta2`.
fn extra_args<'a, 'w>(args: &Field<'a, 'w>) -> Vec<(Option<&'a str>, Field<'a, 'w>)> {
    if args.is_list() {
        args.named_items("name").map(|arg| (arg.text("name"), arg.get("value"))).collect()
    } else {
        args.entries().map(|(name, value)| (Some(name), value)).collect()
    }
}
