//! One object of a snapshot.

use std::ops::Deref;

use super::Snapshot;
use super::class::{Class, UsedClass};
use super::content::Content;
use super::key::Key;
use crate::place::Place;

#[derive(Clone, Copy)]
pub struct Object<'s> {
    pub snapshot: &'s Snapshot<'s>,
    content: &'s (dyn Content + 's),
}

impl<'s> Deref for Object<'s> {
    type Target = &'s (dyn Content + 's);

    fn deref(&self) -> &Self::Target {
        &self.content
    }
}

impl<'s> Object<'s> {
    pub(super) fn new(snapshot: &'s Snapshot<'s>, content: &'s dyn Content) -> Self {
        Self { snapshot, content }
    }

    pub fn place(self, pointer: impl Into<String>) -> Place {
        Place::new(self.id(), pointer)
    }

    /// What tells it from others of the same name: its folder.
    pub fn environment(self) -> String {
        self.origin().parent().unwrap_or("".as_ref()).display().to_string()
    }

    /// Another object of the same snapshot. Of several, the one in the nearest folder.
    pub fn find(self, key: &Key) -> Option<Self> {
        self.snapshot.index.find(key, self.content).map(|content| Self::new(self.snapshot, content))
    }

    /// As [`find`](Self::find), for an object that this one needs. If that is not there, the snapshot has a gap.
    pub fn follow(self, key: &Key) -> Option<Self> {
        let found = self.find(key);
        if found.is_none() {
            self.snapshot.gaps.add_dangling(self.id(), key.clone());
        }
        found
    }

    /// For two ClusterClasses: whether the rules would see the same of both, for this Cluster.
    pub fn is_same_class_for(self, other: Object<'_>, cluster: Object<'_>) -> bool {
        self.class_for(cluster).json == other.class_for(cluster).json
    }

    /// For a ClusterClass.
    pub(super) fn class_for(self, cluster: Object<'_>) -> UsedClass {
        let mut classes = self.snapshot.classes.borrow_mut();
        let class = classes.entry(self.id()).or_insert_with(|| Class::new(self.json()));
        class.used_by(&cluster.field(&["spec", "topology", "workers"]))
    }
}
