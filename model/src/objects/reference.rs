//! References to other objects, and what became of looking them up.

use std::cell::Cell;

use crate::document::Field;

/// What the other object is to the one that refers to it.
#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Class,
    BootstrapConfig,
    InfrastructurePool,
    /// The node group behind a Scale.
    ScaledGroup,
}

#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub relation: Relation,
    /// `None` for a kind of Cluster API's own, which has the request's group and version.
    pub group: Option<&'a str>,
    /// A `v1beta2` object's references name no version.
    pub version: Option<&'a str>,
    pub kind: &'a str,
    /// `None` for the request's own.
    pub namespace: Option<&'a str>,
    /// `None` for the request's own.
    pub name: Option<&'a str>,
}

#[derive(Default)]
pub enum Answer<T> {
    #[default]
    NotAsked,
    Missing,
    Failed,
    Found(T),
}

/// An answer that notes when it is read, so that tests catch a rule which uses a lookup and does not ask for it.
pub struct LookedUp<T> {
    answer: Answer<T>,
    was_read: Cell<bool>,
}

impl<'a> Reference<'a> {
    /// Reads a reference to a provider's object, in the form of either API version.
    pub(super) fn read(relation: Relation, reference: &Field<'a, '_>) -> Option<Self> {
        let (group, version) = match reference.text("apiVersion").and_then(|it| it.split_once('/')) {
            Some((group, version)) => (group, Some(version)),
            None => (reference.text("apiGroup")?, None),
        };
        let (kind, name) = (reference.text("kind")?, reference.text("name")?);
        Some(Self { relation, group: Some(group), version, kind, namespace: None, name: Some(name) })
    }

    pub(super) fn to_own_kind(relation: Relation, kind: &'a str) -> Self {
        Self { relation, group: None, version: None, kind, namespace: None, name: None }
    }
}

impl<T> Answer<T> {
    pub fn found(&self) -> Option<&T> {
        match self {
            Self::Found(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_ref(&self) -> Answer<&T> {
        match self {
            Self::NotAsked => Answer::NotAsked,
            Self::Missing => Answer::Missing,
            Self::Failed => Answer::Failed,
            Self::Found(value) => Answer::Found(value),
        }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Answer<U> {
        match self {
            Self::NotAsked => Answer::NotAsked,
            Self::Missing => Answer::Missing,
            Self::Failed => Answer::Failed,
            Self::Found(value) => Answer::Found(change(value)),
        }
    }
}

impl<T> Default for LookedUp<T> {
    fn default() -> Self {
        Self { answer: Answer::NotAsked, was_read: Cell::new(false) }
    }
}

impl<T> LookedUp<T> {
    pub fn set(&mut self, answer: Answer<T>) {
        self.answer = answer;
    }

    pub fn as_ref(&self) -> Answer<&T> {
        self.was_read.set(true);
        self.answer.as_ref()
    }

    pub fn found(&self) -> Option<&T> {
        self.was_read.set(true);
        self.answer.found()
    }

    pub(super) fn take_was_read(&self) -> bool {
        self.was_read.take()
    }
}
