//! How many Nodes a NodePool has, or may have.

use crate::rules::{Context, Observation, Report, rule};
use crate::syntax::quantity::Amount;
use crate::syntax::resource::NODES;

rule! {
    /// A NodePool can outgrow `limits.maxNodes`.
    ///
    /// A NodePool needs `limits.nodes` at or below the ceiling. A static pool needs no limit, but its `replicas` must be
    /// within the ceiling. Karpenter checks `limits.nodes` between batches of pods, so one batch can go past it. Before
    /// 1.11 it supports that limit on static pools only, so with such a `karpenterVersion` none is asked for; use
    /// `limits.maxResources` there. Set this rule to `deny` to make the ceiling firm.
    CEILING = ceiling {
        id: "karpenter-limits-ceiling",
        default: Warn,
        judges: [NodePool],
        turned_on_by: |settings| settings.limits.max_nodes.is_some()
    }
}

fn ceiling(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some(pool), Some(ceiling)) = (&cx.object.node_pool, cx.settings.limits.ceiling()) else { return };
    let can_be_limited = cx.settings.karpenter_version.as_ref().is_none_or(|version| !version.is_before(1, 11));
    match pool.limit(NODES) {
        Some(limit) => {
            if let Some(amount) = limit.amount.filter(|amount| *amount > Amount::whole(ceiling.into())) {
                report.add(
                    Observation::new(
                        &limit.path,
                        &[&amount.to_string()],
                        format_args!("{amount} would let this pool outgrow its ceiling (limits.maxNodes)."),
                        format_args!("Write {ceiling} or less."),
                    )
                    .above_bound(Some(amount)),
                );
            }
        }
        None if can_be_limited && !pool.is_static() && cx.is_readable => report.add(
            Observation::new(
                &pool.limits_path.key(NODES),
                &[],
                format_args!("with no limit on nodes, this pool can outgrow its ceiling (limits.maxNodes)."),
                format_args!("Add nodes: {ceiling}, or less."),
            )
            .above_bound(None),
        ),
        None => {}
    }
    if let Some(count) = pool.replicas.value.filter(|count| *count > ceiling) {
        report.add(
            Observation::new(
                &pool.replicas.path,
                &[&count.to_string()],
                format_args!("{count} is above this pool's ceiling (limits.maxNodes)."),
                format_args!("Use {ceiling} or fewer."),
            )
            .past_bound(count, ceiling),
        );
    }
}

rule! {
    /// An update shrinks a static NodePool, or changes its mode.
    ///
    /// A NodePool with `spec.replicas` is static. When that count is lowered, Karpenter deletes the surplus Nodes at once,
    /// whatever the budgets say. The CRD refuses an update that adds or removes `replicas`, and a tool that then replaces
    /// the NodePool deletes all its Nodes. `kubectl scale` does not pass the policy.
    SHRUNK = shrunk { id: "karpenter-replicas-shrunk", default: Warn, judges: [NodePool] }
}

fn shrunk(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some((pool, old)) = cx.object.node_pool.as_ref().zip(cx.old.and_then(|old| old.node_pool.as_ref())) else {
        return;
    };
    let path = &pool.replicas.path;
    if pool.is_static() != old.is_static() {
        let (change, undo) = if pool.is_static() { ("adding", "Remove it") } else { ("removing", "Keep it") };
        report.fault(
            path,
            &[change],
            format_args!("Karpenter refuses {change} replicas, and replacing the NodePool deletes all its Nodes."),
            format_args!("{undo}, and move the pods to a new NodePool of the other mode."),
        );
    } else if let Some((from, to)) = old.replicas.value.zip(pool.replicas.value).filter(|(from, to)| to < from) {
        report.fault(
            path,
            &[&to.to_string()],
            format_args!(
                "this shrinks the pool from {from} to {to}, and deletes Nodes at once, whatever its budgets say."
            ),
            format_args!("If that is not meant, keep replicas: {from}."),
        );
    }
}
