//! A value that may not be known.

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

impl<T> Fact<T> {
    pub fn known(self) -> Option<T> {
        match self {
            Self::Known(value) => Some(value),
            _ => None,
        }
    }

    pub fn is_unset(&self) -> bool {
        matches!(self, Self::Unset)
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
