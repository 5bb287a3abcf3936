//! A value, and where it comes from.

/// Names one of the [`Objects`](super::Objects).
pub type ObjectId = usize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub object: ObjectId,
    /// A JSON pointer. It may lead to a field that is absent.
    pub pointer: String,
}

/// What is known of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact<T> {
    /// It is known to be absent.
    Unset,
    /// It is written, and its reader cannot use it.
    Invalid,
    /// It is a placeholder, or depends on something that is out of sight.
    Unknown,
    Known(T),
}

/// A value with the place where it is written, or else where it would go.
#[derive(Clone, Debug, PartialEq)]
pub struct Sourced<T> {
    pub value: T,
    pub place: Place,
}

impl Place {
    pub fn new(object: ObjectId, pointer: impl Into<String>) -> Self {
        Self { object, pointer: pointer.into() }
    }

    pub fn child(&self, key: &str) -> Self {
        Self::new(self.object, crate::document::pointer::join(&self.pointer, key))
    }
}

impl<T> Fact<T> {
    pub fn known(self) -> Option<T> {
        match self {
            Self::Known(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_ref(&self) -> Fact<&T> {
        match self {
            Self::Unset => Fact::Unset,
            Self::Invalid => Fact::Invalid,
            Self::Unknown => Fact::Unknown,
            Self::Known(value) => Fact::Known(value),
        }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Fact<U> {
        match self {
            Self::Unset => Fact::Unset,
            Self::Invalid => Fact::Invalid,
            Self::Unknown => Fact::Unknown,
            Self::Known(value) => Fact::Known(change(value)),
        }
    }
}
