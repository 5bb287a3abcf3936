//! What a change does to a group's count and limits.

use model::Change;

use super::spec::{CountField, ReplicaSpec, exact_count, exactly};
use crate::plan::builder::{ChangeBuilder, Resize};
use crate::plan::outcome::cause::{CountReason, Direction, InPlaceEdit, LimitEdit};
use crate::plan::outcome::{Cause, Effect};
use crate::{CountRange, Place, Side, Sourced};

/// For a group that is only in the new manifests. `effect` is that of its coming, which may be in doubt.
pub(in crate::plan) fn of_new(new: &ReplicaSpec, effect: Effect) -> Resize {
    Resize {
        before: None,
        after: Some(new.with_count(new.initial)),
        added: new.initial.filter(|_| effect == Effect::Create),
        deleted: Some(0),
        has_unknown_cause: false,
    }
}

/// For a group that left the manifests. `effect` is that of its going: it may stay after all.
pub(in crate::plan) fn of_removed(old: &ReplicaSpec, in_dump: Option<i32>, effect: Effect) -> Resize {
    let count = exact_count(old.running(in_dump));
    let before = Some(old.with_count(count));
    let gone = Resize { before, after: None, added: Some(0), deleted: count, has_unknown_cause: false };
    match effect {
        Effect::Delete => gone,
        Effect::Unknown => Resize { deleted: None, has_unknown_cause: true, ..gone },
        _ => Resize { after: before, deleted: Some(0), ..gone },
    }
}

/// For a group that is on both sides. It adds its causes to the others, which must be there by now.
pub(in crate::plan) fn of_updated(
    specs: Change<&ReplicaSpec>,
    in_dump: Option<i32>,
    change: &mut ChangeBuilder,
) -> Resize {
    let running = specs.before.running(in_dump);
    let update = CountUpdate { specs, running, coming: count_after(specs, running, change.has_causes()) };
    change.extend(update.cause());
    change.extend(update.limit_causes());

    let before = exact_count(running);
    let after = update.coming.and_then(exact_count);
    let distance = before.zip(after).map(|(before, after)| (after - before).abs());
    Resize {
        before: Some(specs.before.with_count(before)),
        after: Some(specs.after.with_count(after)),
        added: if update.may_grow() { distance } else { Some(0) },
        deleted: if update.may_shrink() { distance } else { Some(0) },
        has_unknown_cause: update.direction() == Some(Direction::Unknown),
    }
}

/// What the running count becomes. `None` if nothing is known of that.
fn count_after(specs: Change<&ReplicaSpec>, running: CountRange, has_other_edits: bool) -> Option<CountRange> {
    let Change { before: old, after: new } = specs;
    // Any apply writes a declared count again, over whatever has scaled the group since. Nothing applies an
    // object that only the dump has.
    let is_applied = has_other_edits && new.replicas.place.object.side != Side::Live;
    let is_written = new.differs_from(old) || (new.replicas.value.is_some() && is_applied);
    if !is_written {
        Some(running)
    } else if let Some(declared) = new.replicas.value {
        Some(exactly(declared))
    } else if !new.replicas.is_set() {
        new.if_omitted
    } else if new.replicas.differs_from(&old.replicas) {
        None
    } else {
        Some(running)
    }
}

/// The count of a group that is on both sides.
struct CountUpdate<'a> {
    specs: Change<&'a ReplicaSpec>,
    running: CountRange,
    /// What the fewest and the most running machines become. `None` if nothing is known of that.
    coming: Option<CountRange>,
}

impl CountUpdate<'_> {
    /// If any count grows, the lowest does.
    fn may_grow(&self) -> bool {
        self.coming.is_none_or(|coming| coming.fewest > self.running.fewest)
    }

    /// If any count shrinks, the highest does.
    fn may_shrink(&self) -> bool {
        self.coming.is_none_or(|coming| coming.most < self.running.most)
    }

    /// `None` if the count stays.
    fn direction(&self) -> Option<Direction> {
        if self.may_grow() && self.may_shrink() {
            Some(Direction::Unknown)
        } else if self.may_grow() {
            Some(Direction::Up)
        } else {
            self.may_shrink().then_some(Direction::Down)
        }
    }

    /// `None` if the count stays, and `replicas` is as it was.
    fn cause(&self) -> Option<Sourced<Cause>> {
        let Change { before: old, after: new } = self.specs;
        let Some(direction) = self.direction() else {
            let same_count = || Cause::InPlace(InPlaceEdit::SameCount(new.replicas.change_from(&old.replicas)));
            return new.replicas.differs_from(&old.replicas).then(|| same_count().at(new.replicas.place.clone()));
        };
        let reason = self.reason(direction);
        let field = match reason {
            CountReason::RaisedToMin(_) => &new.min,
            CountReason::LoweredToMax(_) => &new.max,
            _ => &new.replicas,
        };
        Some(Cause::Count { direction, reason }.at(field.place.clone()))
    }

    fn reason(&self, direction: Direction) -> CountReason {
        let Change { before: old, after: new } = self.specs.map(|spec| &spec.replicas);
        let change = new.change_from(old);
        let Some(coming) = self.coming else { return CountReason::ResultUnknown(change) };
        let count = if direction == Direction::Down { coming.most } else { coming.fewest };
        let is_edited = new.differs_from(old);
        if !new.is_set() {
            return match direction {
                _ if is_edited => CountReason::Removed { default: count },
                Direction::Down => CountReason::LoweredToMax(count),
                Direction::Up | Direction::Unknown => CountReason::RaisedToMin(count),
            };
        }
        match exact_count(self.running) {
            None => CountReason::RunningUnknown(change),
            Some(running) if old.value == Some(running) => CountReason::Edited(change),
            Some(running) if is_edited => CountReason::EditedWhileOtherRuns { change, running },
            Some(running) => CountReason::Reapplied { declared: count, running },
        }
    }

    fn limit_causes(&self) -> Vec<Sourced<Cause>> {
        let count = self.coming.and_then(exact_count);
        let mut causes = Vec::new();
        let min = self.specs.map(|spec| &spec.min);
        if min.after.differs_from(min.before) {
            let running_below = count.filter(|count| min.after.value.is_some_and(|min| *count < min));
            let edit = LimitEdit::Min { change: min.after.change_from(min.before), running_below };
            causes.push(Cause::Limit(edit).at(self.place_of_limit(min)));
        }
        let max = self.specs.map(|spec| &spec.max);
        if max.after.differs_from(max.before) {
            let running_above = count.filter(|count| max.after.value.is_some_and(|max| *count > max));
            let edit = LimitEdit::Max { change: max.after.change_from(max.before), running_above };
            causes.push(Cause::Limit(edit).at(self.place_of_limit(max)));
        }
        causes
    }

    /// The new place, unless the limit came from a class and is gone: then the group's own manifest shows nothing.
    fn place_of_limit(&self, limit: Change<&CountField>) -> Place {
        let was_inherited = limit.before.place.object != self.specs.before.replicas.place.object;
        let field = if was_inherited && !limit.after.is_set() { limit.before } else { limit.after };
        field.place.clone()
    }
}
