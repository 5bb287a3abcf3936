//! What a provider's reader could not read, or knows to have no effect.

use model::document::yaml;
use model::objects::kubelet::Validator;
use model::objects::providers::GroupManager;
use model::syntax::{placeholder, template};
use model::text::Quoted;

use crate::rules::{Context, Report, rule};

rule! {
    /// The provider accepts a label or taint, and it never reaches the Node.
    ///
    /// - A Talos worker may not set reserved labels, nor its `nodeTaints` before 1.14 or beside `register-with-taints`,
    ///   and then gets none of its `nodeLabels`. A key that kubelet registers keeps kubelet's value.
    /// - In k0s, `--node-labels` among kubelet's arguments replaces `--labels`. Those arguments must start an item, as
    ///   `--kubelet-extra-args=`, and each needs an `=` before its value.
    /// - A double quote in one of nodeadm's flags breaks the YAML that the AWS provider pastes it into.
    /// - Rancher overwrites `node-label` and `node-taint` in a machine config, and `register-with-taints` there
    ///   replaces the pools' taints. It gives a group's noted labels to kubelet, which exits on a reserved one.
    /// - A [placeholder](providers.md#placeholders) that no boot command names may never be filled in. In a cloud's own pool,
    ///   nothing fills one in.
    ///
    /// The rule also finds a flag's name with dashes that the provider adds itself, and a list where Talos needs a map.
    IGNORED = ignored {
        id: "provider-value-ignored",
        default: Warn,
        judges: [NodeGroup, Cluster, ClusterClass, ControlPlane, BootstrapConfig, InfrastructurePool]
    }
}

fn ignored(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    for ignored in cx.object.kubelets.iter().flat_map(|kubelet| &kubelet.ignored_values) {
        let problem = format_args!("{} {}", Quoted(&ignored.value), ignored.problem);
        report.fault(&ignored.path, &[&ignored.value], problem, format_args!("{}", ignored.remedy));
    }
    // A file is rendered before it is applied.
    if !cx.is_manifest {
        unfilled_placeholders(cx, report);
    }
    // Only a warning, as the group's manager would write the label again.
    for flag in
        cx.object.group.and_then(|_| GroupManager::kubelet_of(cx.object)).iter().flat_map(|kubelet| &kubelet.labels)
    {
        let Validator { refuses, consequence, .. } = flag.reader;
        for (key, value) in flag.labels().into_iter().filter(|(key, value)| flag.label_error(key, value).is_some()) {
            report.fault(
                &flag.path,
                &[key, value],
                format_args!("{refuses} the label {}, {consequence}.", Quoted(&flag.value)),
                format_args!("Change it in the pool that this group is made from."),
            );
        }
    }
}

fn unfilled_placeholders(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    for kubelet in &cx.object.kubelets {
        let is_left_as_it_is = |value: &str| match cx.object.own_pool {
            Some(_) => template::is_templated(value),
            // cloud-init fills in `{{ }}` by itself.
            None => kubelet.is_editable_at_boot && !kubelet.has_boot_commands && placeholder::is_in(value),
        };
        for flag in kubelet.flags().filter(|flag| is_left_as_it_is(&flag.value)) {
            report.fault(
                &flag.path,
                &[&flag.value],
                format_args!(
                    "{} holds a placeholder that nothing here fills in, {}.",
                    Quoted(&flag.value),
                    flag.reader.consequence
                ),
                format_args!("Write the value."),
            );
        }
    }
}

rule! {
    /// YAML inside a string could not be read, so it was not checked.
    ///
    /// Talos keeps its config and patches in strings. Its own parser may differ from this one, so text that does not
    /// parse is only warned about. So is text past [the largest input](decisions.md#the-largest-input-and-output).
    UNREADABLE = unreadable { id: "config-unreadable", default: Warn, judges: [ClusterClass, ControlPlane, BootstrapConfig] }
}

fn unreadable(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    for text in cx.object.unreadable.iter().filter(|text| !(cx.is_manifest && text.is_templated)) {
        let remedy = match text.cause {
            yaml::Error::TooLarge => "Check them with talosctl validate.",
            yaml::Error::Malformed(_) => "Mend it, or Talos will make no config from it.",
        };
        let problem = format_args!("this text {}, so its labels and taints were not checked.", text.cause);
        report.fault(&text.path, &[], problem, format_args!("{remedy}"));
    }
}
