//! Which machine labels reach a Node.

use std::cell::LazyCell;
use std::collections::HashSet;

use model::nodes::synced::{OPEN_DOMAIN, SYNCED_DOMAINS, is_in_synced_domain, is_synced};
use model::nodes::template_labels::{TemplateLabels, place_for_labels, template_labels};
use model::objects::infrastructure::PoolKind;
use model::objects::keys::DEFAULT_API_GROUP;
use model::objects::providers::GroupManager;
use model::syntax::{kubelet, label, spelling};
use model::text::Escaped;

use super::advice::{Carrier, is_allowed, way_to_node, working_key};
use crate::rules::{Context, Report, rule};

/// Marks a group, not a Node, for Karpenter's Cluster API provider.
pub(crate) const KARPENTER_MEMBER: &str = "node.cluster.x-k8s.io/karpenter-member";
/// Or by a manager that drives Cluster API, such as Rancher.
fn is_added_by_cluster_api(key: &str, cx: &Context<'_, '_>) -> bool {
    let rest = key.strip_prefix("topology.").unwrap_or(key);
    let is_in = |domain| label::name_under(rest, domain).is_some();
    is_in(DEFAULT_API_GROUP)
        || is_in(&cx.settings.api_group.0)
        || key == "machine-template-hash"
        || (GroupManager::is_own_label(key) && !is_synced(key, cx.settings))
}

rule! {
    /// A label that looks meant for the Node stays on the Machine.
    ///
    /// Cluster API copies a machine label to the Node only if it is in `node-role.kubernetes.io`, at or under
    /// `node-restriction.kubernetes.io` or `node.cluster.x-k8s.io`, or matches
    /// `nodeLabels.additionalSyncMachineLabels`. Pods that select any other stay Pending. This rule finds labels that
    /// look meant for the Node: under `kubernetes.io` or `k8s.io`, or a near miss of a synced domain; with
    /// `nodeLabels.requireSynced`, every label that is not copied. Selector keys, labels that Cluster API adds and
    /// `nodeLabels.machineOnly` pass. So do the labels that [Rancher and HyperShift](providers.md#rancher-openshift-and-hypershift)
    /// add, or take to the Node themselves.
    NOT_SYNCED = not_synced {
        id: "label-not-synced",
        default: Deny,
        judges: [NodeGroup, PoolEntry, Machine, Cluster, ClusterClass, ControlPlane],
        needs: [InfrastructurePool]
    }
}

fn not_synced(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let settings = &cx.settings.node_labels;
    let Some(labels) = cx.object.machine_labels() else { return };
    let keys_of_manager = LazyCell::new(|| {
        let flags = GroupManager::kubelet_of(cx.object).unwrap_or_default().labels;
        flags.iter().flat_map(|flag| flag.labels().into_keys().map(str::to_owned)).collect::<HashSet<_>>()
    });
    for key in labels.keys() {
        if is_added_by_cluster_api(key, cx)
            || cx.object.is_selector_key(key)
            || settings.is_machine_only(key)
            || is_synced(key, cx.settings)
        {
            continue;
        }
        let meant = label::domain(key).and_then(meant_domain);
        if meant.is_none() && !label::is_reserved(key) && !settings.require_synced {
            continue;
        }
        if GroupManager::key_on_node(key).is_some() || keys_of_manager.contains(key) {
            continue;
        }
        let remedy = match template_labels(cx.object) {
            TemplateLabels::ReachNodes => renamed(cx, key, meant),
            TemplateLabels::Unknown => format!("{} That works only for a pool with Machines.", renamed(cx, key, meant)),
            TemplateLabels::StayBehind(kind) => given_to_pool(cx, key, Some(kind)),
        };
        report.fault(
            &labels.path_of(key),
            &[key],
            format_args!("this label never reaches the Node, so no pod can select it."),
            format_args!("{remedy}"),
        );
    }
}

