//! The numbers that say how many Nodes a group has or may get. Every ceiling is held against the same ones.

use model::document::Path;
use model::objects::limits::{Limits, parse_count};

use crate::rules::Context;
use crate::rules::labels::syncing::KARPENTER_MEMBER;

/// A min or max size.
pub(super) struct LimitSize<'s> {
    pub name: &'static str,
    pub path: Path<'s>,
    pub count: i32,
    /// `None` for a size that a class's patch writes.
    limits: Option<&'s Limits<'s>>,
}

/// A count, or the annotation that gives one.
pub(super) struct CountSize<'s> {
    pub path: Path<'s>,
    pub count: i32,
    /// Whether an autoscaler may be asking for it, within the limits that the group already has.
    pub may_be_autoscalers: bool,
    /// Whether the group behind a Scale, which may have such limits or bounds of its own, could not be read.
    pub is_unconfirmed: bool,
}

impl LimitSize<'_> {
    /// What to write so that the group stays within `most` Nodes.
    pub(super) fn lowered_to(&self, most: i32) -> String {
        let Some(limits) = self.limits else { return format!("Have the class's patch write {most} or less") };
        let is_min_higher = self.name == "max" && limits.min.count > Some(most);
        format!("Write {} or less{}", limits.spelled(most), if is_min_higher { ", for min size too" } else { "" })
    }
}

/// Max, and min where it says more than max does: a stored max that is too high is no way to raise min.
pub(super) fn limits<'s>(cx: &Context<'s, 's>) -> Vec<LimitSize<'s>> {
    let Some(limits) = cx.object.limits() else { return Vec::new() };
    let old_min = cx.old.and_then(|old| old.limits()?.min.count);
    let is_min_on_its_own = |min: &i32| match limits.max.count {
        Some(max) => *min <= max && cx.old.is_some() && old_min.is_none_or(|old| *min > old),
        None => !cx.object.is_complete(),
    };
    let both =
        [("max", &limits.max, limits.max.count), ("min", &limits.min, limits.min.count.filter(is_min_on_its_own))];
    let sizes = both.into_iter().filter_map(|(name, limit, count)| {
        Some(LimitSize { name, path: limit.path, count: count?, limits: Some(limits) })
    });
    let patched = cx.object.patched.iter().flat_map(|patched| &patched.max_sizes);
    sizes.chain(patched.map(|&(path, count)| LimitSize { name: "max", path, count, limits: None })).collect()
}

pub(super) fn count<'s>(cx: &Context<'s, 's>) -> Option<CountSize<'s>> {
    // No fix sets a count above a ceiling, and none is to blame where not even one Node fits.
    let replicas = cx.object.count().filter(|it| it.is_set || cx.object.scale.is_some())?;
    let count = replicas.value?;
    let stored = match cx.object.scale {
        Some(_) => cx.object.or_scaled_group(),
        None => cx.old.filter(|_| is_karpenters(cx) || is_scaled_by_update(cx)),
    };
    Some(CountSize {
        path: replicas.path,
        count,
        may_be_autoscalers: stored.and_then(|it| it.limits()?.usable()).is_some_and(|range| range.contains(count)),
        is_unconfirmed: cx.object.scale.is_some() && cx.has_failed_lookup,
    })
}

/// The count, and the `default-replicas` annotation.
pub(super) fn counts<'s>(cx: &Context<'s, 's>) -> impl Iterator<Item = CountSize<'s>> {
    let annotated = cx.object.scalable.as_ref().and_then(|group| {
        Some(CountSize {
            count: group.default_replicas().and_then(parse_count)?,
            path: group.annotations().path_of(group.kind.default_replicas_key()),
            may_be_autoscalers: false,
            is_unconfirmed: false,
        })
    });
    count(cx).into_iter().chain(annotated)
}

/// Karpenter's Cluster API provider scales its groups by updating them, where cluster-autoscaler uses `/scale`.
pub(crate) fn is_karpenters(cx: &Context<'_, '_>) -> bool {
    cx.old_scalable().is_some_and(|old| old.metadata.labels.contains(KARPENTER_MEMBER))
        && is_karpenters_account(cx.writer)
}

/// A tenant can give a service account any name, so one counts only in a namespace that Karpenter is installed in.
fn is_karpenters_account(writer: &str) -> bool {
    match writer.strip_prefix("system:serviceaccount:").and_then(|account| account.split_once(':')) {
        Some((namespace, name)) => {
            matches!(namespace, "kube-system" | "karpenter" | "karpenter-system") && name.contains("karpenter")
        }
        None => writer.contains("karpenter"),
    }
}

pub(crate) fn is_scaled_by_update(cx: &Context<'_, '_>) -> bool {
    cx.old_scalable().is_some_and(|old| old.is_scaled_by_update)
}
