//! Clusters, node groups and control planes that only the dump has, and that the manifests can reach.
//!
//! Each is planned as an object that stays as it is, while what it refers to changes.

use model::manifest::text;
use model::objects::keys::{DEPLOYMENT_ENTRY_LABEL, POOL_ENTRY_LABEL};

use super::declared::Declared;
use super::kinds::PlannedKind;
use super::needs::needed_by;
use super::planner::Planner;
use crate::{Key, Object};

/// All of the dump's objects that the manifests lack, without those that are being deleted.
pub(super) fn objects<'a>(planner: &'a Planner<'a>) -> impl Iterator<Item = Object<'a>> {
    let live = planner.input.live;
    let is_stored = |object: &Object<'_>| live.stored(object.key()).is_some_and(|stored| stored.id() == object.id());
    live.objects().filter(is_stored).filter(|object| !planner.declares(object.key()))
}

/// Whether it is a group of its own, whose class, template, Cluster or Namespace is among the manifests.
pub(super) fn is_reached(planner: &Planner<'_>, kind: PlannedKind, object: Declared<'_>) -> bool {
    let cluster = match kind {
        PlannedKind::Cluster => "",
        PlannedKind::NodeGroup(_) if !is_part_of_a_group(object) => text(object.cluster_name().value),
        PlannedKind::ControlPlane => planner.cluster_of_control_plane(object),
        _ => return false,
    };
    let cluster = Key::new(planner.api_group, "Cluster", object.namespace(), cluster);
    let names_an_entry =
        [DEPLOYMENT_ENTRY_LABEL, POOL_ENTRY_LABEL].iter().any(|key| !object.labels().value[key].is_null());
    if (object.is_made_by_topology() || names_an_entry)
        && (planner.declares(&cluster) || planner.input.live.stored(&cluster).is_some())
    {
        return false;
    }
    planner.declares(&cluster)
        || !planner.leaving_namespaces(object.namespace()).is_empty()
        || needed_by(object, planner.api_group).iter().any(|key| planner.declares(key))
}

/// Whether it is one of a MachineDeployment's MachineSets.
pub(super) fn is_part_of_a_group(object: Declared<'_>) -> bool {
    object.kind() == "MachineSet" && object.has_controller()
}
