//! The domains that an owner allows to node labels.

use std::fmt::Arguments;

use super::syncing::{is_added_by_cluster_api, is_synced};
use crate::document::Path;
use crate::objects::kubelet::ReachesNode;
use crate::objects::providers::GroupManager;
use crate::rules::{Context, Observation, Report, rule};
use crate::settings::NodeLabels;
use crate::syntax::known_domain::KnownDomain;
use crate::text::Quoted;

rule! {
    /// A node label is in a domain that the settings do not allow.
    ///
    /// Whoever can label a node can attract other people's pods to it. This rule holds node labels to
    /// `nodeLabels.deniedDomains` and `nodeLabels.allowedDomains`: those of machines, of kubelet however its flag is
    /// spelled, of NodePools, and those that a ClusterClass's patches spell out. A domain covers its subdomains, and
    /// denied beats allowed. A stored label that gets a new value is a new fault.
    ///
    /// Karpenter turns a NodePool's requirement into a label, so the deny-list covers those too. The allow-list passes
    /// requirements, labels that Cluster API adds, and selector keys that are not synced.
    DENIED = denied {
        id: "label-domain-denied",
        default: Deny,
        judges: [NodeGroup, PoolEntry, Machine, Cluster, ClusterClass, ControlPlane, BootstrapConfig, InfrastructurePool, NodePool],
        turned_on_by: |settings| settings.node_labels.restricts_domains()
    }
}

fn denied(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let settings = &cx.settings.node_labels;
    let mut judge = |path: &Path<'_>, key, values: &[&str], lists| {
        judge_domain(&Label { path, key, values }, lists, settings, report);
    };
    if let Some(labels) = cx.object.machine_labels() {
        for key in labels.keys() {
            // Cluster API needs these on the Machine, and they never reach a Node.
            let is_plumbing =
                is_added_by_cluster_api(key, cx) || (cx.object.is_selector_key(key) && !is_synced(key, settings));
            let lists = if is_plumbing { Lists::DeniedOnly } else { Lists::Both };
            judge(&labels.path_of(key), key, labels.get(key).as_slice(), lists);
        }
    }
    for flag in cx.object.kubelets.iter().flat_map(|kubelet| &kubelet.labels) {
        for (key, value) in flag.labels() {
            judge(
                &flag.path,
                key,
                &[value],
                if flag.reaches_node == ReachesNode::Unknown { Lists::DeniedOnly } else { Lists::Both },
            );
        }
    }
    if let Some(pool) = &cx.object.node_pool {
        for key in pool.template.labels.keys() {
            judge(&pool.template.labels.path_of(key), key, pool.template.labels.get(key).as_slice(), Lists::Both);
        }
        // Most requirements choose among labels that the cloud sets, so an allow-list would refuse ordinary pools.
        for requirement in pool.requirements.iter().filter(|it| it.becomes_label()) {
            let values = [&[requirement.operator], &*requirement.values].concat();
            judge(&requirement.key_path, requirement.key, &values, Lists::DeniedOnly);
        }
    }
    if GroupManager::of(cx.object) == Some(GroupManager::Rancher) {
        // Rancher gives the Node the labels that it noted in an annotation.
        for flag in GroupManager::kubelet_of(cx.object).iter().flat_map(|kubelet| &kubelet.labels) {
            let is_judged = |key| cx.object.machine_labels().is_some_and(|labels| labels.contains(key));
            for (key, value) in flag.labels().into_iter().filter(|(key, _)| !is_judged(key)) {
                judge_domain(&Label { path: &flag.path, key, values: &[value] }, Lists::Both, settings, report);
            }
        }
    }
}

struct Label<'l> {
    path: &'l Path<'l>,
    key: &'l str,
    values: &'l [&'l str],
}

#[derive(PartialEq)]
enum Lists {
    Both,
    DeniedOnly,
}

fn judge_domain(label: &Label<'_>, lists: Lists, settings: &NodeLabels, report: &mut Report<'_>) {
    let (key, quoted) = (label.key, Quoted(label.key));
    let Some(domain) = KnownDomain::of(key) else { return };
    let mut fault = |problem: Arguments<'_>, remedy: Arguments<'_>| {
        // A new value attracts other pods, so it is a new fault.
        let (judged, details) = ([domain.or_key(key)], [&[key], label.values].concat());
        report.add(Observation { details: &details, ..Observation::new(label.path, &judged, problem, remedy) });
    };
    if let Some(denied) = settings.denied_domains.iter().find(|denied| domain.is_under(&denied.0)) {
        return fault(
            format_args!("{quoted} is under {}, which this cluster denies to node labels.", denied.0),
            format_args!("Use another domain, or remove the label."),
        );
    }
    let allowed = &settings.allowed_domains;
    let passes = lists == Lists::DeniedOnly
        || allowed.is_empty()
        || allowed.iter().any(|allowed| domain.may_be_under(&allowed.0))
        || (matches!(domain, KnownDomain::None) && settings.allow_unprefixed);
    if !passes {
        const SHOWN: usize = 3;
        let shown: Vec<_> = allowed.iter().take(SHOWN).map(|domain| domain.0.as_str()).collect();
        let rest = if allowed.len() > SHOWN { " or another of nodeLabels.allowedDomains" } else { "" };
        fault(
            format_args!("{quoted} is in no domain that this cluster allows for node labels."),
            format_args!("Put it under {}{rest}.", shown.join(", ")),
        );
    }
}
