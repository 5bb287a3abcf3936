//! Clusters that are deleted, and none of whose groups is in sight. Their machines go all the same.

use std::collections::HashSet;

use model::Change;

use super::builder::{ChangeBuilder, Resize};
use super::declared::Declared;
use super::outcome::cause::Existence;
use super::outcome::{Cause, Effect, GroupChange, GroupName, ReplicaCounts};
use super::planner::Planner;
use super::{existence, recreation};
use crate::Sourced;

/// The Clusters that go, or may.
#[derive(Default)]
pub(super) struct VanishingClusters(Vec<(GroupName, Sourced<Existence>)>);

impl VanishingClusters {
    pub(super) fn add_if_it_goes(&mut self, planner: &Planner<'_>, clusters: Change<Option<Declared<'_>>>) {
        let Some(old) = clusters.before else { return };
        let why = existence::of_object(planner, clusters).or_else(|| recreation::of_object(clusters.both()?, false));
        if let Some(why) = why.filter(|why| why.value.effect() != Effect::InPlace) {
            let latest = clusters.after.unwrap_or(old);
            self.0.push((latest.group_name(latest.name()), why));
        }
    }

    /// A change for each Cluster of whose going the planned groups say nothing.
    pub(super) fn not_shown_by(self, planned: &[GroupChange]) -> Vec<GroupChange> {
        let mut shown = HashSet::new();
        for GroupChange { group, effects, .. } in planned.iter().filter(|_| !self.0.is_empty()) {
            shown.extend(effects.iter().map(|effect| (&group.namespace, &group.cluster, *effect)));
        }
        let is_shown = |name: &GroupName, effect| shown.contains(&(&name.namespace, &name.cluster, effect));
        let mut changes = Vec::new();
        for (name, Sourced { value: why, place }) in &self.0 {
            if !is_shown(name, Effect::Delete) && !is_shown(name, why.effect()) {
                let before = Some(ReplicaCounts::default());
                let resize = Resize { before, added: Some(0), has_unknown_cause: true, ..Resize::default() };
                let mut change = ChangeBuilder::default();
                change.add(Cause::Existence(why.clone()), place.clone());
                changes.extend(change.build(|| name.clone(), resize));
            }
        }
        changes
    }
}
