//! A MachineDeployment, a MachineSet or a MachinePool.

use model::Change;
use model::manifest::{NodeGroupSpec, TemplateRole, as_count, text};
use model::objects::keys::GroupKind;
use model::rollout::machine_pool::{VersionIgnored, version_ignored};
use model::rollout::{Difference, Doubt, node_group};
use node_autoscaling_policy::RequestError;

use super::owner::WithCluster;
use super::templates;
use crate::plan::builder::ChangeBuilder;
use crate::plan::declared::Declared;
use crate::plan::outcome::cause::{InPlaceEdit, Unforeseeable};
use crate::plan::outcome::{Cause, GroupChange, Pace};
use crate::plan::planned_group::PlannedGroup;
use crate::plan::planner::Planner;
use crate::plan::references::{HeldReference, ReferredObject};
use crate::plan::replicas::AdmittedReplicas;
use crate::plan::{holds, in_place, restart};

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
    let references =
        |role| groups.map(|holder| HeldReference { holder, to: NodeGroupSpec::of(holder.view).template(role) });
    for difference in &differences {
        let moved = |role| templates::cause_of_move(planner, references(role), difference);
        let cause = match (kind, difference.field) {
            (GroupKind::MachineSet, _) => Cause::InPlace(InPlaceEdit::OfMachineSet(difference.into())),
            (GroupKind::MachinePool, NodeGroupSpec::VERSION) => {
                upgrade_of_pool(planner, references(TemplateRole::Infrastructure), difference)
            }
            (_, NodeGroupSpec::INFRASTRUCTURE) => moved(TemplateRole::Infrastructure),
            (_, NodeGroupSpec::BOOTSTRAP) => moved(TemplateRole::Bootstrap),
            _ => restart::cause_of(difference),
        };
        change.add(cause, groups.after.place_in_spec(difference));
    }
    for role in [TemplateRole::Infrastructure, TemplateRole::Bootstrap] {
        templates::add(planner, role, references(role), change);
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

/// What a MachinePool's new version does to the cloud's pool behind these references.
fn upgrade_of_pool(planner: &Planner<'_>, references: Change<HeldReference<'_>>, version: &Difference) -> Cause {
    let ReferredObject::Kept(pools) = ReferredObject::of(planner, references.as_ref()) else {
        return Cause::of_difference(version);
    };
    match version_ignored(pools.after.kind(), pools.map(|pool| pool.provider_spec().value)) {
        None => Cause::of_difference(version),
        Some(VersionIgnored::Perhaps) => Cause::of_difference(&version.clone().with_doubt(Doubt::PoolProviderDecides)),
        Some(why) => {
            Cause::InPlace(InPlaceEdit::PoolVersion { edit: version.into(), pool: pools.after.kind_and_name(), why })
        }
    }
}

fn add_strategy(deployments: Change<Declared<'_>>, count_in_dump: Option<i32>, change: &mut ChangeBuilder) {
    let new = deployments.after;
    let strategies = deployments.map(|deployment| NodeGroupSpec::of(deployment.view).strategy());
    holds::add_on_delete(strategies, || new.place(new.spec().pointer_to(strategies.after.written.field)), change);
    change.pace = Some(Pace::of_strategy(strategies.after, as_count(new.replicas().value).or(count_in_dump)));
}
