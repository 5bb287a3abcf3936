//! A MachineDeployment, a MachineSet or a MachinePool.

use model::Change;
use model::manifest::{NodeGroupSpec, TemplateRole, as_count, text};
use model::objects::keys::GroupKind;
use model::rollout::node_group;
use node_autoscaling_policy::RequestError;

use super::owner::WithCluster;
use super::templates;
use crate::plan::builder::ChangeBuilder;
use crate::plan::declared::Declared;
use crate::plan::outcome::cause::{InPlaceEdit, Unforeseeable};
use crate::plan::outcome::{Cause, GroupChange, Pace};
use crate::plan::planned_group::PlannedGroup;
use crate::plan::planner::Planner;
use crate::plan::references::HeldReference;
use crate::plan::replicas::AdmittedReplicas;
use crate::plan::{holds, in_place};

pub(in crate::plan) fn plan_node_group(
    planner: &Planner<'_>,
    kind: GroupKind,
    groups: Change<Option<Declared<'_>>>,
) -> Result<Option<GroupChange>, RequestError> {
    let Some(latest) = groups.latest() else { return Ok(None) };
    let cluster = text(latest.cluster_name().value);
    let count_in_dump = planner.live_for(latest.object).and_then(|live| live.running_count(latest.object.key()));
    let with_cluster = WithCluster::find(planner, groups, cluster);
    let existence = with_cluster.existence();
    let mut change = with_cluster.start_change();

    if let Some(groups) = groups.both() {
        compare(planner, kind, groups, &mut change);
        if kind == GroupKind::MachineDeployment {
            add_strategy(groups, count_in_dump, &mut change);
            planner.in_place_extension.add_to(groups.after, &mut change);
        } else {
            change.pace = Some(Pace::ByProvider);
        }
        // Reading the counts costs more than all of the above, and most groups are as they were.
        if !change.has_causes() && existence.is_none() && groups.map(|group| group.json).is_equal() {
            return Ok(None);
        }
    } else if let Some(new) = groups.after {
        holds::add_pause(None, new, &mut change);
    }

    let mut admitted = AdmittedReplicas::read(planner, groups, &|_, _| count_in_dump)?;
    let replicas = admitted.take(groups.map_present(Declared::whole));
    Ok(PlannedGroup { existence, replicas, count_in_dump, change }.finish(|| latest.group_name(cluster)))
}

fn compare(planner: &Planner<'_>, kind: GroupKind, groups: Change<Declared<'_>>, change: &mut ChangeBuilder) {
    let specs = groups.map(|group| group.spec().value);
    let differences =
        if kind == GroupKind::MachinePool { node_group::of_pool(specs) } else { node_group::of_deployment(specs) };
    for difference in &differences {
        let cause = match kind {
            GroupKind::MachineSet => Cause::InPlace(InPlaceEdit::OfMachineSet(difference.into())),
            GroupKind::MachineDeployment | GroupKind::MachinePool => Cause::of_difference(difference),
        };
        change.add(cause, groups.after.place_in_spec(difference));
    }
    for role in [TemplateRole::Infrastructure, TemplateRole::Bootstrap] {
        let references =
            groups.map(|holder| HeldReference { holder, to: NodeGroupSpec::of(holder.view).template(role) });
        templates::add(planner, role, references, change);
    }
    if groups.map(|group| group.cluster_name().value).differs() {
        let place = groups.after.place(groups.after.cluster_name().pointer);
        change.add(Cause::Unknown(Unforeseeable::OtherClusterName), place);
    }

    let mut compared = node_group::NEVER_IN_PLACE.to_vec();
    compared.extend(differences.iter().map(|difference| difference.field));
    change.extend(in_place::of_object(groups, &compared));
    holds::add_pause(Some(groups.before), groups.after, change);
    holds::add_gitops_mark(groups.after, change);
}

fn add_strategy(deployments: Change<Declared<'_>>, count_in_dump: Option<i32>, change: &mut ChangeBuilder) {
    let new = deployments.after;
    let strategies = deployments.map(|deployment| NodeGroupSpec::of(deployment.view).strategy());
    holds::add_on_delete(strategies, || new.place(new.spec().pointer_to(strategies.after.written.field)), change);
    change.pace = Some(Pace::of_strategy(strategies.after, as_count(new.replicas().value).or(count_in_dump)));
}
