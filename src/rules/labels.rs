//! Which machine labels reach a Node.

use super::{Context, Report, rule};
use crate::objects::keys::DEFAULT_API_GROUP;
use crate::settings::NodeLabels;
use crate::syntax::{kubelet, label, spelling};
use crate::text::Escaped;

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

pub(super) fn is_added_by_cluster_api(key: &str, cx: &Context<'_, '_>) -> bool {
    let is_own = |domain| [DEFAULT_API_GROUP, &cx.settings.api_group.0].contains(&domain);
    label::domain(key).map_or(key == "machine-template-hash", |it| is_own(it.strip_prefix("topology.").unwrap_or(it)))
}

rule! {
    /// A label that looks meant for the Node stays on the Machine.
    ///
    /// Cluster API copies a machine label to the Node only if it is in `node-role.kubernetes.io`, at or under
    /// `node-restriction.kubernetes.io` or `node.cluster.x-k8s.io`, or matches
    /// `nodeLabels.additionalSyncMachineLabels`. Pods that select any other stay Pending. This rule finds labels that
    /// look meant for the Node: under `kubernetes.io` or `k8s.io`, or a near miss of a synced domain; with
    /// `nodeLabels.requireSynced`, every label that is not copied. Selector keys, labels that Cluster API adds and
    /// `nodeLabels.machineOnly` pass.
    NOT_SYNCED = not_synced {
        id: "label-not-synced",
        default: Deny,
        judges: [NodeGroup, PoolEntry, Machine, Cluster, ClusterClass, ControlPlane],
        needs: [Class]
    }
}

fn not_synced(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let settings = &cx.settings.node_labels;
    let Some(labels) = cx.object.machine_labels() else { return };
    for key in labels.keys() {
        if is_added_by_cluster_api(key, cx)
            || cx.object.is_selector_key(key)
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
            &labels.path_of(key),
            &[key],
            format_args!("Cluster API does not copy this label to the Node."),
            remedy,
        );
    }
}

/// The synced domain that `domain`, or a parent of it, is a near miss of.
fn meant_domain(domain: &str) -> Option<&'static str> {
    // Every synced domain has three or four parts.
    let tails = domain.rmatch_indices('.').skip(2).take(2).map(|(dot, _)| &domain[dot + 1..]);
    let near = |written| SYNCED_DOMAINS.iter().find(|(right, _)| spelling::typo(written, right).is_some());
    tails.chain([domain]).find_map(near).map(|(right, _)| *right)
}
