//! The count of a group that declares none.

use model::objects::pool_entry::MadeBy;
use model::objects::scalable::Scalable;

use super::Admitted;
use crate::rules::Context;
use crate::rules::replicas::default_count::{cluster_api_default, policy_default, policy_default_after};
use crate::rules::replicas::fixes::{DEFAULT, FOLLOW_LIMITS, within_new_limits};

impl Admitted<'_, '_> {
    /// What the policy and Cluster API give a new group. `None` if it is not new, or that is not known.
    pub fn first_count(&self) -> Option<i32> {
        let (cx, group) = (&self.cx, self.cx.object.scalable.as_ref()?);
        let is_running_entry = cx.is_dump && cx.object.entry.is_some();
        let is_new = cx.old.is_none() && !is_running_entry;
        let has_all_it_takes = cx.is_readable && (group.is_complete || group.limits.are_both_set());
        if !is_new || !has_all_it_takes {
            return None;
        }
        let fixed = policy_default(cx, group).filter(|_| cx.applies(DEFAULT.id));
        fixed.map(|(count, _)| count).or(cluster_api_default(&group.limits, None))
    }

    /// What this update does to a running count. `None` if that is not known.
    pub fn count_after(&self, running: i32) -> Option<i32> {
        count_after(&self.cx, self.cx.object.scalable.as_ref()?, running)
    }
}

fn count_after(cx: &Context<'_, '_>, group: &Scalable<'_>, running: i32) -> Option<i32> {
    let old = cx.old?.scalable.as_ref()?;
    // A count that differs from the declared one was set through `/scale`, and an apply cannot take that away.
    let is_removed = old.replicas.is_set && old.replicas.value.is_none_or(|declared| declared == running);
    if cx.object.entry.is_some_and(|entry| entry.made_by != MadeBy::Topology) {
        return (!is_removed).then_some(running);
    }
    let count = if is_removed { default(cx, group, running)? } else { running };
    Some(within_new_limits(cx, group, &old.limits, count).filter(|_| cx.applies(FOLLOW_LIMITS.id)).unwrap_or(count))
}

fn default(cx: &Context<'_, '_>, group: &Scalable<'_>, running: i32) -> Option<i32> {
    let has_limits = group.limits.are_both_set();
    if !cx.is_readable || !(group.is_complete || has_limits) {
        return None;
    }
    // Cluster API fills in 1, and a count that has not changed does not look omitted.
    let is_fixed = cx.applies(DEFAULT.id) && (running != 1 || has_limits);
    let fixed = policy_default_after(cx, group, Some(running)).filter(|_| is_fixed);
    fixed.map(|(count, _)| count).or_else(|| cluster_api_default(&group.limits, Some(running)))
}
