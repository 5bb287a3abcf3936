//! A cloud's control plane has no machines, but it holds settings for all of its cluster's: their keys, their network
//! and their image. The cloud decides what an edit does to them.

use model::rollout::{template, worth_showing};

use super::builder::{ChangeBuilder, Resize};
use super::cloud_control_plane::{TEMPLATE_ENDING, may_reach_nodes};
use super::outcome::cause::Unforeseeable;
use super::outcome::{Cause, GroupChange};
use super::planner::Planner;
use super::unused::Usage;

/// A change for each that is edited in another field. A template counts if a Cluster uses it.
pub(super) fn plan(planner: &Planner<'_>, usage: &Usage) -> Vec<GroupChange> {
    let mut changes = Vec::new();
    for objects in planner.input.pairs.iter().filter_map(|pair| pair.both()) {
        let kind = &objects.after.key().kind;
        let is_used_template = kind.ends_with(TEMPLATE_ENDING) && usage.has(objects.after.id());
        if !kind.ends_with("ManagedControlPlane") && !is_used_template {
            continue;
        }
        let objects = objects.map(|object| planner.cache.read(object));
        let mut differences = template::edits(objects.map(|object| object.view));
        differences.retain(|difference| may_reach_nodes(difference.first_key()));
        let (new, mut change) = (objects.after, ChangeBuilder::default());
        for difference in worth_showing(&differences) {
            let place = new.place(new.provider_spec().pointer_to(&difference.pointer()));
            change.add(Cause::Unknown(Unforeseeable::MayReachNodes(difference.into())), place);
        }
        changes.extend(change.build(|| new.group_name(planner.cluster_of_control_plane(new)), Resize::default()));
    }
    changes
}
