//! How many machines a group has, gains and loses.

use model::document::is_same;
use model::rollout::{describe, is_harmless};
use serde_json::Value;

use super::change::{Effect, Size};
use super::documents::count;
use super::draft::{Draft, Sizes};
use crate::Place;

/// A count or a limit.
#[derive(Clone)]
pub(super) struct Number {
    /// Null if it is not set.
    pub written: Value,
    /// `None` if it is not set, is no count, or rests on what is not known.
    pub value: Option<i32>,
    pub place: Place,
}

/// What the manifests say of a group's size, on one side of the change.
#[derive(Clone)]
pub(super) struct Scale {
    pub replicas: Number,
    pub limits: [Number; 2],
    /// The count that a new group gets.
    pub initial: Option<i32>,
    /// What the fewest and the most running machines become, if this side declares no count.
    pub if_omitted: Option<Range>,
    /// Whether something other than the manifest may have set the count.
    pub is_scaled_elsewhere: bool,
}

/// The fewest and the most machines that may be running.
pub(super) type Range = [i32; 2];

impl Number {
    pub(super) fn new(written: &Value, place: Place) -> Self {
        Self { written: written.clone(), value: count(written), place }
    }

    fn differs_from(&self, old: &Self) -> bool {
        if self.value.or(old.value).is_some() { self.value != old.value } else { !is_same(&old.written, &self.written) }
    }

    /// What is no count may be any text, such as a string in the place of all the annotations.
    fn describe_change(&self, old: &Self) -> String {
        let texts = [old, self].into_iter().filter(|it| it.value.is_none() && !it.written.is_null());
        let hidden = texts.map(|it| &*it.place.pointer).find(|pointer| !is_harmless(pointer, ""));
        describe(hidden.unwrap_or("/replicas"), &old.written, &self.written)
    }
}

impl Scale {
    /// For what no autoscaler scales.
    pub(super) fn fixed(replicas: Number, default: Option<i32>) -> Self {
        let unset = Number::new(&Value::Null, replicas.place.clone());
        let initial = if replicas.written.is_null() { default } else { replicas.value };
        Self {
            replicas,
            limits: [unset.clone(), unset],
            initial,
            if_omitted: default.map(|it| [it; 2]),
            is_scaled_elsewhere: false,
        }
    }

    pub(super) fn running(&self, live: Option<i32>) -> Range {
        let exact = live.or(self.replicas.value).or(self.initial.filter(|_| !self.is_scaled_elsewhere));
        match (exact, self.limits.each_ref().map(|it| it.value)) {
            (Some(count), _) => [count; 2],
            (None, [Some(min), Some(max)]) if min <= max && self.replicas.written.is_null() => [min, max],
            _ => [0, i32::MAX],
        }
    }

    fn size(&self, count: Option<i32>) -> Option<Size> {
        Some(Size { count, min: self.limits[0].value, max: self.limits[1].value })
    }

    pub(super) fn differs_from(&self, old: &Self) -> bool {
        self.replicas.differs_from(&old.replicas) || (0..2).any(|at| self.limits[at].differs_from(&old.limits[at]))
    }
}

fn exact([fewest, most]: Range) -> Option<i32> {
    (fewest == most).then_some(fewest)
}

/// `effect` is what became of the object: it may stay after all.
pub(super) fn of_removed(old: &Scale, live: Option<i32>, effect: Effect) -> Sizes {
    let before = old.size(exact(old.running(live)));
    let (after, deleted) = match effect {
        Effect::Delete => (None, before.and_then(|it| it.count)),
        Effect::Unknown => (None, None),
        _ => (before, Some(0)),
    };
    Sizes { before, after, added: Some(0), deleted, unknown_causes: usize::from(effect == Effect::Unknown) }
}

pub(super) fn of_new(new: &Scale, effect: Effect) -> Sizes {
    let added = new.initial.filter(|_| effect == Effect::Create);
    Sizes { before: None, after: new.size(new.initial), added, deleted: Some(0), unknown_causes: 0 }
}

