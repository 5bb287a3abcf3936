//! Where a value comes from.

use model::Change;

/// Which state of the fleet an object is part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// What is asked about. In a plan, the manifests after the change.
    #[default]
    Head,
    /// The manifests before the change.
    Base,
    /// What runs now, beside a plan.
    Live,
}

impl Side {
    pub const OF_CHANGE: Change<Self> = Change { before: Self::Base, after: Self::Head };

    /// This side's half of a change.
    pub fn of<T>(self, change: &Change<T>) -> &T {
        if self == Self::Base { &change.before } else { &change.after }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId {
    pub side: Side,
    /// Among the objects of that side, in the order in which they were read.
    pub position: usize,
}

/// A field of an object.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub object: ObjectId,
    /// A JSON pointer. It may lead to a field that is absent.
    pub pointer: String,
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
        Self::new(self.object, model::document::pointer::join(&self.pointer, key))
    }
}
