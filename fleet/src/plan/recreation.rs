//! Objects that a GitOps tool deletes and makes again, where it would otherwise update them.

use std::collections::HashMap;

use model::Change;
use model::manifest::gitops::{Marked, Tool, mark_against_updates, mark_that_forces, mark_that_recreates};

use super::declared::Declared;
use super::outcome::cause::Existence;
use super::outcome::{Cause, Effect, GroupChange, MachineCounts};
use crate::Sourced;

/// Why a changed object is made again, if it is. `is_refused` says whether the API server finds the update invalid.
pub(super) fn of_object(objects: Change<Declared<'_>>, is_refused: bool) -> Option<Sourced<Existence>> {
    let new = objects.after;
    let has_changed = || objects.map(|object| object.json).differs();
    if let Some(Marked { mark, pointer }) = mark_that_recreates(new.view) {
        let recreated = Existence::Recreated { object: new.kind_and_name(), mark };
        return has_changed().then(|| recreated.at(new.place(pointer)));
    }
    if !is_refused || !has_changed() {
        return None;
    }
    // Flux also reads the mark from the object that runs.
    let on_old = || mark_that_forces(objects.before.view).filter(|marked| marked.mark.tool == Tool::Flux);
    let (holder, Marked { mark, pointer }) = match mark_that_forces(new.view) {
        Some(marked) => (new, marked),
        None => (objects.before, on_old()?),
    };
    let is_applied = mark.tool != Tool::Flux || mark_against_updates(new.view).is_none();
    is_applied.then(|| Existence::Forced { object: new.kind_and_name(), mark }.at(holder.place(pointer)))
}

/// One change for each group. `alone` has the plans for the old object's removal, and for the new one's coming.
pub(super) fn changes(alone: Change<Vec<GroupChange>>, causes: &[Sourced<Cause>]) -> Vec<GroupChange> {
    let name = |change: &GroupChange| (change.group.is_control_plane, change.group.name.clone());
    let mut coming: HashMap<_, _> = alone.after.iter().map(|new| (name(new), new)).collect();
    let mut changes = Vec::new();
    for old in alone.before {
        let new = coming.remove(&name(&old));
        let is_made = new.is_some_and(|new| !new.effects.contains(&Effect::Stalls));
        let after = new.and_then(|new| new.after);
        changes.push(GroupChange {
            effects: if is_made { vec![Effect::Delete, Effect::Create] } else { vec![Effect::Delete] },
            after,
            machines: MachineCounts {
                added: after.map_or(Some(0), |after| after.count),
                replaced: Some(0),
                deleted: old.before.and_then(|before| before.count),
            },
            causes: causes.to_vec(),
            group: new.map_or(old.group, |new| new.group.clone()),
            ..old
        });
    }
    let only_new: Vec<_> = coming.into_keys().collect();
    changes.extend(alone.after.into_iter().filter(|new| only_new.contains(&name(new))));
    changes
}
