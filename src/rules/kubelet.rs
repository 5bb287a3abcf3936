//! Labels and taints that make kubelet exit, so that the machine never becomes a Node.

use super::labels::is_synced;
use super::{Context, Observation, Report, rule};
use crate::objects::kubelet::{Fate, Flag, Reader};
use crate::syntax::known_domain::KnownDomain;
use crate::syntax::kubelet::{self, LabelError, TaintReader};
use crate::syntax::{label, template};
use crate::text::{Escaped, Quoted};

rule! {
    /// A label keeps the node from joining.
    ///
    /// Kubelet exits on a `node-labels` value that is malformed, or lies under `kubernetes.io` or `k8s.io` and is not
    /// one of the few that it may set. The machine boots and never joins. This covers kubeadm, RKE2 and K3s. A key or
    /// value that holds `{{ … }}` or `${…}` is unknown, and passes. With kubeadm the value goes through systemd first,
    /// which strips balanced quotes and splits at other whitespace: `a=""` works, `a=b, c=d` does not.
    LABEL_REFUSED = label_refused {
        id: "kubelet-label-refused",
        default: Deny,
        judges: [ClusterClass, ControlPlane, BootstrapConfig]
    }
}

fn label_refused(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    for flag in cx.object.kubelets.iter().flat_map(|kubelet| &kubelet.labels).filter(|flag| flag.fate != Fate::Unknown)
    {
        let Reader { refuses, consequence, .. } = flag.reader;
        strays(flag, report);
        for (key, value) in flag.labels() {
            let (quoted, form) = (Quoted(key), label::FORM);
            match kubelet::label_error(key, value) {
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
                    let name = Escaped(label::name(key), 63);
                    let remedy = if is_synced(key, &cx.settings.node_labels) {
                        format_args!(
                            "Move it to the labels of the machine template; Cluster API copies it to the Node."
                        )
                    } else {
                        format_args!("Rename it to node.kubernetes.io/{name}, or use a domain of your own.")
                    };
                    let judged = [KnownDomain::of(key).map_or(key, |domain| domain.or_key(key))];
                    report
                        .add(Observation { details: &[key], ..Observation::new(&flag.path, &judged, problem, remedy) });
                }
            }
        }
    }
}

rule! {
    /// A taint keeps the node from joining.
    ///
    /// Kubelet exits on a malformed or repeated taint, whether it comes from `register-with-taints` or a provider's
    /// taint list. Unlike labels, taints are not trimmed, and an empty item is an error.
    TAINT_REFUSED = taint_refused {
        id: "kubelet-taint-refused",
        default: Deny,
        judges: [ClusterClass, ControlPlane, BootstrapConfig]
    }
}

fn taint_refused(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    for list in cx.object.kubelets.iter().flat_map(|kubelet| &kubelet.taints) {
        let mut reader = TaintReader::default();
        for flag in list {
            let Reader { refuses, consequence, .. } = flag.reader;
            strays(flag, report);
            for item in flag.taints() {
                if let Some(Err(error)) = reader.read(item) {
                    report.fault(
                        &flag.path,
                        &[item],
                        format_args!("the taint {} {}; {refuses} it, {consequence}.", Quoted(item), error.cause()),
                        format_args!("{}", error.remedy()),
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
            format_args!(
                "whitespace cuts {} off the flag and kubelet exits, {}.",
                Quoted(stray),
                flag.reader.consequence
            ),
            format_args!("Remove the whitespace, and separate items with commas alone."),
        );
    }
}
