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

    pub fn as_ref(&self) -> Change<&T> {
        Change { before: &self.before, after: &self.after }
    }
}
