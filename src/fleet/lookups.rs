//! Answers one object's lookups from a fleet's objects, and turns the engine's paths back into places.

use std::cell::RefCell;
use std::collections::HashMap;

use serde_json::Value;

use super::class::{Class, UsedClass};
use super::fact::{ObjectId, Place};
use super::objects::Objects;
use crate::document::Path;
use crate::engine::{Lookup, ObjectRef};

pub(super) type Classes = RefCell<HashMap<ObjectId, Class>>;

pub(super) struct Lookups<'l> {
    objects: &'l dyn Objects,
    classes: &'l Classes,
    asker: ObjectId,
    /// The object whose neighbours answer.
    near: ObjectId,
    /// By kind, namespace and name.
    found: RefCell<HashMap<[String; 3], Found>>,
}

/// The object, and for a class the part of it that was handed over.
type Found = (ObjectId, Option<UsedClass>);

/// Where a group is read from.
pub(super) trait Origin: Lookup {
    fn place(&self, path: &Path<'_>) -> Place;

    /// The object that a lookup has found.
    fn object_of(&self, found: ObjectRef<'_>) -> ObjectId;
}

impl<'l> Lookups<'l> {
    pub(super) fn new(objects: &'l dyn Objects, classes: &'l Classes, asker: ObjectId, near: ObjectId) -> Self {
        Self { objects, classes, asker, near, found: RefCell::default() }
    }
}

impl Lookup for Lookups<'_> {
    fn get(&self, wanted: ObjectRef<'_>) -> Result<Option<Value>, String> {
        let Some(object) = self.objects.find(wanted, self.near) else { return Ok(None) };
        let used = (wanted.kind == "ClusterClass").then(|| {
            let mut classes = self.classes.borrow_mut();
            let class = classes.entry(object).or_insert_with(|| Class::new(self.objects.json(object)));
            class.used_by(&self.objects.json(self.asker))
        });
        let json = used.as_ref().map_or_else(|| self.objects.json(object), |used| used.json.clone());
        self.found.borrow_mut().insert([wanted.kind, wanted.namespace, wanted.name].map(str::to_owned), (object, used));
        Ok(Some(json))
    }
}

impl Origin for Lookups<'_> {
    fn place(&self, path: &Path<'_>) -> Place {
        let Some((name, pointer)) = path.source() else { return Place { object: self.asker, pointer: path.pointer() } };
        let (object, used) = &self.found.borrow()[&[name.kind, name.namespace, name.name].map(str::to_owned)];
        Place { object: *object, pointer: used.as_ref().map(|used| used.whole_pointer(&pointer)).unwrap_or(pointer) }
    }

    fn object_of(&self, found: ObjectRef<'_>) -> ObjectId {
        self.found.borrow()[&[found.kind, found.namespace, found.name].map(str::to_owned)].0
    }
}
