//! The domains that an owner allows to node labels.

use super::labels::{is_added_by_cluster_api, is_synced};
use super::{Context, Report, rule};
use crate::document::Path;
use crate::settings::NodeLabels;
use crate::syntax::{kubelet, label, template};
use crate::text::Quoted;

rule! {
    /// A node label is in a domain that the settings do not allow.
    ///
    /// Whoever can label a node can attract other people's pods to it. This rule holds machine, kubelet and NodePool
    /// labels to `nodeLabels.deniedDomains` and `nodeLabels.allowedDomains`. A domain covers its subdomains, and denied
    /// beats allowed. The allow-list passes labels that Cluster API adds, and selector keys that are not synced.
    DENIED = denied {
        id: "label-domain-denied",
        default: Deny,
        judges: [NodeGroup, PoolEntry, Machine, Cluster, ClusterClass, ControlPlane, BootstrapConfig, NodePool],
        needs: [Class],
        turned_on_by: |settings| settings.node_labels.restricts_domains()
    }
}

fn denied(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let settings = &cx.settings.node_labels;
    if let Some(labels) = cx.object.machine_labels() {
        for key in labels.keys() {
            // Cluster API needs these on the Machine, and they never reach a Node.
            let is_plumbing =
                is_added_by_cluster_api(key, cx) || (cx.object.is_selector_key(key) && !is_synced(key, settings));
            judge_domain(&labels.path_of(key), key, is_plumbing, settings, report);
        }
    }
    for flag in cx.object.kubelets.iter().flat_map(|kubelet| &kubelet.labels) {
        for key in kubelet::labels(&flag.value).into_keys().filter(|key| !template::is_templated(key)) {
            judge_domain(&flag.path, key, false, settings, report);
        }
    }
    if let Some(pool) = &cx.object.node_pool {
        for key in pool.labels.keys() {
            judge_domain(&pool.labels.path_of(key), key, false, settings, report);
        }
    }
}

fn judge_domain(path: &Path<'_>, key: &str, skips_allow_list: bool, settings: &NodeLabels, report: &mut Report<'_>) {
    let domain = label::domain(key);
    let is_under = |parent: &str| domain.is_some_and(|domain| label::is_under(domain, parent));
    if let Some(denied) = settings.denied_domains.iter().find(|denied| is_under(&denied.0)) {
        return report.fault(
            path,
            &[key],
            format_args!("{} is under {}, which this cluster denies to node labels.", Quoted(key), denied.0),
            format_args!("Use another domain, or remove the label."),
        );
    }
    let allowed = &settings.allowed_domains;
    let passes = skips_allow_list
        || allowed.is_empty()
        || allowed.iter().any(|allowed| is_under(&allowed.0))
        || (domain.is_none() && settings.allow_unprefixed);
    if !passes {
        const SHOWN: usize = 3;
        let shown: Vec<_> = allowed.iter().take(SHOWN).map(|domain| domain.0.as_str()).collect();
        let rest = if allowed.len() > SHOWN { " or another of nodeLabels.allowedDomains" } else { "" };
        report.fault(
            path,
            &[key],
            format_args!("{} is in no domain that this cluster allows for node labels.", Quoted(key)),
            format_args!("Put it under {}{rest}.", shown.join(", ")),
        );
    }
}
