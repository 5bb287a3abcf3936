//! A control plane that has machines.

use model::Change;
use model::manifest::{ControlPlaneSpec, TemplateRole, as_count, default_replicas, is_kubeadm, text};
use model::rollout::{Difference, Doubt, control_plane, upgrade};

use super::owner::WithCluster;
use super::templates;
use crate::plan::builder::{ChangeBuilder, Held};
use crate::plan::declared::Declared;
use crate::plan::outcome::cause::{Blocker, Trigger, Unforeseeable};
use crate::plan::outcome::{Cause, GroupChange, GroupName, Pace};
use crate::plan::planned_group::PlannedGroup;
use crate::plan::planner::Planner;
use crate::plan::references::HeldReference;
use crate::plan::replicas::{CountField, ReplicaSpec};
use crate::plan::{holds, in_place, restart};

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
    let references =
        control_planes.map(|holder| HeldReference { holder, to: ControlPlaneSpec::of(holder.view).infrastructure() });
    for difference in &differences {
        let place = new.place_in_spec(difference);
        if difference.field == control_plane::infrastructure(specs.after).field {
            change.add(templates::cause_of_move(planner, references.clone(), difference), place);
        } else if reaches_joined_machines(control_planes.before, difference) {
            change.add(Cause::rollout(Trigger::Field(difference.into()), None), place.clone());
            change.add(Cause::Unknown(Unforeseeable::FirstMachineMayStay), place);
        } else {
            change.add(restart::cause_of(difference), place);
        }
    }
    templates::add(planner, TemplateRole::Infrastructure, references, change);
    add_refused_upgrade(planner, control_planes, change);

    let mut compared = control_plane::never_in_place(specs);
    compared.extend(differences.iter().map(|difference| difference.field));
    change.extend(in_place::of_object(control_planes, &compared));
    holds::add_pause(Some(control_planes.before), new, change);
    holds::add_gitops_mark(new, change);
    planner.in_place_extension.add_to(new, change);
    change.pace = Some(Pace::of_control_plane(new.kind()));
}

/// Whether the difference is only in how machines join, and some machine has. All but the first do.
fn reaches_joined_machines(old: Declared<'_>, difference: &Difference) -> bool {
    difference.doubt == Some(Doubt::OneKindOfMachine)
        && difference.first_key() == "joinConfiguration"
        && as_count(old.replicas().value).is_some_and(|replicas| replicas > 1)
}

fn add_refused_upgrade(planner: &Planner<'_>, control_planes: Change<Declared<'_>>, change: &mut ChangeBuilder) {
    let new = control_planes.after;
    let versions = control_planes.map(|it| text(&it.spec().value["version"]));
    if versions.differs() && is_kubeadm(new.kind()) {
        let before = planner.stored_text(new.object, &["spec", "version"]).unwrap_or(versions.before);
        if let Some(refusal) = upgrade::of_control_plane(Change { before, ..versions }) {
            change.stall(Held::Everything, Blocker::UpgradeRefused(refusal), new.place("/spec/version"));
        }
    }
}
