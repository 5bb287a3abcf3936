//! A NodePool's taints.

use model::nodes::start_up_taints::{is_start_up_taint, repels_pods};
use model::text::Quoted;

use crate::rules::{Context, Report, rule};

rule! {
    /// A NodePool lists a start-up taint among its lasting ones.
    ///
    /// Karpenter launches a Node only for pods that tolerate all of `taints`. A taint that an agent removes, such as
    /// Cilium's `node.cilium.io/agent-not-ready`, belongs in `startupTaints`.
    IN_NODE_POOL = in_node_pool { id: "karpenter-startup-taint", default: Warn, judges: [NodePool] }
}

fn in_node_pool(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let taints = cx.object.node_pool.iter().flat_map(|pool| &pool.taints);
    for listed in taints.filter(|it| repels_pods(&it.taint) && is_start_up_taint(it.taint.key, cx.settings)) {
        report.fault(
            &listed.path,
            &[listed.taint.key],
            format_args!(
                "no ordinary pod tolerates {}, so Karpenter launches no Node for it.",
                Quoted(listed.taint.key)
            ),
            format_args!("Move it to startupTaints."),
        );
    }
}
