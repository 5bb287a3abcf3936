//! The K3s provider.

use super::{ProvidedKind, Provider, Role};
use crate::document::Field;
use crate::objects::Object;
use crate::objects::kubelet::{Flag, Kubelet};

const VERSIONS: &[&str] = &["v1beta2", "v1beta1"];

pub(super) const PROVIDER: Provider = Provider {
    kinds: &[
        ProvidedKind { name: "KThreesConfig", role: Role::Bootstrap, versions: VERSIONS, read: config },
        ProvidedKind { name: "KThreesControlPlane", role: Role::ControlPlane, versions: VERSIONS, read: control_plane },
    ],
};

fn control_plane<'a>(spec: &Field<'a, '_>, object: &mut Object<'a>) {
    config(&spec.get("kthreesConfigSpec"), object);
}

fn config<'a>(spec: &Field<'a, '_>, object: &mut Object<'a>) {
    let agent = spec.get("agentConfig");
    let [labels, taints] = ["nodeLabels", "nodeTaints"].map(|list| Flag::of_strings(&agent.get(list)));
    object.kubelets.push(Kubelet { labels, taints });
}
