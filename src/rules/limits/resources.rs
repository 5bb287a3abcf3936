//! The resources that an owner allows one group, under either autoscaler.

use model::document::Path;
use model::nodes::capacity::NodeCapacity;
use model::objects::keys::capacity;
use model::objects::node_pool::NodePool;
use model::objects::replicas::Count;
use model::objects::scalable::Scalable;
use model::syntax::quantity::Quantity;
use model::syntax::resource::CPU;
use model::text::counted;

use super::infrastructure_pool::pool_limits;
use super::sizes::{self, CountSize};
use crate::rules::{Context, Observation, Report, patches, rule};
use crate::settings::Settings;

const SEE_THAT_THEY_FIT: &str = "See that this many of its Nodes fit.";

rule! {
    /// A group can hold more of a resource than `limits.maxResources`.
    ///
    /// A NodePool must have a limit for each resource in the setting, at or below it. A node group or a pool entry
    /// holds its max size, and its count, times what its capacity annotations say of one Node: `cpu`, `memory`,
    /// `ephemeral-disk`, `maxPods`, and `gpu-count` for the resource in `gpu-type` or behind `dra-driver`. A group that
    /// states its `cpu` and no devices has none. The name `nodes` counts the Nodes of any group, of a static NodePool,
    /// and of a cloud's own pool.
    ///
    /// Where the size of a Node is not stated, the writer is warned that the ceiling was not checked. That is so for
    /// every static NodePool, on which Karpenter refuses these limits.
    CEILING = ceiling {
        id: "resources-ceiling",
        default: Deny,
        judges: [NodeGroup, PoolEntry, Scale, InfrastructurePool, NodePool],
        needs: [InfrastructurePool, ScaledGroup],
        turned_on_by: |settings| settings.limits.resource_ceilings().next().is_some()
    }
}

/// One resource of one group.
struct Share<'s> {
    resource: &'s str,
    ceiling: Quantity,
    /// What one Node has.
    each: Quantity,
    /// The annotation that says so.
    source: Option<Path<'s>>,
}

fn ceiling(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let group = cx.object.or_scaled_group().and_then(|it| it.scalable.as_ref());
    let mut unchecked = None;
    for (resource, ceiling) in cx.settings.limits.resource_ceilings() {
        match (&cx.object.node_pool, Share::of(group, resource, ceiling)) {
            (Some(pool), _) if !pool.is_static() && cx.is_readable => of_node_pool(pool, resource, ceiling, report),
            (_, Some(share)) => of_group(cx, &share, report),
            (_, None) => unchecked = unchecked.or(Some(resource)),
        }
    }
    patches::not_run(cx, |patch| patch.writes_sizes, "limits.maxResources", report);
    if let Some(resource) = unchecked.filter(|_| cx.is_readable) {
        not_checked(cx, resource, report);
    }
}

/// The most Nodes that the ceilings allow a group, as far as it says what a Node has.
pub(crate) fn most_nodes(settings: &Settings, group: &Scalable<'_>) -> Option<i32> {
    let shares =
        settings.limits.resource_ceilings().filter_map(|(name, ceiling)| Share::of(Some(group), name, ceiling));
    // Where not even one Node fits, no count would help.
    shares.map(|share| share.most_nodes()).filter(|most| *most > 0).chain(settings.limits.ceiling()).min()
}

