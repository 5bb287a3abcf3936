//! A value on both sides of a change.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Change<T> {
    pub before: T,
    pub after: T,
}

impl<T> Change<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Change<U> {
        Change { before: convert(self.before), after: convert(self.after) }
    }

    /// Combines each side with the same side of `other`.
    pub fn zip_with<U, V>(self, other: Change<U>, mut combine: impl FnMut(T, U) -> V) -> Change<V> {
        Change { before: combine(self.before, other.before), after: combine(self.after, other.after) }
    }

    pub fn as_ref(&self) -> Change<&T> {
        Change { before: &self.before, after: &self.after }
    }

    /// Whether it holds of at least one side.
    pub fn any(self, mut holds: impl FnMut(T) -> bool) -> bool {
        holds(self.before) || holds(self.after)
    }

    /// Whether it holds of both sides.
    pub fn all(self, mut holds: impl FnMut(T) -> bool) -> bool {
        holds(self.before) && holds(self.after)
    }
}

impl<T: PartialEq> Change<T> {
    pub fn differs(&self) -> bool {
        self.before != self.after
    }

    pub fn is_equal(&self) -> bool {
        self.before == self.after
    }
}

/// Something that may come or go.
impl<T> Change<Option<T>> {
    /// `None` unless it is on both sides.
    pub fn both(self) -> Option<Change<T>> {
        Some(Change { before: self.before?, after: self.after? })
    }

    /// The new one, or else the one that was removed.
    pub fn latest(self) -> Option<T> {
        self.after.or(self.before)
    }

    /// Converts each side that is there.
    pub fn map_present<U>(self, mut convert: impl FnMut(T) -> U) -> Change<Option<U>> {
        self.map(|side| side.map(&mut convert))
    }

    pub fn each_ref(&self) -> Change<Option<&T>> {
        self.as_ref().map(Option::as_ref)
    }
}
