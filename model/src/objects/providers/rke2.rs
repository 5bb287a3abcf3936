//! The RKE2 provider.

use super::boot_commands::BootCommands;
use super::k3s;
use super::provider::{ProvidedKind, Provider, Reading, Role};
use crate::document::Field;
use crate::objects::Object;

const CONFIG: ProvidedKind = ProvidedKind {
    name: "RKE2Config",
    role: Role::Bootstrap,
    versions: &["v1beta2", "v1beta1"],
    has_template: true,
    fields: &["agentConfig.nodeLabels", "agentConfig.nodeTaints", "agentConfig.kubelet.extraArgs"],
    node_fields: &[k3s::AGENT_FIELDS],
    read: config,
};

pub(super) const PROVIDER: Provider = Provider {
    folder: "rke2",
    accounts: &[
        "system:serviceaccount:rke2-bootstrap-system:rke2-bootstrap-manager",
        "system:serviceaccount:rke2-control-plane-system:rke2-control-plane-manager",
    ],
    kinds: &[
        CONFIG,
        ProvidedKind {
            name: "RKE2ControlPlane",
            role: Role::ControlPlane,
            fields: &[
                "agentConfig.nodeLabels",
                "agentConfig.nodeTaints",
                "agentConfig.kubelet.extraArgs",
                "machineTemplate.metadata.labels",
            ],
            read: control_plane,
            ..CONFIG
        },
    ],
    not_read: &[("kubeletPath", "a program's path")],
    ..Provider::NONE
};

fn control_plane<'a>(spec: &Field<'a, '_>, reading: &Reading<'a>, object: &mut Object<'a>) {
    object.add_control_plane_machines(&spec.get("machineTemplate"));
    config(spec, reading, object);
}

fn config<'a>(spec: &Field<'a, '_>, _: &Reading<'_>, object: &mut Object<'a>) {
    let config = spec.get("agentConfig");
    let kubelet = k3s::agent(&config, &config.at(&["kubelet", "extraArgs"]), &spec.get("version"));
    let commands = BootCommands::read(spec, "preRKE2Commands", &["/etc/rancher/rke2/config.yaml"]);
    object.kubelets.push(commands.applied_to(kubelet));
}
