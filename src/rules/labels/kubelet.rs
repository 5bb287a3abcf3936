//! Labels and taints that make kubelet exit, so that the machine never becomes a Node.

use model::nodes::synced::is_synced;
use model::objects::kubelet::{Flag, ReachesNode, Validator};
use model::syntax::known_domain::KnownDomain;
use model::syntax::kubelet::{LabelError, TaintReader};
use model::syntax::taint::TaintError;
use model::syntax::{label, template};
use model::text::Quoted;

use super::advice::{Carrier, KUBELETS_DOMAIN, is_allowed, way_to_node};
use crate::rules::{Context, Observation, Report, rule};

rule! {
    /// A label keeps the node from joining.
    ///
    /// Kubelet exits on a `node-labels` value that is malformed, or lies under `kubernetes.io` or `k8s.io` and is not
    /// one of the few that it may set. The machine boots and never joins. This covers every [provider](providers.md),
    /// and the message says what that one does. What a [placeholder](providers.md#placeholders) hides is unknown, and
    /// passes. Where the value goes through systemd or a shell, balanced quotes are stripped and other whitespace splits
    /// it: `a=""` works, `a=b, c=d` does not.
    LABEL_REFUSED = label_refused {
        id: "kubelet-label-refused",
        default: Deny,
        judges: [PoolEntry, Cluster, ClusterClass, ControlPlane, BootstrapConfig, InfrastructurePool]
    }
}

fn label_refused(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let flags = cx.object.kubelets.iter().flat_map(|kubelet| kubelet.labels.iter().map(move |flag| (kubelet, flag)));
    for (kubelet, flag) in flags.filter(|(_, flag)| flag.reaches_node != ReachesNode::Unknown) {
        let Validator { refuses, consequence, .. } = flag.reader;
        strays(flag, report);
        for (key, value) in flag.labels() {
            let (quoted, form) = (Quoted(key), label::FORM);
            match flag.label_error(key, value) {
                None => {}
                Some(LabelError::Key) => report.fault(
                    &flag.path,
                    &[key],
                    format_args!("{refuses} the malformed label key {quoted}, {consequence}."),
                    format_args!("Write name or lower-case.domain/name, the name in {form}."),
                ),
                Some(LabelError::Value) => report.fault(
                    &flag.path,
                    &[key, value],
                    format_args!("{refuses} the value {} of {quoted}, {consequence}.", Quoted(value)),
                    format_args!("Use {form}."),
                ),
                Some(LabelError::Reserved) => {
                    let problem = format_args!("{refuses} the reserved key {quoted}, {consequence}.");
                    let remedy = format_args!("{}", for_reserved_key(cx, key, kubelet.has_machine_template));
                    let judged = [KnownDomain::of(key).map_or(key, |domain| domain.or_key(key))];
                    report
                        .add(Observation { details: &[key], ..Observation::new(&flag.path, &judged, problem, remedy) });
                }
            }
        }
    }
}

fn for_reserved_key(cx: &Context<'_, '_>, key: &str, has_machine_template: Option<bool>) -> String {
    let may_move = is_synced(key, cx.settings) && is_allowed(key, cx.settings);
    let words = match has_machine_template {
        Some(true) if may_move => "Move it to the labels of the machine template, which reach the Node.",
        None if may_move => "Move it to the labels of the machine template, unless that is a MachinePool's.",
        // Any other domain would lose what this one is for: that no Node can claim it.
        _ if may_move && label::is_under(label::prefix(key), "node-restriction.kubernetes.io") => {
            "Remove it, and have a controller put it on the Node."
        }
        _ => {
            // The key itself is no choice, even where only its provider refuses it.
            let in_open_domain = format!("{KUBELETS_DOMAIN}/{}", label::name(key));
            let carrier = Carrier::Kubelet { has_machine_template: has_machine_template == Some(true) };
            return way_to_node(&in_open_domain, carrier, cx.settings);
        }
    };
    words.to_owned()
}

rule! {
    /// A taint keeps the node from joining.
    ///
    /// Kubelet exits on a malformed or repeated taint, whether it comes from `register-with-taints` or a provider's
    /// taint list. Unlike labels, taints are not trimmed, and an empty item is an error. Since 1.32, K3s and RKE2 take
    /// exactly one taint in each item of `nodeTaints`.
    TAINT_REFUSED = taint_refused {
        id: "kubelet-taint-refused",
        default: Deny,
        judges: [PoolEntry, Cluster, ClusterClass, ControlPlane, BootstrapConfig, InfrastructurePool]
    }
}

fn taint_refused(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    for list in cx.object.kubelets.iter().flat_map(|kubelet| kubelet.taints.iter().chain([&kubelet.later_taints])) {
        let mut reader = TaintReader::default();
        for flag in list {
            let Validator { refuses, consequence, .. } = flag.reader;
            strays(flag, report);
            for item in flag.taints() {
                if let Some(Err(error)) = reader.read(item) {
                    let (cause, remedy) = match error {
                        _ if flag.reader.takes_lists => (error.cause(), error.remedy()),
                        _ if item.contains(',') => ("is a list", "Write one taint in each item."),
                        TaintError::Key | TaintError::Value => (error.cause(), "Spell its key and value as a label's."),
                        _ => (error.cause(), error.remedy()),
                    };
                    report.fault(
                        &flag.path,
                        &[item],
                        format_args!("the taint {} {cause}; {refuses} it, {consequence}.", Quoted(item)),
                        format_args!("{remedy}"),
                    );
                }
            }
        }
    }
}

fn strays(flag: &Flag<'_>, report: &mut Report<'_>) {
    // A placeholder may turn into a flag, or into nothing.
    for stray in flag.strays.iter().filter(|stray| !template::is_templated(stray)) {
        report.fault(
            &flag.path,
            &[stray],
            format_args!("whitespace cuts {} off the flag, {}.", Quoted(stray), flag.reader.consequence),
            format_args!("Remove the whitespace, and separate items with commas alone."),
        );
    }
}
