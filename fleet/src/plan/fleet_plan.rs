//! Hands each object to the module for its kind.

use std::fmt::Display;

use model::Change;
use model::manifest::gitops::HELM_RELEASE;
use model::syntax::placeholder;

use super::builder::{ChangeBuilder, Resize};
use super::declared::{Declared, JsonCache};
use super::input::PlanInput;
use super::kinds::PlannedKind;
use super::outcome::cause::Unforeseeable;
use super::outcome::{Cause, FleetPlan, GroupChange};
use super::planner::Planner;
use super::topology::Topologies;
use super::unused::Usage;
use super::vanishing::VanishingClusters;
use super::{karpenter, managed_control_planes, only_in_dump, rancher, recreation, renamed_files, standalone};
use crate::{Key, Object, Side};

/// Works out what the change does to each group.
pub fn plan(input: PlanInput<'_>) -> FleetPlan {
    let pairs = &renamed_files::paired_by_content(input.pairs);
    let input = PlanInput { pairs, ..input };
    let cache = JsonCache::new(input);
    let planner = Planner::new(input, &cache);
    let mut run = Run {
        planner: &planner,
        topologies: Topologies::new(&planner),
        usage: Usage::default(),
        vanishing: VanishingClusters::default(),
        plan: FleetPlan::default(),
    };
    for pair in input.pairs {
        let Some(kind) = pair.latest().and_then(|object| PlannedKind::of(object.key(), planner.api_group)) else {
            continue;
        };
        // These stay out of the cache, which would then hold the whole fleet.
        let json = pair.map_present(|object| object.as_written());
        let objects = pair.zip_with(json.each_ref(), |object, json| Some(Declared::new(object?, json?)));
        if kind == PlannedKind::Cluster || !objects.latest().is_some_and(|it| is_planned_with_its_cluster(&planner, it))
        {
            run.add(kind, objects);
        }
    }
    for object in only_in_dump::objects(&planner) {
        let Some(kind) = PlannedKind::of(object.key(), planner.api_group) else { continue };
        let json = object.as_written();
        let stored = Declared::new(object, &json);
        if only_in_dump::is_reached(&planner, kind, stored) {
            run.add(kind, Side::OF_CHANGE.map(|side| Some(Declared { side, ..stored })));
        }
    }
    run.finish()
}

/// The plan so far, with what is left to say once every group has been seen.
struct Run<'a> {
    planner: &'a Planner<'a>,
    topologies: Topologies<'a>,
    usage: Usage,
    vanishing: VanishingClusters,
    plan: FleetPlan,
}

impl Run<'_> {
    fn add(&mut self, kind: PlannedKind, objects: Change<Option<Declared<'_>>>) {
        let Some(latest) = objects.latest() else { return };
        self.plan.compared += 1;
        if self.plan.with_placeholder.is_none()
            && !latest.is_from_dump()
            && placeholder::is_in_value(latest.spec().value)
        {
            self.plan.with_placeholder = Some(latest.whole());
        }
        for object in objects.before.into_iter().chain(objects.after) {
            self.usage.add(self.planner, object);
        }
        let doubt = objects.both().and_then(|both| doubt_of_identity(both.map(|it| it.object)));
        self.plan.changes.extend(doubt.and_then(|why| unknown(latest, why)));
        match self.changes(kind, objects) {
            Ok(changes) => {
                self.plan.changes.extend(changes);
                if kind == PlannedKind::Cluster {
                    self.vanishing.add_if_it_goes(self.planner, objects);
                }
            }
            Err(why) => self.plan.changes.extend(unknown(latest, why)),
        }
    }

    /// As [`plan_object`], unless the GitOps tool makes the object anew.
    fn changes(
        &mut self,
        kind: PlannedKind,
        objects: Change<Option<Declared<'_>>>,
    ) -> Result<Vec<GroupChange>, Unforeseeable> {
        let mut plan = |objects| plan_object(self.planner, &mut self.topologies, kind, objects);
        let as_update = plan(objects)?;
        let refusal = as_update.iter().flat_map(|change| &change.causes).find(|cause| cause.value.is_refusal());
        let Some(why) = objects.both().and_then(|both| recreation::of_object(both, refusal.is_some())) else {
            return Ok(as_update);
        };
        let mut causes = vec![Cause::Existence(why.value).at(why.place)];
        causes.extend(refusal.cloned());
        let before = plan(Change { after: None, ..objects })?;
        let after = plan(Change { before: None, ..objects })?;
        Ok(recreation::changes(Change { before, after }, &causes))
    }

    fn finish(self) -> FleetPlan {
        let Self { planner, usage, vanishing, mut plan, .. } = self;
        plan.changes.extend(karpenter::plan_node_classes(planner));
        plan.changes.extend(managed_control_planes::plan(planner, &usage));
        plan.changes.extend(vanishing.not_shown_by(&plan.changes));
        plan.changes.extend(usage.unused(planner).into_iter().filter_map(|(object, why)| unknown(object, why)));
        plan
    }
}

/// Why two objects of one name may not be one object that lasts.
fn doubt_of_identity(objects: Change<Object<'_>>) -> Option<Unforeseeable> {
    let environments = objects.map(|it| it.known_environment().map(|it| &it.name));
    let releases =
        objects.map(|it| Some(it.text(&["metadata", "annotations", HELM_RELEASE])).filter(|it| !it.is_empty()));
    if environments.both().is_some_and(|it| it.differs()) {
        Some(Unforeseeable::OtherEnvironment)
    } else {
        releases.both().is_some_and(|it| it.differs()).then_some(Unforeseeable::OtherRelease)
    }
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
