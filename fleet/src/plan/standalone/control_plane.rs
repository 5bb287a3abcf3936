//! A control plane that has machines.

use model::Change;
use model::manifest::{ControlPlaneSpec, TemplateRole, default_replicas};
use model::rollout::control_plane;

use super::owner::WithCluster;
use super::templates;
use crate::plan::builder::ChangeBuilder;
use crate::plan::declared::Declared;
use crate::plan::outcome::{Cause, GroupChange, GroupName, Pace};
use crate::plan::planned_group::PlannedGroup;
use crate::plan::planner::Planner;
use crate::plan::references::HeldReference;
use crate::plan::replicas::{CountField, ReplicaSpec};
use crate::plan::{holds, in_place};

/// `None` if nothing changes, and for a hosted control plane.
pub(in crate::plan) fn plan_control_plane(
    planner: &Planner<'_>,
    control_planes: Change<Option<Declared<'_>>>,
) -> Option<GroupChange> {
    let latest = control_planes.latest().filter(|it| ControlPlaneSpec::of(it.view).has_machines())?;
    let cluster = planner.cluster_of_control_plane(latest);
    let with_cluster = WithCluster::find(planner, control_planes, cluster);
    let mut change = with_cluster.start_change();
    if let Some(control_planes) = control_planes.both() {
        compare(planner, control_planes, &mut change);
    }
    let default = default_replicas(latest.kind());
    let group = PlannedGroup {
        existence: with_cluster.existence(),
        replicas: control_planes.map_present(|it| ReplicaSpec::fixed(CountField::read(it, it.replicas()), default)),
        count_in_dump: planner.live_for(latest.object).and_then(|live| live.running_count(latest.object.key())),
        change,
    };
    group.finish(|| GroupName { is_control_plane: true, ..latest.group_name(cluster) })
}

fn compare(planner: &Planner<'_>, control_planes: Change<Declared<'_>>, change: &mut ChangeBuilder) {
    let new = control_planes.after;
    let specs = control_planes.map(|it| it.spec().value);
    let differences = control_plane::differences(new.kind(), specs);
    for difference in &differences {
        change.add(Cause::of_difference(difference), new.place_in_spec(difference));
    }
    let references =
        control_planes.map(|holder| HeldReference { holder, to: ControlPlaneSpec::of(holder.view).infrastructure() });
    templates::add(planner, TemplateRole::Infrastructure, references, change);

    let mut compared = control_plane::never_in_place(specs);
    compared.extend(differences.iter().map(|difference| difference.field));
    change.extend(in_place::of_object(control_planes, &compared));
    holds::add_pause(Some(control_planes.before), new, change);
    holds::add_gitops_mark(new, change);
    planner.in_place_extension.add_to(new, change);
    change.pace = Some(Pace::of_control_plane(new.kind()));
}
