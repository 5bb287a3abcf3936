//! The AWS provider's bootstrap configs for EKS. Its manager's account is listed with the pools.

use super::node_fields::{NodeFields, Snippet};
use super::provider::{ProvidedKind, Provider, Reading, Role};
use crate::document::{Arena, Field, Json, yaml};
use crate::objects::Object;
use crate::objects::kubelet::{Flag, KUBELET, Kubelet, argument_value};
use crate::syntax::{command_line, template};

const CONFIG: ProvidedKind = ProvidedKind {
    name: "EKSConfig",
    role: Role::Bootstrap,
    versions: &["v1beta2"],
    has_template: true,
    fields: &["kubeletExtraArgs"],
    node_fields: &[NodeFields {
        version: "",
        labels: Snippet { field: "kubeletExtraArgs", yaml: r#"{node-labels: "<list>"}"# },
        taints: Snippet { field: "kubeletExtraArgs", yaml: r#"{register-with-taints: "<list>"}"# },
    }],
    read: bootstrap_script,
};

pub(super) const PROVIDER: Provider = Provider {
    folder: "eks",
    kinds: &[
        CONFIG,
        ProvidedKind {
            name: "NodeadmConfig",
            fields: &["kubelet.flags", "kubelet.config.registerWithTaints"],
            node_fields: &[NodeFields {
                labels: Snippet { field: "kubelet.flags", yaml: r#"["--node-labels=<list>"]"# },
                ..NodeFields::of_maps("", "kubelet.config.registerWithTaints")
            }],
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
fn nodeadm<'a>(spec: &Field<'a, '_>, reading: &Reading<'_>, object: &mut Object<'a>) {
    let options = spec.get("kubelet");
    let mut kubelet =
        Kubelet::new(Vec::new(), Flag::of_taints(&options.at(&["config", "registerWithTaints"]), &KUBELET));
    let (mut words, mut is_sound) = (Vec::new(), true);
    for (path, item) in options.get("flags").strings_in_list() {
        let flags = as_nodeadm_reads_it(item, reading);
        if flags.is_none() {
            let problem =
                "is put between double quotes unescaped, so nodeadm cannot read its config and no node joins.";
            kubelet.note_ignored(
                path,
                command_line::flag_name(item).to_owned(),
                problem,
                "Remove its double quotes and backslashes.",
            );
            is_sound = false;
        }
        words.extend(command_line::words(flags.as_deref().unwrap_or(item)).into_iter().map(|word| (path, word)));
    }
    kubelet.add_words(words.into_iter());
    if !is_sound {
        kubelet.lose_all();
    }
    object.kubelets.push(kubelet);
}

/// The provider pastes each item into YAML, between double quotes. `None` if the result is not one string.
fn as_nodeadm_reads_it(item: &str, reading: &Reading<'_>) -> Option<String> {
    // A placeholder's own quotes are gone by then.
    let has_yaml_syntax = template::literal_chars(item).any(|(_, c)| matches!(c, '"' | '\\'));
    if !has_yaml_syntax {
        return Some(item.to_owned());
    }
    match reading.yaml.documents(&format!("- \"{item}\""), &Arena::new()).as_deref() {
        Ok([Json::List([Json::String(text)])]) => Some((*text).to_owned()),
        Err(yaml::Error::TooLarge) => Some(item.to_owned()),
        _ => None,
    }
}
