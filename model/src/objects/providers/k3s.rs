//! The K3s provider, and K3s's agent, which RKE2 and Rancher run too.

use super::boot_commands::BootCommands;
use super::node_fields::{NodeFields, Snippet};
use super::provider::{ProvidedKind, Provider, Reading, Role};
use crate::document::Field;
use crate::objects::Object;
use crate::objects::kubelet::{Flag, KUBELET, Kubelet, Validator};
use crate::syntax::version;

const CONFIG: ProvidedKind = ProvidedKind {
    name: "KThreesConfig",
    role: Role::Bootstrap,
    versions: &["v1beta2", "v1beta1"],
    has_template: true,
    fields: &["agentConfig.nodeLabels", "agentConfig.nodeTaints", "agentConfig.kubeletArgs"],
    node_fields: &[AGENT_FIELDS],
    read: config,
};

pub(super) const AGENT_FIELDS: NodeFields = NodeFields {
    version: "",
    labels: Snippet { field: "agentConfig.nodeLabels", yaml: r#"["<key>=<value>"]"# },
    taints: Snippet { field: "agentConfig.nodeTaints", yaml: r#"["<key>=<value>:<effect>"]"# },
};

pub(super) const PROVIDER: Provider = Provider {
    folder: "k3s",
    accounts: &[
        "system:serviceaccount:capi-k3s-bootstrap-system:default",
        "system:serviceaccount:capi-k3s-control-plane-system:default",
    ],
    kinds: &[
        CONFIG,
        ProvidedKind {
            name: "KThreesControlPlane",
            role: Role::ControlPlane,
            fields: &[
                "kthreesConfigSpec.agentConfig.nodeLabels",
                "kthreesConfigSpec.agentConfig.nodeTaints",
                "kthreesConfigSpec.agentConfig.kubeletArgs",
                "machineTemplate.metadata.labels",
            ],
            read: control_plane,
            ..CONFIG
        },
    ],
    ..Provider::NONE
};

const AGENT: Validator = Validator { refuses: "the agent exits on", takes_lists: false, ..KUBELET };

fn control_plane<'a>(spec: &Field<'a, '_>, _: &Reading<'_>, object: &mut Object<'a>) {
    object.add_control_plane_machines(&spec.get("machineTemplate"));
    object.kubelets.push(kubelet(&spec.get("kthreesConfigSpec"), &spec.get("version")));
}

fn config<'a>(spec: &Field<'a, '_>, _: &Reading<'_>, object: &mut Object<'a>) {
    object.kubelets.push(kubelet(spec, &spec.get("version")));
}

fn kubelet<'a>(spec: &Field<'a, '_>, version: &Field<'a, '_>) -> Kubelet<'a> {
    let config = spec.get("agentConfig");
    let commands = BootCommands::read(spec, "preK3sCommands", &["/etc/rancher/k3s/config.yaml"]);
    commands.applied_to(agent(&config, &config.get("kubeletArgs"), version))
}

pub(super) fn agent<'a>(config: &Field<'a, '_>, kubelet_args: &Field<'a, '_>, version: &Field<'a, '_>) -> Kubelet<'a> {
    // Since 1.32 the agent parses each item itself, as one taint. Before, it joined them for kubelet.
    let is_old = version.string().and_then(version::parse).is_some_and(|version| version < (1, 32));
    let taints = Flag::of_strings(&config.get("nodeTaints"), if is_old { &KUBELET } else { &AGENT });
    let mut kubelet = Kubelet::new(Vec::new(), taints);
    kubelet.add_words(kubelet_args.strings_in_list().map(|(path, argument)| (path, as_flag(argument))));
    // The agent also patches its own labels onto the Node, so they win even when an argument replaces its flag.
    kubelet.labels.extend(Flag::of_strings(&config.get("nodeLabels"), &KUBELET));
    kubelet
}

/// An argument is one word, with or without dashes. `+=` and `-=` only say where it goes among the agent's own.
pub(super) fn as_flag(argument: &str) -> String {
    let argument = argument.strip_prefix("--").unwrap_or(argument);
    let (name, value) = argument.split_once('=').unwrap_or((argument, "true"));
    format!("--{}={value}", name.trim_end_matches(['+', '-']))
}
