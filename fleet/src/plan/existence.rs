//! Objects that are on only one side of the change.

use model::Change;
use model::manifest::gitops::{Marked, mark_against_pruning};

use super::declared::Declared;
use super::outcome::Effect;
use super::outcome::cause::Existence;
use super::planner::Planner;
use crate::Sourced;

/// Why an object comes or goes. `None` for one that is on both sides.
pub(super) fn of_object(planner: &Planner<'_>, objects: Change<Option<Declared<'_>>>) -> Option<Sourced<Existence>> {
    match objects {
        Change { before: Some(old), after: None } => Some(of_removed(planner, old)),
        Change { before: None, after: Some(new) } => Some(of_added(planner, new)),
        _ => None,
    }
}

/// What becomes of an object that is only in the base.
pub(super) fn of_removed(planner: &Planner<'_>, old: Declared<'_>) -> Sourced<Existence> {
    let object = old.kind_and_name();
    if planner.may_miss_new_objects() {
        return Existence::MayBeGone(object).at(old.whole());
    }
    match mark_against_pruning(old.view) {
        Some(Marked { mark, pointer }) => Existence::Kept { object, mark }.at(old.place(pointer)),
        None if old.kind() == "NodePool" => Existence::PrunedNodePool(object).at(old.whole()),
        None => Existence::Pruned(object).at(old.whole()),
    }
}

/// Whether an object that is only in the base is certain to leave the cluster.
pub(super) fn is_pruned(planner: &Planner<'_>, old: Declared<'_>) -> bool {
    of_removed(planner, old).value.effect() == Effect::Delete
}

fn of_added(planner: &Planner<'_>, new: Declared<'_>) -> Sourced<Existence> {
    let object = new.kind_and_name();
    let existence = if planner.stored(new.object).is_some() {
        Existence::AlreadyRuns(object)
    } else if planner.input.snapshots.before.gaps.may_hide_objects() {
        Existence::MayBeNew(object)
    } else {
        Existence::NewObject(object)
    };
    existence.at(new.whole())
}
