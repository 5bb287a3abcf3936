//! What a snapshot lacks. An all-clear that rests on a gap is not known to be true.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};

use super::key::Key;
use crate::place::ObjectId;

#[derive(Default)]
pub struct Gaps {
    /// The kinds of which some object was given.
    given_kinds: HashSet<String>,
    /// Some are found only when an object is read as a group.
    unread: RefCell<Vec<Unread>>,
    /// Each with the object that refers to it. They are found as references are followed.
    dangling: RefCell<BTreeSet<(ObjectId, Key)>>,
}

/// A file, or a part of one, of which the snapshot has no objects.
#[derive(Clone, Debug, PartialEq)]
pub struct Unread {
    pub file: String,
    pub cause: UnreadCause,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UnreadCause {
    /// It could not be opened or parsed, or is too large.
    Error,
    /// Its kind or its API group is a near miss of one that is read.
    MisspelledKind,
    /// Another program makes objects of it.
    Template,
    /// Another program changes objects by it, as by a patch or a chart's values.
    Modifier,
}

impl Gaps {
    pub(super) fn new<'k>(kinds: impl Iterator<Item = &'k str>, unread: Vec<Unread>) -> Self {
        let given_kinds = kinds.collect::<HashSet<_>>().into_iter().map(str::to_owned).collect();
        Self { given_kinds, unread: unread.into(), dangling: RefCell::default() }
    }

    /// Whether no object of the kind was given. The fleet may still have some.
    pub fn lacks_kind(&self, kind: &str) -> bool {
        !self.given_kinds.contains(kind)
    }

    /// Whether an object that is not in the snapshot may be in what was not read.
    pub fn may_hide_objects(&self) -> bool {
        self.unread.borrow().iter().any(|unread| unread.cause != UnreadCause::Modifier)
    }

    pub fn add_unread(&self, unread: Unread) {
        self.unread.borrow_mut().push(unread);
    }

    /// The references that have been followed and lead nowhere, each with the object that holds it.
    pub fn dangling_references(&self) -> Vec<(ObjectId, Key)> {
        self.dangling.borrow().iter().cloned().collect()
    }

    pub(super) fn add_dangling(&self, holder: ObjectId, wanted: Key) {
        self.dangling.borrow_mut().insert((holder, wanted));
    }
}
