//! Updates that take limits away.

use model::Change;
use model::objects::limits::Limits;

use crate::rules::{Context, Observation, Report, rule};

rule! {
    /// An update removes limits.
    ///
    /// Once both limits are gone, the autoscaler leaves the group at whatever count it had, which may be 0. A lost
    /// annotation is easy to miss in a large change. A class that drops one limit draws only a warning from this rule,
    /// as its Clusters may have their own.
    LIMITS_REMOVED = limits_removed { id: "limits-removed", default: Warn, judges: [NodeGroup, PoolEntry] }
}

fn limits_removed(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some(scalable), Some(old)) = (&cx.object.scalable, cx.old_scalable()) else { return };
    let is_in_class = cx.object.is_worker_class();
    let Some(range) = old.limits.usable().filter(|_| !scalable.limits.is_either_set()) else {
        if !scalable.is_complete && cx.is_readable {
            one_limit_removed(cx, Change { before: &old.limits, after: &scalable.limits }, is_in_class, report);
        }
        return;
    };
    // What came from the old class may come from the new one too.
    let may_inherit = !scalable.is_complete && old.limits.paths().iter().any(|path| path.is_inherited());
    if cx.is_readable && !may_inherit && !scalable.is_managed_elsewhere() {
        let unless = match (scalable.is_complete, is_in_class) {
            (true, _) => "",
            (false, true) => " unless its Cluster has limits",
            (false, false) => " unless its class has limits",
        };
        report.add(Observation {
            other_paths: &old.limits.paths(),
            ..Observation::new(
                &scalable.annotations().path,
                &[],
                format_args!("the limits of {range} are removed, so the group is no longer autoscaled{unless}."),
                format_args!("If that is not meant, put both back."),
            )
        });
    }
}

/// For a pool entry whose other half is out of sight. Any other group's half a pair is judged by itself.
fn one_limit_removed(cx: &Context<'_, '_>, limits: Change<&Limits<'_>>, is_in_class: bool, report: &mut Report<'_>) {
    let Change { before: old, after: new } = limits;
    let without_min = match cx.settings.limits.floor() {
        Some(1..) => "falls below its floor (limits.minNodes)",
        _ => "may be emptied",
    };
    let without_max = "has a min alone, which can stop all autoscaling";
    for (name, old, new, consequence) in
        [("min", &old.min, &new.min, without_min), ("max", &old.max, &new.max, without_max)]
    {
        let Some(count) = old.count.filter(|count| *count > 0 && !new.is_set && !old.path.is_inherited()) else {
            continue;
        };
        let who = if is_in_class { "each group that inherits it" } else { "unless the class has one, the group" };
        report.add(
            Observation::new(
                &new.path,
                &[old.as_str()],
                format_args!("{name} size {count} is removed, so {who} {consequence}."),
                format_args!("If that is not meant, put it back."),
            )
            .only_a_warning(),
        );
    }
}
