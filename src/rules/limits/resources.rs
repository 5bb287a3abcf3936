//! The resources that an owner allows one group, under either autoscaler.

use crate::document::Path;
use crate::objects::keys::capacity;
use crate::objects::node_pool::NodePool;
use crate::objects::scalable::Scalable;
use crate::rules::{Context, Observation, Report, rule};
use crate::syntax::label;
use crate::syntax::quantity::Amount;
use crate::syntax::resource::NODES;

rule! {
    /// A group can hold more of a resource than `limits.maxResources`.
    ///
    /// A NodePool must have a limit for each resource in the setting, at or below it. A node group or a pool entry holds
    /// its max size times what its capacity annotations say of one Node: `cpu`, `memory`, `ephemeral-disk`, `maxPods`, and
    /// `gpu-count` for the resource in `gpu-type`. It is not judged without a max size, nor for a resource that it does
    /// not state, so keep `limits.maxNodes` too. The name `nodes` counts the Nodes of either.
    ///
    /// Karpenter refuses these limits on a static pool, so such a pool is only warned about, and not at all where its
    /// count has a ceiling.
    CEILING = ceiling {
        id: "resources-ceiling",
        default: Deny,
        judges: [NodeGroup, PoolEntry, NodePool],
        turned_on_by: |settings| settings.limits.resource_ceilings().next().is_some()
    }
}

fn ceiling(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    for (resource, ceiling) in cx.settings.limits.resource_ceilings() {
        if let Some(group) = &cx.object.scalable {
            of_group(group, resource, ceiling, report);
        }
        if let Some(pool) = cx.object.node_pool.as_ref().filter(|pool| !pool.is_static() && cx.is_readable) {
            of_node_pool(pool, resource, ceiling, report);
        }
    }
    if let Some(pool) = cx.object.node_pool.as_ref().filter(|pool| pool.is_static()) {
        of_static_pool(cx, pool, report);
    }
}

fn of_node_pool(pool: &NodePool<'_>, resource: &str, ceiling: Amount, report: &mut Report<'_>) {
    let Some(limit) = pool.limit(resource) else {
        return report.add(
            Observation::new(
                &pool.limits_path.key(resource),
                &[],
                format_args!("with no limit on {resource}, this pool can outgrow its ceiling (limits.maxResources)."),
                format_args!("Add {resource}: \"{ceiling}\", or less."),
            )
            .above_bound(None),
        );
    };
    if let Some(amount) = limit.amount.filter(|amount| *amount > ceiling) {
        report.add(
            Observation::new(
                &limit.path,
                &[&amount.to_string()],
                format_args!("{amount} is above this pool's ceiling for {resource} (limits.maxResources)."),
                format_args!("Write \"{ceiling}\" or less."),
            )
            .above_bound(Some(amount)),
        );
    }
}

fn of_static_pool(cx: &Context<'_, '_>, pool: &NodePool<'_>, report: &mut Report<'_>) {
    let (limits, Some(count)) = (&cx.settings.limits, pool.replicas.value) else { return };
    match limits.resource_ceilings().find(|(resource, _)| *resource == NODES) {
        Some((_, ceiling)) if Amount::whole(count.into()) > ceiling => report.add(
            Observation::new(
                &pool.replicas.path,
                &[&count.to_string()],
                format_args!("{count} is above this pool's ceiling for nodes (limits.maxResources)."),
                format_args!("Use {ceiling} or fewer."),
            )
            .above_bound(Some(Amount::whole(count.into()))),
        ),
        None if count > 0 && limits.ceiling().is_none() => report.add(
            Observation::new(
                &pool.replicas.path,
                &[],
                format_args!("a static pool cannot limit its resources, so limits.maxResources was not checked."),
                format_args!("Bound its count with the setting limits.maxNodes."),
            )
            .only_a_warning(),
        ),
        _ => {}
    }
}

fn of_group(group: &Scalable<'_>, resource: &str, ceiling: Amount, report: &mut Report<'_>) {
    let max = &group.limits.max;
    let Some((count, (each, source))) = max.count.zip(per_node(group, resource)) else { return };
    let total = each.times(count);
    if total <= ceiling {
        return;
    }
    let remedy = match ceiling.divided_by(each) {
        0 => "Use smaller Nodes.".to_owned(),
        most => format!("Write {} or less, or use smaller Nodes.", group.limits.spelled(most)),
    };
    report.add(
        Observation::new(
            &max.path,
            &[resource, &total.to_string()],
            format_args!(
                "{count} Nodes x {each} = {total} {resource}, above the ceiling of {ceiling} (limits.maxResources)."
            ),
            format_args!("{remedy}"),
        )
        .resting_on(&[&source])
        .above_bound(Some(total)),
    );
}

/// How much of a resource one Node has, and where that is written.
fn per_node<'g>(group: &'g Scalable<'_>, resource: &str) -> Option<(Amount, Path<'g>)> {
    let annotations = group.annotations();
    let stated = |name| annotations.iter().find(|(key, _)| label::name_under(key, capacity::DOMAIN) == Some(name));
    let name = match capacity::name_for(resource) {
        Some(name) => name,
        None if resource == NODES => return Some((Amount::whole(1), group.limits.max.path)),
        None => stated("gpu-type").filter(|(_, kind)| *kind == resource).map(|_| "gpu-count")?,
    };
    let (key, text) = stated(name)?;
    Some((Amount::parse(text)?, annotations.path_of(key)))
}
