//! Which labels reach a Node, and which may.

use super::{Context, Report};
use crate::document::Path;
use crate::objects::keys::DEFAULT_API_GROUP;
use crate::settings::NodeLabels;
use crate::syntax::{kubelet, label, spelling, template};
use crate::text::{Escaped, Quoted};

/// The domains that Cluster API copies from a Machine to its Node, and whether their subdomains count.
const SYNCED_DOMAINS: [(&str, bool); 3] =
    [("node-role.kubernetes.io", false), ("node-restriction.kubernetes.io", true), (OPEN_DOMAIN, true)];
/// The synced domain that has no meaning of its own.
const OPEN_DOMAIN: &str = "node.cluster.x-k8s.io";

pub(super) fn is_synced(key: &str, settings: &NodeLabels) -> bool {
    let prefix = label::prefix(key);
    let covers =
        |(domain, subdomains): &(&str, bool)| prefix == *domain || (*subdomains && label::is_under(prefix, domain));
    SYNCED_DOMAINS.iter().any(covers) || settings.is_additionally_synced(key)
}

fn is_added_by_cluster_api(key: &str, cx: &Context<'_, '_>) -> bool {
    let is_own = |domain| [DEFAULT_API_GROUP, &cx.settings.api_group.0].contains(&domain);
    label::domain(key).map_or(key == "machine-template-hash", |it| is_own(it.strip_prefix("topology.").unwrap_or(it)))
}

pub(super) fn not_synced(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let settings = &cx.settings.node_labels;
    for machine in cx.object.machine_labels() {
        for key in machine.labels.keys() {
            if is_added_by_cluster_api(key, cx)
                || machine.is_selector_key(key)
                || settings.is_machine_only(key)
                || is_synced(key, settings)
            {
                continue;
            }
            let meant = label::domain(key).and_then(meant_domain);
            if meant.is_none() && !label::is_reserved(key) && !settings.require_synced {
                continue;
            }
            let name = Escaped(label::name(key), 63);
            let meant = meant.unwrap_or(OPEN_DOMAIN);
            let remedy = match meant {
                OPEN_DOMAIN if kubelet::may_set_reserved(key) => {
                    format_args!("Rename it to {OPEN_DOMAIN}/{name}, or set it in kubelet's node-labels.")
                }
                OPEN_DOMAIN => format_args!("Rename it to {OPEN_DOMAIN}/{name}."),
                _ => format_args!("Rename it to {meant}/{name} or {OPEN_DOMAIN}/{name}."),
            };
            report.fault(
                &machine.labels.path_of(key),
                &[key],
                format_args!("Cluster API does not copy this label to the Node."),
                remedy,
            );
        }
    }
}

/// The synced domain that `domain`, or a parent of it, is a near miss of.
fn meant_domain(domain: &str) -> Option<&'static str> {
    // Every synced domain has three or four parts.
    let tails = domain.rmatch_indices('.').skip(2).take(2).map(|(dot, _)| &domain[dot + 1..]);
    let near = |written| SYNCED_DOMAINS.iter().find(|(right, _)| spelling::typo(written, right).is_some());
    tails.chain([domain]).find_map(near).map(|(right, _)| *right)
}

pub(super) fn domain_denied(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let settings = &cx.settings.node_labels;
    if settings.allowed_domains.is_empty() && settings.denied_domains.is_empty() {
        return;
    }
    for machine in cx.object.machine_labels() {
        for key in machine.labels.keys() {
            // Cluster API needs these on the Machine, and they never reach a Node.
            let is_plumbing =
                is_added_by_cluster_api(key, cx) || (machine.is_selector_key(key) && !is_synced(key, settings));
            judge_domain(&machine.labels.path_of(key), key, is_plumbing, settings, report);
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
