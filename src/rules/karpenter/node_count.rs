//! How many Nodes a NodePool has, or may have.

use model::objects::node_pool::NodePool;
use model::objects::replicas::Count;
use model::syntax::quantity::Quantity;
use model::syntax::resource::NODES;

use crate::rules::{Context, Observation, Report, rule};

rule! {
    /// A NodePool can outgrow `limits.maxNodes`.
    ///
    /// A NodePool needs `limits.nodes` at or below the ceiling. A static pool needs no limit, but its `replicas` must be
    /// within the ceiling, also through `kubectl scale`. Karpenter checks `limits.nodes` between batches of pods, so one
    /// batch can go past it. Before 1.11 it supports that limit on static pools only. With such a `karpenterVersion` the
    /// writer is warned that the ceiling was not checked; use `limits.maxResources` there.
    CEILING = ceiling {
        id: "karpenter-limits-ceiling",
        default: Deny,
        judges: [NodePool, Scale],
        turned_on_by: |settings| settings.limits.max_nodes.is_some()
    }
}

fn ceiling(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(ceiling) = cx.settings.limits.ceiling() else { return };
    if let Some(pool) = &cx.object.node_pool {
        of_limit(cx, pool, ceiling, report);
    }
    if let Some(Count { path, value: Some(count), .. }) = cx.object.static_count().filter(|it| it.value > Some(ceiling))
    {
        report.add(
            Observation::new(
                path,
                &[&count.to_string()],
                format_args!("{count} is above this pool's ceiling (limits.maxNodes)."),
                format_args!("Use {ceiling} or fewer."),
            )
            .past_bound(*count, ceiling),
        );
    }
}

fn of_limit(cx: &Context<'_, '_>, pool: &NodePool<'_>, ceiling: i32, report: &mut Report<'_>) {
    let can_be_limited = cx.settings.karpenter_version.as_ref().is_none_or(|version| !version.is_before(1, 11));
    match pool.limit(NODES) {
        Some(limit) => {
            if let Some(amount) = limit.amount.filter(|amount| *amount > Quantity::whole(ceiling.into())) {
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
        None if pool.is_static() || !cx.is_readable => {}
        None if can_be_limited => report.add(
            Observation::new(
                &pool.limits_path.key(NODES),
                &[],
                format_args!("with no limit on nodes, this pool can outgrow its ceiling (limits.maxNodes)."),
                format_args!("Add nodes: {ceiling}, or less."),
            )
            .above_bound(None),
        ),
        None if cx.settings.limits.resource_ceilings().next().is_some() => {}
        None => report.unchecked(
            &pool.limits_path,
            format_args!("before 1.11 Karpenter cannot limit this pool's Nodes, so limits.maxNodes was not checked."),
            format_args!("Bound it with the setting limits.maxResources."),
        ),
    }
}

rule! {
    /// An update shrinks a static NodePool, or changes its mode.
    ///
    /// A NodePool with `spec.replicas` is static. When that count is lowered, Karpenter deletes the surplus Nodes at once,
    /// whatever the budgets say. The CRD refuses an update that adds or removes `replicas`, and a tool that then replaces
    /// the NodePool deletes all its Nodes.
    SHRUNK = shrunk { id: "karpenter-replicas-shrunk", default: Warn, judges: [NodePool, Scale] }
}

fn shrunk(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(old) = cx.old else { return };
    if let Some((pool, old)) = cx.object.node_pool.as_ref().zip(old.node_pool.as_ref())
        && pool.is_static() != old.is_static()
    {
        let (change, undo) = if pool.is_static() { ("adding", "Remove it") } else { ("removing", "Keep it") };
        report.fault(
            &pool.replicas.path,
            &[change],
            format_args!("Karpenter refuses {change} replicas, and replacing the NodePool deletes all its Nodes."),
            format_args!("{undo}, and move the pods to a new NodePool of the other mode."),
        );
    } else if let Some(Count { path, value: Some(to), .. }) = cx.object.static_count()
        && let Some(from) = old.written_count().filter(|from| to < from)
    {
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
