//! The count that a group gets when its manifest gives none.

use model::objects::limits::{Limit, Limits, Range, parse_count};
use model::objects::replicas::Author;
use model::objects::scalable::Scalable;

use crate::rules::Context;
use crate::rules::limits::infrastructure_pool::pool_limits;
use crate::rules::limits::resources::most_nodes;

const AS_MUCH_AS_ALLOWED: &str = "as much of its running count as is allowed";
const POOL_MIN: &str = "its infrastructure pool's min size";

/// Whether the author left the count out, even if Cluster API has filled one in since.
pub(crate) fn is_omitted(cx: &Context<'_, '_>) -> bool {
    let Some(scalable) = &cx.object.scalable else { return false };
    let Some(group) = &cx.object.group else { return !scalable.replicas.is_set };
    let Some(sent) = group.sent_replicas else { return !scalable.replicas.is_set };
    // A count set through `/scale` can be unowned too, so an unchanged one is never taken for a default.
    group.author == Author::Nobody
        && cx.old_count() != Some(sent)
        && (sent == 1 || cluster_api_default(&scalable.limits, cx.old_count()) == Some(sent))
}

/// For a write that has yet to pass Cluster API's webhook. That fills in 1, which will not look omitted if it is unchanged.
pub(crate) fn will_stay_at_one(cx: &Context<'_, '_>, scalable: &Scalable<'_>) -> bool {
    cx.old_count() == Some(1) && !scalable.limits.are_both_set()
}

/// What Cluster API's webhook fills in; `None` where it fails. It does not check that limits make sense.
pub(crate) fn cluster_api_default(limits: &Limits<'_>, old_count: Option<i32>) -> Option<i32> {
    if !limits.are_both_set() {
        return Some(1);
    }
    let integer = |limit: &Limit<'_>| limit.as_str().parse::<i32>().ok();
    let (min, max) = (integer(&limits.min)?, integer(&limits.max)?);
    Some(old_count.filter(|old| *old >= min).map_or(min, |old| old.min(max)))
}

/// No fix sets a higher count.
pub(crate) fn highest_allowed(cx: &Context<'_, '_>, scalable: &Scalable<'_>) -> i32 {
    [
        most_nodes(cx.fix_settings, scalable),
        scalable.limits.max.count,
        pool_limits(cx.object).map(|(_, range)| range.max),
    ]
    .into_iter()
    .flatten()
    .min()
    .unwrap_or(i32::MAX)
}

/// The policy's default, and where it comes from. `None` leaves the count to Cluster API.
pub(crate) fn policy_default(cx: &Context<'_, '_>, scalable: &Scalable<'_>) -> Option<(i32, &'static str)> {
    policy_default_after(cx, scalable, cx.old_count())
}

/// The same for a group that had `old_count` machines.
pub(crate) fn policy_default_after(
    cx: &Context<'_, '_>,
    scalable: &Scalable<'_>,
    old_count: Option<i32>,
) -> Option<(i32, &'static str)> {
    if scalable.is_count_frozen() {
        return None;
    }
    let (limits, highest) = (&scalable.limits, highest_allowed(cx, scalable));
    let range = limits.usable();
    // A running count outranks the annotation, or handing a group over would delete machines.
    if let (Some(range), Some(old)) = (range, old_count) {
        return running_count(scalable, range, old, highest);
    }
    let annotated = scalable.default_replicas().and_then(parse_count);
    let pool_min = pool_limits(cx.object).map_or(0, |(_, range)| range.min);
    let without_limits = |count: Option<i32>, source| match count.filter(|_| !limits.are_both_set()) {
        Some(count) if count < pool_min => (Some(pool_min), POOL_MIN),
        count => (count, source),
    };
    let is_raised = range.is_some_and(|range| range.min < pool_min);
    let defaults = [
        (annotated, "from its default-replicas annotation"),
        (range.map(|range| range.clamp(pool_min)), if is_raised { POOL_MIN } else { "its autoscaler min size" }),
        without_limits(cx.fix_settings.replicas.default.map(|count| count.0), "from replicas.default"),
        without_limits(Some(1), "as for any group without limits"),
    ];
    let mut defaults = defaults.into_iter().filter_map(|(count, source)| Some((count?, source)));
    let (count, source) = defaults.find(|(count, _)| range.is_none_or(|range| range.contains(*count)))?;
    if count <= highest {
        return Some((count, source));
    }
    // No default empties a group, or puts it below its min.
    (highest >= range.map_or(1, |range| range.min.max(1))).then_some((highest, "the most that is allowed"))
}

fn running_count(scalable: &Scalable<'_>, range: Range, old: i32, highest: i32) -> Option<(i32, &'static str)> {
    if range.clamp(old) <= highest {
        return Some((range.clamp(old), "its running count kept within its limits"));
    }
    // Any other default would delete machines. So step in only where an old Cluster API has filled in still fewer.
    let kept = old.min(highest);
    scalable.replicas.value.is_some_and(|sent| sent < kept).then_some((kept, AS_MUCH_AS_ALLOWED))
}
