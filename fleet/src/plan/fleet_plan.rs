//! Hands each object to the module for its kind.

use std::fmt::Display;

use model::Change;
use model::syntax::placeholder;

use super::builder::{ChangeBuilder, Resize};
use super::declared::{Declared, JsonCache};
use super::input::PlanInput;
use super::kinds::PlannedKind;
use super::outcome::cause::Unforeseeable;
use super::outcome::{Cause, FleetPlan, GroupChange};
use super::planner::Planner;
use super::topology::Topologies;
use super::{karpenter, rancher, standalone};
use crate::Key;

/// Works out what the change does to each group.
pub fn plan(input: PlanInput<'_>) -> FleetPlan {
    let cache = JsonCache::new(input.snapshots);
    let planner = Planner::new(input, &cache);
    let mut topologies = Topologies::new(&planner);
    let mut plan = FleetPlan::default();
    for pair in input.pairs {
        let Some(kind) = pair.latest().and_then(|object| PlannedKind::of(object.key(), planner.api_group)) else {
            continue;
        };
        // These stay out of the cache, which would then hold the whole fleet.
        let json = pair.map_present(|object| object.as_written());
        let objects = pair.zip_with(json.each_ref(), |object, json| Some(Declared::new(object?, json?)));
        let Some(latest) = objects.latest() else { continue };
        if kind != PlannedKind::Cluster && is_planned_with_its_cluster(&planner, latest) {
            continue;
        }
        plan.compared += 1;
        if plan.with_placeholder.is_none() && placeholder::is_in_value(latest.spec().value) {
            plan.with_placeholder = Some(latest.whole());
        }
        match plan_object(&planner, &mut topologies, kind, objects) {
            Ok(changes) => plan.changes.extend(changes),
            Err(why) => plan.changes.extend(unknown(latest, why)),
        }
    }
    plan.changes.extend(karpenter::plan_node_classes(&planner));
    plan
}

/// The changes to an object's groups, or why it cannot be compared.
fn plan_object(
    planner: &Planner<'_>,
    topologies: &mut Topologies<'_>,
    kind: PlannedKind,
    objects: Change<Option<Declared<'_>>>,
) -> Result<Vec<GroupChange>, Unforeseeable> {
    if objects.latest().is_some_and(|object| object.name().is_empty()) {
        return Err(Unforeseeable::Nameless);
    }
    match kind {
        PlannedKind::NodeGroup(kind) => {
            standalone::plan_node_group(planner, kind, objects).map(Vec::from_iter).map_err(unreadable)
        }
        PlannedKind::ControlPlane => Ok(Vec::from_iter(standalone::plan_control_plane(planner, objects))),
        PlannedKind::Machine => Ok(Vec::from_iter(standalone::plan_machine(planner, objects))),
        PlannedKind::Cluster => topologies.plan_cluster(objects).map_err(unreadable),
        PlannedKind::RancherCluster => rancher::plan_cluster(planner, objects).map_err(unreadable),
        PlannedKind::NodePool => karpenter::plan_node_pool(planner, objects).map(Vec::from_iter).map_err(unreadable),
        PlannedKind::Foreign if objects.map_present(|object| object.spec().value).differs() => {
            Err(Unforeseeable::UnknownController)
        }
        PlannedKind::Foreign => Ok(Vec::new()),
    }
}

/// Whether the object was saved from a cluster beside the Cluster whose topology made it.
fn is_planned_with_its_cluster(planner: &Planner<'_>, object: Declared<'_>) -> bool {
    let Some(cluster) = object.cluster_label().filter(|_| object.is_made_by_topology()) else { return false };
    object.object.find(&Key::new(planner.api_group, "Cluster", object.namespace(), cluster)).is_some()
}

fn unreadable(error: impl Display) -> Unforeseeable {
    Unforeseeable::UnreadableObject { error: error.to_string() }
}

fn unknown(object: Declared<'_>, why: Unforeseeable) -> Option<GroupChange> {
    let mut change = ChangeBuilder::default();
    change.add(Cause::Unknown(why), object.whole());
    change.build(|| object.group_name(""), Resize::default())
}
