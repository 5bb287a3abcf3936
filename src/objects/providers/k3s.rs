//! The K3s provider, and K3s's agent, which RKE2 and Rancher run too.

use super::{ProvidedKind, Provider, Role};
use crate::document::Field;
use crate::objects::Object;
use crate::objects::keys::Keys;
use crate::objects::kubelet::{Flag, KUBELET, Kubelet};

const VERSIONS: &[&str] = &["v1beta2", "v1beta1"];

pub(super) const PROVIDER: Provider = Provider {
    accounts: &[
        "system:serviceaccount:capi-k3s-bootstrap-system:default",
        "system:serviceaccount:capi-k3s-control-plane-system:default",
    ],
    kinds: &[
        ProvidedKind { name: "KThreesConfig", role: Role::Bootstrap, versions: VERSIONS, read: config },
        ProvidedKind { name: "KThreesControlPlane", role: Role::ControlPlane, versions: VERSIONS, read: control_plane },
    ],
};

fn control_plane<'a>(spec: &Field<'a, '_>, keys: &Keys, object: &mut Object<'a>) {
    object.add_control_plane_machines(&spec.get("machineTemplate"));
    config(&spec.get("kthreesConfigSpec"), keys, object);
}

fn config<'a>(spec: &Field<'a, '_>, _: &Keys, object: &mut Object<'a>) {
    let config = spec.get("agentConfig");
    object.kubelets.push(agent(&config, &config.get("kubeletArgs")));
}

pub(super) fn agent<'a>(config: &Field<'a, '_>, kubelet_args: &Field<'a, '_>) -> Kubelet<'a> {
    let [labels, taints] = ["nodeLabels", "nodeTaints"].map(|list| Flag::of_strings(&config.get(list), &KUBELET));
    let mut kubelet = Kubelet { labels, taints: vec![taints] };
    // The agent also patches its own labels onto the Node, so they arrive even when an argument replaces its flag.
    kubelet.add_words(kubelet_args.strings_in_list().map(|(path, argument)| (path, as_flag(argument))));
    kubelet
}

/// An argument is one word, with or without dashes. `+=` and `-=` only say where it goes among the agent's own.
pub(super) fn as_flag(argument: &str) -> String {
    let argument = argument.strip_prefix("--").unwrap_or(argument);
    let (name, value) = argument.split_once('=').unwrap_or((argument, "true"));
    format!("--{}={value}", name.trim_end_matches(['+', '-']))
}
