//! The reasons that the checks have found, and the verdict that they add up to.

use super::answer::{NodeVerdict, PodVerdict};
use super::reasons::Reason;
use crate::Place;

/// A reason that stands in the way, or may.
#[derive(Clone)]
pub(super) struct Obstacle<'a> {
    pub reason: Reason<'a>,
    /// What to look at or to edit.
    pub place: Option<Place>,
    /// Whether it holds whatever else is true.
    pub is_certain: bool,
}

/// All that the checks have found about one group, pod or Node.
#[derive(Clone, Default)]
pub(super) struct Obstacles<'a> {
    pub certain: Vec<Obstacle<'a>>,
    pub possible: Vec<Obstacle<'a>>,
    /// These decide nothing, and are shown only if nothing else stands in the way.
    pub remarks: Vec<Obstacle<'a>>,
}

impl<'a> Obstacle<'a> {
    pub(super) fn certain(reason: impl Into<Reason<'a>>) -> Self {
        Self::certain_if(true, reason)
    }

    pub(super) fn possible(reason: impl Into<Reason<'a>>) -> Self {
        Self::certain_if(false, reason)
    }

    pub(super) fn certain_if(is_certain: bool, reason: impl Into<Reason<'a>>) -> Self {
        Self { reason: reason.into(), place: None, is_certain }
    }

    pub(super) fn at(self, place: impl Into<Option<Place>>) -> Self {
        Self { place: place.into(), ..self }
    }

    pub(super) fn only_possible(self) -> Self {
        Self { is_certain: false, ..self }
    }
}

impl<'a> Obstacles<'a> {
    pub(super) fn add(&mut self, obstacle: Obstacle<'a>) {
        if obstacle.is_certain { self.certain.push(obstacle) } else { self.possible.push(obstacle) }
    }

    pub(super) fn append(&mut self, other: Self) {
        self.certain.extend(other.certain);
        self.possible.extend(other.possible);
        self.remarks.extend(other.remarks);
    }

    /// What seemed certain is now only possible, because of `doubt`.
    pub(super) fn cast_doubt(&mut self, doubt: Obstacle<'a>) {
        self.possible.extend(self.certain.drain(..).map(Obstacle::only_possible));
        self.possible.push(doubt);
    }

    pub(super) fn has_certain(&self) -> bool {
        !self.certain.is_empty()
    }

    pub(super) fn is_clear(&self) -> bool {
        self.certain.is_empty() && self.possible.is_empty()
    }

    pub(super) fn pod_verdict(&self) -> PodVerdict {
        if self.has_certain() {
            PodVerdict::Blocked
        } else if self.is_clear() {
            PodVerdict::Fits
        } else {
            PodVerdict::Unknown
        }
    }

    pub(super) fn node_verdict(&self) -> NodeVerdict {
        if self.has_certain() {
            NodeVerdict::Stays
        } else if self.is_clear() {
            NodeVerdict::Free
        } else {
            NodeVerdict::Unknown
        }
    }

    /// Those that lead to the verdict.
    pub(super) fn into_deciding(self) -> Vec<Obstacle<'a>> {
        if self.has_certain() {
            self.certain
        } else if self.is_clear() {
            self.remarks
        } else {
            self.possible
        }
    }
}

impl<'a> Extend<Obstacle<'a>> for Obstacles<'a> {
    fn extend<T: IntoIterator<Item = Obstacle<'a>>>(&mut self, obstacles: T) {
        obstacles.into_iter().for_each(|obstacle| self.add(obstacle));
    }
}

impl<'a> FromIterator<Obstacle<'a>> for Obstacles<'a> {
    fn from_iter<T: IntoIterator<Item = Obstacle<'a>>>(obstacles: T) -> Self {
        let mut all = Self::default();
        all.extend(obstacles);
        all
    }
}
