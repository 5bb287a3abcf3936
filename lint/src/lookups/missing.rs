//! Objects that were asked for and are not there. In a cluster they may be about to arrive; here less was checked.

use std::cell::RefCell;
use std::collections::BTreeSet;

use node_autoscaling_policy::ObjectRef;
use node_autoscaling_policy::fleet::{ObjectId, Objects};
use serde_json::Value;

use super::catalog::Catalog;
use crate::manifests::{Identity, identity};
use crate::read::{Place, bounded};

pub(super) fn note(wanted: &Identity) -> String {
    let [_, kind, namespace, name] = wanted.each_ref().map(|it| bounded(it));
    format!("judged without {kind} {namespace}/{name}, which is not among the manifests")
}

/// A catalog that remembers what it could not find, and for which object.
pub(crate) struct NotesMissing<'m> {
    catalog: Catalog<'m>,
    missing: RefCell<BTreeSet<(ObjectId, Identity)>>,
}

impl<'m> NotesMissing<'m> {
    pub(crate) fn new(catalog: Catalog<'m>) -> Self {
        Self { catalog, missing: RefCell::default() }
    }

    pub(crate) fn notes(&self) -> Vec<(Place, String)> {
        self.missing.borrow().iter().map(|(asker, it)| (self.catalog.manifest(*asker).place(""), note(it))).collect()
    }
}

impl Objects for NotesMissing<'_> {
    fn request(&self, object: ObjectId, old: Option<ObjectId>) -> String {
        self.catalog.request(object, old)
    }

    fn json(&self, object: ObjectId) -> Value {
        self.catalog.json(object)
    }

    fn environment(&self, object: ObjectId) -> String {
        self.catalog.environment(object)
    }

    fn find(&self, wanted: ObjectRef<'_>, near: ObjectId) -> Option<ObjectId> {
        let found = self.catalog.find(wanted, near);
        if found.is_none() {
            let wanted = identity([wanted.api_version, wanted.kind, wanted.namespace, wanted.name]);
            self.missing.borrow_mut().insert((near, wanted));
        }
        found
    }
}