/// `meant` is the synced domain that the key's own is a near miss of.
fn renamed(cx: &Context<'_, '_>, key: &str, meant: Option<&str>) -> String {
    let name = Escaped(label::name(key), 63);
    let (open, near) = (format!("{OPEN_DOMAIN}/{name}"), meant.map(|domain| format!("{domain}/{name}")));
    match near.filter(|near| *near != open && is_allowed(near, cx.settings)) {
        Some(near) if is_allowed(&open, cx.settings) => format!("Rename it to {near} or {open}."),
        Some(near) => format!("Rename it to {near}."),
        None if !is_allowed(&open, cx.settings) => way_to_node(key, Carrier::Machine, cx.settings),
        None if kubelet::may_set_reserved(key) && is_allowed(key, cx.settings) => {
            format!("Rename it to {open}, or set it in kubelet's node-labels.")
        }
        None => format!("Rename it to {open}."),
    }
}

/// For a pool whose Nodes get no label from a machine template.
fn given_to_pool(cx: &Context<'_, '_>, key: &str, kind: Option<&PoolKind>) -> String {
    let place = kind.map_or_else(|| "the labels of the pool's Nodes".to_owned(), place_for_labels);
    match working_key(key, Carrier::Kubelet { has_machine_template: false }, cx.settings) {
        Some(new) => format!("Move it to {place}, as {}.", Escaped(&new, label::MAX_KEY)),
        None => "Remove it.".to_owned(),
    }
}

/// The synced domain that `domain`, or a parent of it, is a near miss of.
fn meant_domain(domain: &str) -> Option<&'static str> {
    // Every synced domain has three or four parts.
    let tails = domain.rmatch_indices('.').skip(2).take(2).map(|(dot, _)| &domain[dot + 1..]);
    let near = |written| SYNCED_DOMAINS.iter().find(|(right, _)| spelling::typo(written, right).is_some());
    tails.chain([domain]).find_map(near).map(|(right, _)| *right)
}

rule! {
    /// A label in a synced domain is where Cluster API does not copy it from.
    ///
    /// Only the labels of the machine template reach a Node, not those of the group itself. And a MachinePool's reach
    /// it only through Machines, which [most providers' pools](providers.md#machinepools) do not have.
    MISPLACED = misplaced {
        id: "label-misplaced",
        default: Warn,
        judges: [NodeGroup, PoolEntry],
        needs: [InfrastructurePool]
    }
}

fn misplaced(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(group) = cx.object.scalable.as_ref().filter(|_| cx.is_readable) else { return };
    let (own, template, reach) = (&group.metadata.labels, cx.object.machine_labels(), template_labels(cx.object));
    let is_for_node = |key: &&str| is_in_synced_domain(key) && *key != KARPENTER_MEMBER;
    for key in own.keys().filter(|key| !template.is_some_and(|it| it.contains(key))).filter(is_for_node) {
        let remedy = match (reach, template) {
            (TemplateLabels::ReachNodes, Some(_)) if !is_allowed(key, cx.settings) => {
                "Remove it, as no Node may have it.".to_owned()
            }
            (TemplateLabels::ReachNodes, Some(_)) => "Move it to spec.template.metadata.labels.".to_owned(),
            (TemplateLabels::StayBehind(kind), _) => given_to_pool(cx, key, Some(kind)),
            _ => given_to_pool(cx, key, None),
        };
        let problem = format_args!("a label of the group itself never reaches a Node.");
        report.fault(&own.path_of(key), &[key], problem, format_args!("{remedy}"));
    }
    let (TemplateLabels::StayBehind(kind), Some(template)) = (reach, template) else { return };
    for key in template.keys().filter(is_for_node) {
        report.fault(
            &template.path_of(key),
            &[key],
            format_args!("this {} has no Machines, so the label never reaches a Node.", kind.name),
            format_args!("{}", given_to_pool(cx, key, Some(kind))),
        );
    }
}