pub(super) fn of_updated([old, new]: [&Scale; 2], live: Option<i32>, draft: &mut Draft) -> Sizes {
    let running = old.running(live);
    let is_declared = !new.replicas.written.is_null();
    // Any apply writes a declared count again, over whatever has scaled the group since.
    let is_touched = new.differs_from(old) || (new.replicas.value.is_some() && !draft.is_empty());
    let coming = match new.replicas.value {
        _ if !is_touched => Some(running),
        Some(count) => Some([count; 2]),
        None if is_declared => (!new.replicas.differs_from(&old.replicas)).then_some(running),
        None => new.if_omitted,
    };
    // The fewest machines gain the most, and the most lose the most.
    let may = coming.map(|coming| (coming[0] > running[0], coming[1] < running[1]));
    let (added, deleted) = match may {
        Some((grows, shrinks)) => {
            let change = coming.and_then(exact).zip(exact(running)).map(|(to, from)| (to - from).abs());
            (if grows { change } else { Some(0) }, if shrinks { change } else { Some(0) })
        }
        None => (None, None),
    };
    let effect = match may {
        Some((false, false)) => None,
        Some((true, false)) => Some(Effect::Grow),
        Some((false, true)) => Some(Effect::Shrink),
        _ => Some(Effect::Unknown),
    };
    if let Some(effect) = effect {
        let (place, message) = count_cause([old, new], running, coming, effect);
        draft.add(effect, place, message);
    } else if new.replicas.differs_from(&old.replicas) {
        let words = new.replicas.describe_change(&old.replicas);
        draft.add(Effect::InPlace, new.replicas.place.clone(), format!("replicas {words}, and the count stays"));
    }
    add_limits([old, new], coming.and_then(exact), draft);
    let unknown_causes = usize::from(effect == Some(Effect::Unknown));
    Sizes { before: old.size(exact(running)), after: new.size(coming.and_then(exact)), added, deleted, unknown_causes }
}

fn count_cause([old, new]: [&Scale; 2], running: Range, coming: Option<Range>, effect: Effect) -> (Place, String) {
    let words = new.replicas.describe_change(&old.replicas);
    let end = usize::from(effect == Effect::Shrink);
    let to = coming.map(|it| it[end]).unwrap_or_default();
    let is_own_doing = new.replicas.differs_from(&old.replicas);
    let message = match (exact(running), new.replicas.written.is_null()) {
        _ if coming.is_none() => format!("replicas {words}, and the count that follows is not known"),
        (Some(from), false) if old.replicas.value == Some(from) => format!("replicas {words}"),
        (Some(from), false) if is_own_doing => format!("replicas {words}, while {from} run"),
        (Some(from), false) => format!("the apply sets replicas to {to} again, while {from} run"),
        (None, false) => format!("replicas {words}, and how many run is not known without --live"),
        (_, true) if is_own_doing => format!("replicas is removed, which gives a count of {to}"),
        (_, true) => {
            let side = if effect == Effect::Shrink { "above" } else { "below" };
            return (
                new.limits[end].place.clone(),
                format!("the policy moves a count {side} {to} into the new limits"),
            );
        }
    };
    (new.replicas.place.clone(), message)
}

fn add_limits([old, new]: [&Scale; 2], count: Option<i32>, draft: &mut Draft) {
    for (at, name) in ["min", "max"].into_iter().enumerate() {
        let (from, to) = (&old.limits[at], &new.limits[at]);
        if !to.differs_from(from) {
            continue;
        }
        let remark = match (name, to.value, count) {
            ("max", Some(max), Some(count)) if count > max => {
                format!("; {count} run, and stay until the autoscaler finds them idle")
            }
            ("min", Some(min), Some(count)) if count < min => {
                format!("; {count} run, and no more come until pods need them")
            }
            _ => String::new(),
        };
        let place = if to.written.is_null() && from.place.object != old.replicas.place.object {
            &from.place
        } else {
            &to.place
        };
        draft.add(Effect::Limits, place.clone(), format!("{name} {}{remark}", to.describe_change(from)));
    }
}
