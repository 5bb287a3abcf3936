//! The AWS provider's bootstrap configs for EKS. Its manager's account is listed with the pools.

use super::{ProvidedKind, Provider, Reading, Role};
use crate::document::Field;
use crate::objects::Object;
use crate::objects::kubelet::{Flag, KUBELET, Kubelet, argument_value};
use crate::syntax::{command_line, template};

const CONFIG: ProvidedKind = ProvidedKind {
    name: "EKSConfig",
    role: Role::Bootstrap,
    versions: &["v1beta2"],
    has_template: true,
    fields: &["kubeletExtraArgs"],
    read: bootstrap_script,
};

pub(super) const PROVIDER: Provider = Provider {
    folder: "eks",
    kinds: &[
        CONFIG,
        ProvidedKind {
            name: "NodeadmConfig",
            fields: &["kubelet.flags", "kubelet.config.registerWithTaints"],
            read: nodeadm,
            ..CONFIG
        },
    ],
    not_read: &[("filesystems[].label", "a file system's label")],
    ..Provider::NONE
};

/// The flags pass through a shell, and then through one systemd variable.
fn bootstrap_script<'a>(spec: &Field<'a, '_>, _: &Reading<'_>, object: &mut Object<'a>) {
    let mut kubelet = Kubelet::default();
    for (name, field) in spec.get("kubeletExtraArgs").entries() {
        let Some(value) = argument_value(name, &field) else { continue };
        kubelet.add_line(&field.path, &template::with_shell_placeholders(&format!("--{name}={value}")));
    }
    object.kubelets.push(kubelet);
}

/// nodeadm joins the flags into one systemd variable, so an item may hold two flags, or half of one.
fn nodeadm<'a>(spec: &Field<'a, '_>, _: &Reading<'_>, object: &mut Object<'a>) {
    let options = spec.get("kubelet");
    let mut kubelet =
        Kubelet::new(Vec::new(), Flag::of_taints(&options.at(&["config", "registerWithTaints"]), &KUBELET));
    kubelet.add_words(
        options
            .get("flags")
            .strings_in_list()
            .flat_map(|(path, flags)| command_line::words(flags).into_iter().map(move |word| (path, word))),
    );
    object.kubelets.push(kubelet);
}
