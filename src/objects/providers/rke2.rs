//! The RKE2 provider.

use super::{ProvidedKind, Provider, Role, k3s};
use crate::document::Field;
use crate::objects::Object;
use crate::objects::keys::Keys;

const VERSIONS: &[&str] = &["v1beta2", "v1beta1"];

pub(super) const PROVIDER: Provider = Provider {
    accounts: &[
        "system:serviceaccount:rke2-bootstrap-system:rke2-bootstrap-manager",
        "system:serviceaccount:rke2-control-plane-system:rke2-control-plane-manager",
    ],
    kinds: &[
        ProvidedKind { name: "RKE2Config", role: Role::Bootstrap, versions: VERSIONS, read: config },
        ProvidedKind { name: "RKE2ControlPlane", role: Role::ControlPlane, versions: VERSIONS, read: control_plane },
    ],
};

fn control_plane<'a>(spec: &Field<'a, '_>, keys: &Keys, object: &mut Object<'a>) {
    object.add_control_plane_machines(&spec.get("machineTemplate"));
    config(spec, keys, object);
}

fn config<'a>(spec: &Field<'a, '_>, _: &Keys, object: &mut Object<'a>) {
    let config = spec.get("agentConfig");
    object.kubelets.push(k3s::agent(&config, &config.at(&["kubelet", "extraArgs"])));
}
