//! A start-up taint in what the autoscaler predicts.

use model::document::Path;
use model::nodes::start_up_taints::{is_dropped_by_autoscaler, is_start_up_taint, repels_pods};
use model::objects::keys::{GroupKind, capacity};
use model::syntax::taint::Taint;
use model::text::Quoted;

use crate::rules::{Context, Report, rule};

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
