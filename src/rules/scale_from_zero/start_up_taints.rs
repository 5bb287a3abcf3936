//! Taints that a Node has only while it starts. No pod tolerates them.

use crate::document::Path;
use crate::objects::keys::{GroupKind, capacity};
use crate::rules::{Context, Report, rule};
use crate::settings::Settings;
use crate::syntax::label;
use crate::syntax::taint::Taint;
use crate::text::Quoted;

/// Whether cluster-autoscaler leaves the taint out of its predictions, with no flag given.
pub(crate) fn is_dropped_by_autoscaler(key: &str) -> bool {
    const KEYS: [&str; 4] = [
        "node.cloudprovider.kubernetes.io/uninitialized",
        "node.kubernetes.io/network-unavailable",
        "node.kubernetes.io/not-ready",
        "node.kubernetes.io/unreachable",
    ];
    let family = label::domain(key).and_then(|domain| domain.strip_suffix("-taint.cluster-autoscaler.kubernetes.io"));
    KEYS.contains(&key) || matches!(family, Some("startup" | "status" | "ignore"))
}

pub(crate) fn is_start_up_taint(key: &str, settings: &Settings) -> bool {
    const DOMAINS: [&str; 4] = [
        "startup-taint.cluster-autoscaler.kubernetes.io",
        "status-taint.cluster-autoscaler.kubernetes.io",
        "ignore-taint.cluster-autoscaler.kubernetes.io",
        "readiness.k8s.io",
    ];
    is_dropped_by_autoscaler(key)
        || matches!(key, "node.cluster.x-k8s.io/uninitialized" | "karpenter.sh/unregistered")
        || key.ends_with("/agent-not-ready")
        || DOMAINS.iter().any(|domain| label::is_under(label::prefix(key), domain))
        || settings.scale_from_zero.ignore_taints.iter().any(|ignored| ignored.0 == key)
}

pub(crate) fn repels_pods(taint: &Taint<'_>) -> bool {
    matches!(taint.effect, "NoSchedule" | "NoExecute")
}

rule! {
    /// A start-up taint keeps a group at 0 from ever scaling up.
    ///
    /// Since 1.36 the autoscaler reads the machine template's taints, whatever their `propagation`, and no annotation
    /// can take one away. It then predicts a Node that no pod tolerates. It drops a few such taints by itself, such as
    /// `node.cloudprovider.kubernetes.io/uninitialized`; those pass. If yours runs with `--startup-taint` for the rest,
    /// set this rule to `ignore`.
    BLOCKS_SCALE_UP = blocks_scale_up {
        id: "scale-from-zero-blocked",
        default: Warn,
        judges: [NodeGroup, PoolEntry]
    }
}

fn blocks_scale_up(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(group) = cx.object.scalable.as_ref().filter(|group| group.limits.scale_from_zero()) else { return };
    let mut judge = |path: &Path<'_>, taint: &Taint<'_>, is_lasting: bool, remedy: &str| {
        let is_for_start_up = !is_lasting || is_start_up_taint(taint.key, cx.settings);
        if is_for_start_up && repels_pods(taint) && !is_dropped_by_autoscaler(taint.key) {
            let problem = format_args!(
                "the autoscaler expects {} to stay on new Nodes, so it never scales up from 0.",
                Quoted(taint.key)
            );
            report.fault(path, &[taint.key], problem, format_args!("{remedy}"));
        }
    };
    // Cluster API refuses taints on a MachinePool's template.
    for listed in group.taints.iter().filter(|_| group.kind != GroupKind::MachinePool) {
        judge(
            &listed.path,
            &listed.taint,
            listed.is_lasting,
            "Set it in the bootstrap config, or pass --startup-taint.",
        );
    }
    let annotations = group.annotations();
    for taint in annotations.get(capacity::TAINTS).unwrap_or_default().split(',').filter_map(|it| Taint::parse(it).ok())
    {
        judge(&annotations.path_of(capacity::TAINTS), &taint, true, "Remove it from this list.");
    }
}
