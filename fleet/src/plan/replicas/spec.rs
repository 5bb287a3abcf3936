//! What the manifests say of a group's count and limits, on one side of the change.

use model::Change;
use model::document::is_same;
use model::manifest::{Located, as_count};
use model::rollout::{ValueChange, is_harmless};
use serde_json::Value;

use crate::plan::declared::Declared;
use crate::plan::outcome::ReplicaCounts;
use crate::{CountRange, Place};

#[derive(Clone)]
pub(in crate::plan) struct ReplicaSpec {
    pub replicas: CountField,
    pub min: CountField,
    pub max: CountField,
    /// The count that a new group gets.
    pub initial: Option<i32>,
    /// What the running count becomes, if this side declares none.
    pub if_omitted: Option<CountRange>,
    /// Whether something other than the manifest may have set the count.
    pub is_scaled_elsewhere: bool,
}

/// A field that holds a count or a limit.
#[derive(Clone)]
pub(in crate::plan) struct CountField {
    /// Null if it is not set.
    pub written: Value,
    /// `None` if it is not set, is no count, or rests on what is not known.
    pub value: Option<i32>,
    pub place: Place,
}

impl ReplicaSpec {
    /// For a group that no autoscaler scales. `default` is its count if it declares none.
    pub(in crate::plan) fn fixed(replicas: CountField, default: Option<i32>) -> Self {
        Self {
            min: CountField::unset(replicas.place.clone()),
            max: CountField::unset(replicas.place.clone()),
            initial: if replicas.is_set() { replicas.value } else { default },
            if_omitted: default.map(exactly),
            is_scaled_elsewhere: false,
            replicas,
        }
    }

    /// How many machines may be running, if this side is what runs. `in_dump` is the count that a dump shows.
    pub(in crate::plan) fn running(&self, in_dump: Option<i32>) -> CountRange {
        let unscaled = self.initial.filter(|_| !self.is_scaled_elsewhere);
        if let Some(count) = in_dump.or(self.replicas.value).or(unscaled) {
            return exactly(count);
        }
        match (self.min.value, self.max.value) {
            (Some(min), Some(max)) if min <= max && !self.replicas.is_set() => CountRange { fewest: min, most: max },
            _ => CountRange { fewest: 0, most: i32::MAX },
        }
    }

    pub(in crate::plan) fn differs_from(&self, old: &Self) -> bool {
        self.replicas.differs_from(&old.replicas) || self.min.differs_from(&old.min) || self.max.differs_from(&old.max)
    }

    /// Its limits, with this count.
    pub(super) fn with_count(&self, count: Option<i32>) -> ReplicaCounts {
        ReplicaCounts { count, min: self.min.value, max: self.max.value }
    }
}

impl CountField {
    pub(in crate::plan) fn read(object: Declared<'_>, field: Located<'_>) -> Self {
        Self { written: field.value.clone(), value: as_count(field.value), place: object.place(field.pointer) }
    }

    pub(in crate::plan) fn unset(place: Place) -> Self {
        Self { written: Value::Null, value: None, place }
    }

    pub(super) fn is_set(&self) -> bool {
        !self.written.is_null()
    }

    /// Two that are both no counts are compared as they are written.
    pub(super) fn differs_from(&self, old: &Self) -> bool {
        match (old.value, self.value) {
            (None, None) => !is_same(&old.written, &self.written),
            (before, after) => before != after,
        }
    }

    pub(super) fn change_from(&self, old: &Self) -> ValueChange {
        // A count is harmless wherever it stands. What is no count may be any text, such as a string in the place of
        // all the annotations, so then its place decides.
        let may_be_secret =
            |field: &&Self| field.is_set() && field.value.is_none() && !is_harmless(&field.place.pointer, "");
        let pointer = [old, self].into_iter().find(may_be_secret).map_or("/replicas", |field| &field.place.pointer);
        ValueChange::of(pointer, Change { before: &old.written, after: &self.written })
    }
}

pub(super) fn exactly(count: i32) -> CountRange {
    CountRange { fewest: count, most: count }
}

/// The count, if the range has only one.
pub(super) fn exact_count(range: CountRange) -> Option<i32> {
    (range.fewest == range.most).then_some(range.fewest)
}
