//! The last step for every kind of group: adds what becomes of its count to the other causes.

use model::Change;

use super::builder::ChangeBuilder;
use super::outcome::cause::Existence;
use super::outcome::{Cause, Effect, GroupChange, GroupName};
use super::replicas::{ReplicaSpec, resize};
use crate::Sourced;

/// One group on both sides of the change.
pub(super) struct PlannedGroup {
    /// Set if it comes or goes.
    pub existence: Option<Sourced<Existence>>,
    /// `None` on a side that lacks the group, or where it is being deleted.
    pub replicas: Change<Option<ReplicaSpec>>,
    /// How many machines it has now, if a dump shows that.
    pub count_in_dump: Option<i32>,
    /// Its other causes.
    pub change: ChangeBuilder,
}

impl PlannedGroup {
    /// `None` if nothing changes. Most groups do not, so the name is made only when it is needed.
    pub(super) fn finish(self, name: impl FnOnce() -> GroupName) -> Option<GroupChange> {
        let Self { existence, replicas, count_in_dump, mut change } = self;
        let effect = existence.as_ref().map_or(Effect::Unknown, |existence| existence.value.effect());
        if let Some(Sourced { value, place }) = existence {
            change.add(Cause::Existence(value), place);
        }
        let resize = match replicas.each_ref() {
            Change { before: None, after: None } => return None,
            Change { before: None, after: Some(new) } => resize::of_new(new, effect),
            // A group that is still in the manifests goes with its Cluster.
            Change { before: Some(before), after: Some(after) } if effect != Effect::Delete => {
                resize::of_updated(Change { before, after }, count_in_dump, &mut change)
            }
            Change { before: Some(old), .. } => resize::of_removed(old, count_in_dump, effect),
        };
        change.build(name, resize)
    }
}