fn of_node_pool(pool: &NodePool<'_>, resource: &str, ceiling: Quantity, report: &mut Report<'_>) {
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

fn of_group(cx: &Context<'_, '_>, share: &Share<'_>, report: &mut Report<'_>) {
    let use_fewer = |most| format!("Use {most} or fewer");
    for size in sizes::limits(cx) {
        share.judge(&size.path, size.count, &|most| size.lowered_to(most), &mut |seen| report.add(seen));
    }
    for CountSize { path, count, may_be_autoscalers, is_unconfirmed } in sizes::counts(cx) {
        share.judge(&path, count, &use_fewer, &mut |seen| {
            report.add(seen.stored_if(may_be_autoscalers).unconfirmed_if(is_unconfirmed));
        });
    }
    if let Some(Count { path, value: Some(count), .. }) = cx.object.static_count() {
        share.judge(path, *count, &use_fewer, &mut |seen| report.add(seen));
    }
    let Some((group, source)) = cx.object.scalable.as_ref().zip(share.source) else { return };
    if !group.replicas.is_set && !group.limits.max.is_set && group.default_replicas().is_none() {
        // Cluster API gives it one Node.
        share.judge(&source, 1, &use_fewer, &mut |seen| report.add(seen));
    }
    let is_clouds = group.is_scaled_by_cloud() || cx.object.pool.found().is_some_and(|pool| pool.scales_itself);
    if let Some((_, range)) = pool_limits(cx.object).filter(|_| is_clouds) {
        let lower_max = |most| format!("Lower the infrastructure pool's max size to {most}");
        share.judge(&source, range.max, &lower_max, &mut |seen| report.add(seen));
    }
}

/// A Scale is not told again what the writer of its group was told, and a class may leave it to its Clusters.
fn not_checked(cx: &Context<'_, '_>, resource: &str, report: &mut Report<'_>) {
    let problem =
        format_args!("nothing here says how much {resource} a Node has, so limits.maxResources was not checked.");
    let is_empty = cx.object.written_count() == Some(0) && cx.object.limits().is_none_or(|it| !it.max.is_set);
    if cx.object.scale.is_some() || cx.object.is_worker_class() || is_empty {
        return;
    }
    if let Some(annotations) = cx.object.scalable.as_ref().map(Scalable::annotations) {
        let key = format!("{}/{}", capacity::DOMAIN, capacity::name_for(resource).unwrap_or(CPU));
        let remedy = if annotations.contains(&key) { SEE_THAT_THEY_FIT } else { &format!("Add {key}.") };
        report.unchecked(&annotations.path, problem, format_args!("{remedy}"));
    } else if let Some(path) = cx.object.static_count().map(|it| it.path).or(cx.object.limits().map(|it| it.max.path)) {
        report.unchecked(&path, problem, format_args!("{SEE_THAT_THEY_FIT}"));
    }
}

impl<'s> Share<'s> {
    /// `None` if it is not known how much a Node has.
    fn of(group: Option<&'s Scalable<'_>>, resource: &'s str, ceiling: Quantity) -> Option<Self> {
        let NodeCapacity { amount, source } = NodeCapacity::of(group.map(Scalable::annotations), resource)?;
        Some(Self { resource, ceiling, each: amount, source })
    }

    fn most_nodes(&self) -> i32 {
        self.ceiling.divided_by(self.each)
    }

    /// `shrink` words the way to at most so many Nodes.
    fn judge(&self, path: &Path<'_>, count: i32, shrink: &dyn Fn(i32) -> String, add: &mut dyn FnMut(Observation<'_>)) {
        let Self { resource, ceiling, each, source } = *self;
        let total = each.times(count.into());
        if total <= ceiling {
            return;
        }
        let remedy = match (self.most_nodes(), source) {
            (0, None) => "No Node is allowed here, so remove the group.".to_owned(),
            (0, Some(_)) if ceiling == Quantity::ZERO => format!("Use Nodes that have no {resource}."),
            (0, Some(_)) if count == 1 => format!("Use a Node with at most {ceiling} {resource}."),
            (0, Some(_)) => format!("{}, and use a Node with at most {ceiling} {resource}.", shrink(1)),
            (most, None) => format!("{}.", shrink(most)),
            (most, Some(_)) => format!("{}, or use smaller Nodes.", shrink(most)),
        };
        let sum = if source.is_some() { format!("{} x {each} = ", counted(count, "Node")) } else { String::new() };
        add(Observation {
            bound: resource,
            ..Observation::new(
                path,
                &[resource, &total.to_string()],
                format_args!("{sum}{total} {resource}, above the ceiling of {ceiling} (limits.maxResources)."),
                format_args!("{remedy}"),
            )
            .resting_on(source.as_ref().as_slice())
            .above_bound(Some(total))
        });
    }
}
