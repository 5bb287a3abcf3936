//! Groups that an owner wants autoscaled.

use model::objects::keys::GroupKind;
use model::objects::pool_entry::MadeBy;
use model::objects::scalable::Scalable;

use super::resources::most_nodes;
use crate::rules::{Context, Observation, Report, rule};

/// The max size that a remedy offers a new group.
const SOME_ROOM: i32 = 3;

rule! {
    /// A group is not autoscaled, though `limits.required` is set.
    ///
    /// The autoscaler acts only on a group whose max size is above 0, and on no MachineSet that a MachineDeployment
    /// owns. Creating such a MachineSet with limits only draws a warning, as a move or a restore does that. A pool
    /// entry may take its limits from its class, so a class may not drop its max. A MachinePool under
    /// `cluster.x-k8s.io/replicas-managed-by` passes, and so do a pool that the cloud scales, and Rancher's control
    /// plane pools. A cloud's managed pool that was not looked up is only warned about.
    REQUIRED = required {
        id: "limits-required",
        default: Deny,
        judges: [NodeGroup, PoolEntry],
        needs: [InfrastructurePool],
        turned_on_by: |settings| settings.limits.required
    }
}

fn required(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(group) = cx.object.scalable.as_ref().filter(|_| cx.is_readable) else { return };
    let max = &group.limits.max;
    if cx.claims_owner && group.kind == GroupKind::MachineSet && (cx.old.is_some() || max.count > Some(0)) {
        return report.add(Observation {
            // A move or a restore creates real copies under a person's account.
            is_only_a_warning: cx.old.is_none(),
            ..Observation::new(
                &group.annotations().path.parent().field("ownerReferences"),
                &[],
                format_args!("the autoscaler skips an owned MachineSet, so limits.required rests on its owner."),
                format_args!("Remove the owner, unless it made this MachineSet."),
            )
        });
    }
    let is_dropped_from_class =
        cx.object.is_worker_class() && cx.old_scalable().is_some_and(|old| old.limits.max.is_set);
    let is_missing = (!max.is_set || max.count == Some(0)) && (group.is_complete || is_dropped_from_class);
    let is_exempt = group.is_scaled_by_cloud()
        || cx.object.pool.found().is_some_and(|pool| pool.scales_itself)
        || cx.object.entry.is_some_and(|entry| entry.made_by == MadeBy::Provider { is_control_plane: true });
    if is_missing && !is_exempt {
        let is_managed_pool = group.infrastructure.pool.is_some_and(|kind| kind.labels_field.is_some());
        let of_rancher = cx.object.entry.filter(|entry| matches!(entry.made_by, MadeBy::Provider { .. }));
        report.add(
            Observation::new(
                &of_rancher.map_or(group.annotations().path, |entry| entry.path),
                &[],
                format_args!("it must be autoscaled (limits.required)."),
                format_args!("{}", remedy(cx, group, of_rancher.is_some())),
            )
            .unconfirmed_if(is_managed_pool && cx.object.pool.found().is_none()),
        );
    }
}

/// Limits that keep the group's count, and that every bound allows.
fn remedy(cx: &Context<'_, '_>, group: &Scalable<'_>, is_ranchers: bool) -> String {
    let bounds = &cx.settings.limits;
    let highest = most_nodes(cx.settings, group).unwrap_or(i32::MAX);
    let count = group.replicas.value.unwrap_or(1);
    let min = count.min(1).max(bounds.floor().unwrap_or(0));
    let max = count.max(SOME_ROOM).min(highest).max(min);
    if is_ranchers {
        return format!("Add autoscalingMinSize: {min} and autoscalingMaxSize: {max}.");
    }
    // Beside limits, a declared count undoes the autoscaler.
    let verb = if group.replicas.is_set { "Replace replicas with" } else { "Add" };
    format!("{verb} {}: \"{min}\" and {}: \"{max}\".", cx.keys.min, cx.keys.max)
}
