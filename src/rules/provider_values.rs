//! What a provider's reader could not read, or knows to have no effect.

use super::{Context, Report, rule};
use crate::document::yaml;
use crate::text::Quoted;

rule! {
    /// The provider accepts a label or taint, and it never reaches the Node.
    ///
    /// A Talos worker may not set reserved labels, nor before 1.14 its `nodeTaints`, and then gets none of its
    /// `nodeLabels`. In k0s, `--node-labels` among kubelet's arguments replaces `--labels`. Rancher overwrites
    /// `node-label` and `node-taint` in a machine config. The rule also finds a flag's name with dashes that the
    /// provider adds itself, and a list where Talos needs a map.
    IGNORED = ignored {
        id: "provider-value-ignored",
        default: Warn,
        judges: [Cluster, ClusterClass, ControlPlane, BootstrapConfig]
    }
}

fn ignored(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    for doubt in cx.object.kubelets.iter().flat_map(|kubelet| &kubelet.doubts) {
        let problem = format_args!("{} {}", Quoted(&doubt.value), doubt.problem);
        report.fault(&doubt.path, &[&doubt.value], problem, format_args!("{}", doubt.remedy));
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
