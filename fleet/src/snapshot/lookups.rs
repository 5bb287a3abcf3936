//! Answers the policy's lookups for one object, and turns its paths back into places.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use model::document::Path;
use node_autoscaling_policy::{Census, Lookup, ObjectRef, Source};
use serde_json::Value;

use super::class::UsedClass;
use super::key::Key;
use super::neighbours::Neighbours;
use super::object::Object;
use crate::place::Place;

pub struct Lookups<'s> {
    asker: Object<'s>,
    /// The objects whose neighbours answer, in the order in which they are asked.
    near: Vec<Object<'s>>,
    answers: RefCell<BTreeMap<Key, Option<Found<'s>>>>,
}

struct Found<'s> {
    object: Object<'s>,
    /// For a ClusterClass, the part of it that was handed over.
    class: Option<UsedClass>,
}

impl<'s> Lookups<'s> {
    /// Answers from the object's own snapshot.
    pub fn new(asker: Object<'s>) -> Self {
        Self::near(asker, [asker])
    }

    /// Answers from around other objects, which may be in other snapshots.
    pub fn near(asker: Object<'s>, near: impl IntoIterator<Item = Object<'s>>) -> Self {
        Self { asker, near: near.into_iter().collect(), answers: RefCell::default() }
    }

    /// Finds an object, and remembers the answer.
    pub(crate) fn follow(&self, key: Key) -> Option<Object<'s>> {
        let found = self.near.iter().find_map(|near| near.follow(&key));
        let with_class = |object: Object<'s>| Found {
            object,
            class: (key.kind == "ClusterClass").then(|| object.class_for(self.asker)),
        };
        let answer = found.map(with_class);
        self.answers.borrow_mut().insert(key, answer);
        found
    }

    /// The class that was asked for and found.
    pub fn class(&self) -> Option<Object<'s>> {
        self.answers.borrow().values().flatten().find(|found| found.class.is_some()).map(|found| found.object)
    }

    /// What was asked for and not found.
    pub fn missing(&self) -> Vec<Key> {
        self.answers.borrow().iter().filter(|(_, found)| found.is_none()).map(|(key, _)| key.clone()).collect()
    }

    /// Where a finding's second place is.
    pub fn place_of_source(&self, source: &Source) -> Option<Place> {
        let key = Key::in_version(&source.api_version, &source.kind, &source.namespace, &source.name);
        self.place_in(&key, &source.pointer)
    }

    /// Where a view's field is written: in the object that asks, or in one that was looked up.
    pub(crate) fn place(&self, path: &Path<'_>) -> Place {
        let Some((holder, pointer)) = path.source() else { return self.asker.place(path.pointer()) };
        let key = Key::in_version(holder.api_version, holder.kind, holder.namespace, holder.name);
        self.place_in(&key, &pointer).expect("a path leads only into what was found")
    }

    fn place_in(&self, key: &Key, pointer: &str) -> Option<Place> {
        let answers = self.answers.borrow();
        let Found { object, class } = answers.get(key)?.as_ref()?;
        Some(object.place(class.as_ref().map_or_else(|| pointer.to_owned(), |class| class.whole_pointer(pointer))))
    }
}

impl Lookup for Lookups<'_> {
    fn get(&self, wanted: ObjectRef<'_>) -> Result<Option<Value>, String> {
        let key = Key::in_version(wanted.api_version, wanted.kind, wanted.namespace, wanted.name);
        self.follow(key.clone());
        Ok(self.answers.borrow()[&key].as_ref().map(|found| match &found.class {
            Some(class) => class.json.clone(),
            None => found.object.json(),
        }))
    }

    fn remembered_census(&self, key: &str, take: &dyn Fn(&dyn Lookup) -> Census) -> Option<Rc<Census>> {
        Some(Neighbours(self.asker).census(key, take))
    }
}
