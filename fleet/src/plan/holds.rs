//! What can hold up a change to more than one kind of group, and the end of such a hold.

use model::Change;
use model::manifest::RolloutStrategy;
use model::manifest::gitops::{Marked, mark_against_updates};

use super::builder::{ChangeBuilder, Held};
use super::declared::Declared;
use super::outcome::Cause;
use super::outcome::cause::{Blocker, Unforeseeable};
use crate::Place;

/// Adds the object's pause, or the end of one, which lets earlier changes through. `old` is `None` for a new object.
pub(super) fn add_pause(old: Option<Declared<'_>>, new: Declared<'_>, change: &mut ChangeBuilder) {
    if let Some(pause) = new.pause() {
        let held = if pause.stops_only_rollouts { Held::NewMachineSets } else { Held::Everything };
        change.hold(held, Blocker::Paused(new.kind_and_name()), new.place(pause.pointer));
    } else if let Some(ended) = old.and_then(|old| old.pause()) {
        change.add(Cause::Unknown(Unforeseeable::Resumed(new.kind_and_name())), new.place(ended.pointer));
    }
}

/// Adds a mark for which Flux does not apply the object's edits.
pub(super) fn add_gitops_mark(object: Declared<'_>, change: &mut ChangeBuilder) {
    if let Some(Marked { mark, pointer }) = mark_against_updates(object.view) {
        change.hold(Held::Everything, Blocker::NotApplied(mark), object.place(pointer));
    }
}

/// Adds `OnDelete`, or the end of it. `place` is that of the new strategy.
pub(super) fn add_on_delete(
    strategies: Change<RolloutStrategy<'_>>,
    place: impl FnOnce() -> Place,
    change: &mut ChangeBuilder,
) {
    if strategies.after.is_on_delete() {
        change.hold(Held::Rollout, Blocker::OnDelete, place());
    } else if strategies.before.is_on_delete() {
        change.add(Cause::Unknown(Unforeseeable::NoLongerOnDelete), place());
    }
}
