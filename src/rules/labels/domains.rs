//! The domains that an owner allows to node labels.

use model::document::Path;
use model::nodes::synced::is_synced;
use model::objects::infrastructure::Machines;
use model::objects::kubelet::{Kubelet, ReachesNode};
use model::objects::node_pool::NodePool;
use model::objects::providers::GroupManager;
use model::syntax::known_domain::KnownDomain;
use model::syntax::label;
use model::text::Quoted;

use super::advice::{Carrier, way_to_node};
use crate::rules::{Context, Observation, Report, patches, rule};

rule! {
    /// A node label is in a domain that the settings do not allow.
    ///
    /// Whoever can label a node can attract other people's pods to it. This rule holds node labels to
    /// `nodeLabels.deniedDomains` and `nodeLabels.allowedDomains`: the machine labels that Cluster API copies to the Node,
    /// those of kubelet however its flag is spelled, those of NodePools, and those that a ClusterClass's patches write,
    /// also from a Cluster's variables. A label that stays on the Machine, such as Helm's own, passes. A domain covers its
    /// subdomains, and denied beats allowed. A stored label that gets a new value is a new fault.
    ///
    /// Karpenter turns a NodePool's requirement into a label, so the lists cover those too. The allow-list passes the
    /// well-known keys of Kubernetes, Karpenter and the clouds, which only choose among instance types.
    ///
    /// Text that cannot be read, as in a Talos config, is refused. A key that a script fills in at boot draws a warning.
    DENIED = denied {
        id: "label-domain-denied",
        default: Deny,
        judges: [NodeGroup, PoolEntry, Machine, Cluster, ClusterClass, ControlPlane, BootstrapConfig, InfrastructurePool, NodePool],
        turned_on_by: |settings| settings.node_labels.restricts_domains()
    }
}

struct Label<'l> {
    path: &'l Path<'l>,
    key: &'l str,
    values: &'l [&'l str],
    carrier: Carrier,
    /// Whether `allowedDomains` applies to it, beside `deniedDomains`.
    needs_allowing: bool,
}

fn denied(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    of_machines(cx, report);
    // Rancher gives the Node the labels that it noted in an annotation.
    let is_ranchers = GroupManager::of(cx.object) == Some(GroupManager::Rancher);
    let noted = is_ranchers.then(|| GroupManager::kubelet_of(cx.object)).flatten();
    for kubelet in cx.object.kubelets.iter().chain(&noted).chain(cx.object.patched.iter().flat_map(|it| &it.kubelets)) {
        of_kubelet(cx, kubelet, report);
    }
    patches::not_run(cx, |_| true, "nodeLabels", report);
    if let Some(pool) = &cx.object.node_pool {
        of_node_pool(cx, pool, report);
    }
    for text in cx.object.unreadable.iter().filter(|text| !(cx.is_manifest && text.is_templated)) {
        report.fault(
            &text.path,
            &[],
            format_args!("this text {}, so it may hide a label in a domain that is not allowed.", text.cause),
            format_args!("Make it plain YAML of a usual size."),
        );
    }
}

fn of_machines(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let pool = cx.object.scalable.as_ref().and_then(|group| group.infrastructure.pool);
    let has_machines = pool.is_none_or(|kind| kind.machines != Machines::Never);
    let Some(labels) = cx.object.machine_labels().filter(|_| has_machines) else { return };
    for written in labels.keys() {
        let (key, carrier) = match GroupManager::key_on_node(written) {
            Some(key) => (key, Carrier::Kubelet { has_machine_template: false }),
            None if is_synced(written, cx.settings) => (written, Carrier::Machine),
            None => continue,
        };
        let (path, value) = (labels.path_of(written), labels.get(written));
        judge(cx, &Label { path: &path, key, values: value.as_slice(), carrier, needs_allowing: true }, report);
    }
}

fn of_kubelet(cx: &Context<'_, '_>, kubelet: &Kubelet<'_>, report: &mut Report<'_>) {
    let carrier = Carrier::Kubelet { has_machine_template: kubelet.has_machine_template == Some(true) };
    for flag in &kubelet.labels {
        let is_surely_labels = flag.reaches_node != ReachesNode::Unknown;
        for (key, value) in flag.labels() {
            // What may be the value of another flag is held to the allow-list only if it looks just like a label.
            let needs_allowing = is_surely_labels || (key.contains('/') && label::is_key(key) && !value.is_empty());
            judge(cx, &Label { path: &flag.path, key, values: &[value], carrier, needs_allowing }, report);
            // A patch's keys are judged with the Cluster that fills them in.
            if KnownDomain::of(key).is_none() && !flag.is_from_patch {
                let problem =
                    format_args!("a key is filled in at boot, so it was not held to the lists in nodeLabels.");
                let remedy = format_args!("Write the key's domain out.");
                report.add(Observation::new(&flag.path, &[key], problem, remedy).only_a_warning());
            }
        }
    }
}

fn of_node_pool(cx: &Context<'_, '_>, pool: &NodePool<'_>, report: &mut Report<'_>) {
    let mut judge = |path: &Path<'_>, key, values: &[&str]| {
        let needs_allowing = !pool.requirements.is_well_known(key);
        judge(cx, &Label { path, key, values, carrier: Carrier::NodePool, needs_allowing }, report);
    };
    let labels = &pool.template.labels;
    for key in labels.keys() {
        judge(&labels.path_of(key), key, labels.get(key).as_slice());
    }
    for requirement in pool.requirements.iter().filter(|it| it.becomes_label()) {
        judge(&requirement.key_path, requirement.key, &[&[requirement.operator], &*requirement.values].concat());
    }
}

fn judge(cx: &Context<'_, '_>, label: &Label<'_>, report: &mut Report<'_>) {
    let (lists, key) = (&cx.settings.node_labels, label.key);
    let Some(domain) = KnownDomain::of(key) else { return };
    let cause = match lists.denier_of(domain) {
        Some(denied) => format!("under {denied}, which this cluster denies to node labels"),
        None if label.needs_allowing && !lists.allows(domain) => {
            "in no domain that this cluster allows for node labels".to_owned()
        }
        None => return,
    };
    let remedy = way_to_node(key, label.carrier, cx.settings);
    report.add(Observation {
        // A new value attracts other pods, so it is a new fault.
        details: &[&[key], label.values].concat(),
        ..Observation::new(
            label.path,
            &[domain.or_key(key)],
            format_args!("{} is {cause}.", Quoted(key)),
            format_args!("{remedy}"),
        )
    });
}
