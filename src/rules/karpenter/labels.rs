//! The labels that Karpenter keeps for itself or for Kubernetes.
//!
//! Its CRD matches the end of a domain with no dot boundary, and so do these rules.

use model::nodes::synced::is_synced;
use model::objects::node_pool::cloud::{CAPACITY_TYPE, CAPACITY_TYPES};
use model::syntax::{kubelet, label, spelling};
use model::text::{Escaped, Quoted};

use crate::rules::labels::advice::{Carrier, is_allowed, way_to_node};
use crate::rules::labels::syncing::KARPENTER_MEMBER;
use crate::rules::{Context, Report, rule};
use crate::settings::Settings;

fn is_before_1_9(settings: &Settings) -> bool {
    settings.karpenter_version.as_ref().is_some_and(|version| version.is_before(1, 9))
}

fn is_always_refused(key: &str) -> bool {
    key == kubelet::HOSTNAME_LABEL || (label::prefix(key).ends_with("karpenter.sh") && key != CAPACITY_TYPE)
}

fn is_refused_before_1_9(key: &str) -> bool {
    let ends_in = |domains: &[&str]| domains.iter().any(|domain| label::prefix(key).ends_with(domain));
    ends_in(&["kubernetes.io", "k8s.io"])
        && !ends_in(&["kops.k8s.io", "node.kubernetes.io", "node-restriction.kubernetes.io"])
        && !kubelet::is_platform_label(key)
}

pub(crate) fn is_refused_by_karpenter(key: &str, settings: &Settings) -> bool {
    is_always_refused(key) || (is_before_1_9(settings) && is_refused_before_1_9(key))
}

/// The label's name in the one synced domain that Karpenter takes before 1.9, if the settings allow that.
fn in_restricted_domain(key: &str, settings: &Settings) -> Option<String> {
    let renamed = format!("node-restriction.kubernetes.io/{}", Escaped(label::name(key), 63));
    is_allowed(&renamed, settings).then_some(renamed)
}

rule! {
    /// A NodePool uses a label that Karpenter refuses.
    ///
    /// Karpenter refuses `kubernetes.io/hostname`, and its own domain except `karpenter.sh/capacity-type`, as a
    /// NodePool's label or requirement. Before 1.9 it also refuses most domains that end in `kubernetes.io` or
    /// `k8s.io`, two of Cluster API's three synced domains among them. Set `karpenterVersion` to the version that you
    /// run.
    RESTRICTED = restricted { id: "karpenter-label-restricted", default: Deny, judges: [NodePool] }
}

fn restricted(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(pool) = &cx.object.node_pool else { return };
    let labels = pool.template.labels.keys().map(|key| (pool.template.labels.path_of(key), key));
    for (path, key) in labels.chain(pool.requirements.iter().map(|it| (it.key_path, it.key))) {
        if is_always_refused(key) {
            report.fault(
                &path,
                &[key],
                format_args!("Karpenter reserves {} and refuses a NodePool that uses it.", Quoted(key)),
                format_args!("Remove it."),
            );
        } else if is_before_1_9(cx.settings) && is_refused_before_1_9(key) {
            let remedy = match in_restricted_domain(key, cx.settings) {
                Some(renamed) => format!("Rename it to {renamed}."),
                None => way_to_node(key, Carrier::NodePool, cx.settings),
            };
            report.fault(
                &path,
                &[key],
                format_args!("Karpenter before 1.9 refuses a NodePool that uses {}.", Quoted(key)),
                format_args!("{remedy}"),
            );
        }
    }
}

rule! {
    /// No NodePool can select on a synced label.
    ///
    /// With `karpenterVersion` below 1.9, no NodePool may select on a label in `node-role.kubernetes.io` or
    /// `node.cluster.x-k8s.io`, although Cluster API puts it on the Node. Only a group that Karpenter's Cluster API
    /// provider scales is judged, which is one labelled `node.cluster.x-k8s.io/karpenter-member`.
    UNSELECTABLE = unselectable {
        id: "karpenter-label-unselectable",
        default: Warn,
        judges: [NodeGroup, PoolEntry],
        turned_on_by: is_before_1_9
    }
}

fn unselectable(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let is_karpenters = cx.object.scalable.as_ref().is_some_and(|it| it.metadata.labels.contains(KARPENTER_MEMBER));
    let Some(labels) = cx.object.machine_labels().filter(|_| is_karpenters) else { return };
    let refused = labels.keys().filter(|key| is_always_refused(key) || is_refused_before_1_9(key));
    for key in refused.filter(|key| *key != KARPENTER_MEMBER && is_synced(key, cx.settings)) {
        let remedy = match in_restricted_domain(key, cx.settings) {
            Some(renamed) => format!("If one needs to, use {renamed}."),
            None => "If one needs to, upgrade Karpenter.".to_owned(),
        };
        report.fault(
            &labels.path_of(key),
            &[key],
            format_args!("before Karpenter 1.9, no NodePool can select on this label."),
            format_args!("{remedy}"),
        );
    }
}

rule! {
    /// A NodePool asks for a capacity type that does not exist.
    ///
    /// Karpenter knows `on-demand`, `spot` and `reserved`, in lower case. Any other value matches no instance, so a
    /// pool that was meant to fall back to on-demand Nodes does not.
    CAPACITY_TYPE_UNKNOWN = capacity_type_unknown {
        id: "karpenter-capacity-type-unknown",
        default: Warn,
        judges: [NodePool]
    }
}

fn capacity_type_unknown(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(pool) = &cx.object.node_pool else { return };
    let labels = &pool.template.labels;
    let requirements = pool.requirements.iter().filter(|requirement| requirement.key == CAPACITY_TYPE);
    let required = requirements.flat_map(|it| it.values.iter().map(|value| (it.values_path, *value)));
    let labelled = labels.get(CAPACITY_TYPE).map(|value| (labels.path_of(CAPACITY_TYPE), value));
    for (path, value) in required.chain(labelled).filter(|(_, value)| !CAPACITY_TYPES.contains(value)) {
        let meant = CAPACITY_TYPES.into_iter().find(|right| spelling::typo(value, right).is_some());
        report.fault(
            &path,
            &[value],
            format_args!("{} is not a capacity type, so it matches no instance.", Quoted(value)),
            format_args!("Write {}.", meant.unwrap_or("on-demand, spot or reserved")),
        );
    }
}
