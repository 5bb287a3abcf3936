//! Label keys that Karpenter keeps for itself or for Kubernetes.
//!
//! Its CRD matches the end of a domain with no dot boundary, and so do these rules.

use super::labels::is_synced;
use super::{Context, Report};
use crate::syntax::{kubelet, label};
use crate::text::{Escaped, Quoted};

fn is_before_1_9(cx: &Context<'_, '_>) -> bool {
    cx.settings.karpenter_version.as_ref().is_some_and(|version| version.is_before(1, 9))
}

fn is_always_refused(key: &str) -> bool {
    key == kubelet::HOSTNAME_LABEL
        || (label::prefix(key).ends_with("karpenter.sh") && key != "karpenter.sh/capacity-type")
}

fn is_refused_before_1_9(key: &str) -> bool {
    let ends_in = |domains: &[&str]| domains.iter().any(|domain| label::prefix(key).ends_with(domain));
    ends_in(&["kubernetes.io", "k8s.io"])
        && !ends_in(&["kops.k8s.io", "node.kubernetes.io", "node-restriction.kubernetes.io"])
        && !kubelet::is_platform_label(key)
}

pub(super) fn restricted(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(pool) = &cx.object.node_pool else { return };
    let labels = pool.labels.keys().map(|key| (pool.labels.path_of(key), key));
    for (path, key) in labels.chain(pool.requirement_keys.iter().cloned()) {
        if is_always_refused(key) {
            report.fault(
                &path,
                &[key],
                format_args!("Karpenter reserves {} and refuses a NodePool that uses it.", Quoted(key)),
                format_args!("Remove it, or use a domain of your own."),
            );
        } else if is_before_1_9(cx) && is_refused_before_1_9(key) {
            report.fault(
                &path,
                &[key],
                format_args!("Karpenter before 1.9 refuses a NodePool that uses {}.", Quoted(key)),
                format_args!("Rename it to node-restriction.kubernetes.io/{}.", Escaped(label::name(key), 63)),
            );
        }
    }
}

pub(super) fn unselectable(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    if !is_before_1_9(cx) {
        return;
    }
    for machine in cx.object.machine_labels() {
        let refused = machine.labels.keys().filter(|key| is_always_refused(key) || is_refused_before_1_9(key));
        for key in refused.filter(|key| is_synced(key, &cx.settings.node_labels)) {
            report.fault(
                &machine.labels.path_of(key),
                &[key],
                format_args!("before Karpenter 1.9, no NodePool can select on this label."),
                format_args!("If one needs to, use node-restriction.kubernetes.io/{}.", Escaped(label::name(key), 63)),
            );
        }
    }
}
