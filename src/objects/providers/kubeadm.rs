//! Cluster API's own kubeadm provider.

use super::{ProvidedKind, Provider, Role};
use crate::document::Field;
use crate::objects::Object;
use crate::objects::kubelet::{Flag, Kubelet};
use crate::syntax::systemd;

const VERSIONS: &[&str] = &["v1beta2", "v1beta1"];

pub(super) const PROVIDER: Provider = Provider {
    kinds: &[
        ProvidedKind { name: "KubeadmConfig", role: Role::Bootstrap, versions: VERSIONS, read: config },
        ProvidedKind { name: "KubeadmControlPlane", role: Role::ControlPlane, versions: VERSIONS, read: control_plane },
    ],
};

fn control_plane<'a>(spec: &Field<'a, '_>, object: &mut Object<'a>) {
    object.add_control_plane_machines(&spec.get("machineTemplate"));
    config(&spec.get("kubeadmConfigSpec"), object);
}

fn config<'a>(spec: &Field<'a, '_>, object: &mut Object<'a>) {
    let phases = ["initConfiguration", "joinConfiguration"];
    object.kubelets.extend(phases.map(|phase| kubelet(&spec.at(&[phase, "nodeRegistration"]))));
}

fn kubelet<'a>(registration: &Field<'a, '_>) -> Kubelet<'a> {
    let args = registration.get("kubeletExtraArgs");
    let mut taints = extra_args(&args, "register-with-taints");
    // The flag replaces the list.
    if taints.is_empty() {
        taints = Flag::of_taints(&registration.get("taints"));
    }
    Kubelet { labels: extra_args(&args, "node-labels"), taints }
}

/// `kubeletExtraArgs` is a map in `v1beta1`, and a list of names and values in `v1beta2`.
fn extra_args<'a>(args: &Field<'a, '_>, name: &'static str) -> Vec<Flag<'a>> {
    let values = if args.is_list() {
        let named = args.named_items("name").filter(|arg| arg.get("name").string() == Some(name));
        named.map(|arg| arg.get("value")).collect()
    } else {
        vec![args.entry(name)]
    };
    let through_systemd = |field: Field<'a, '_>| {
        let systemd::Argument { value, strays } = systemd::read(field.string()?);
        Some(Flag { path: field.path, value, strays })
    };
    values.into_iter().filter_map(through_systemd).collect()
}
