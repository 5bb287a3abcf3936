//! Answers one object's lookups from the manifests.

use std::cell::RefCell;
use std::collections::BTreeMap;

use node_autoscaling_policy::{Lookup, ObjectRef, Source};
use serde_json::Value;

use crate::class::UsedClass;
use crate::manifest::{Identity, Manifest, bounded, identity};
use crate::manifests::Manifests;

/// A set of manifests, and the object in it whose neighbours are preferred.
pub(crate) type Shelf<'m> = (&'m Manifests, &'m Manifest);

pub(crate) struct Related<'m> {
    asker: &'m Manifest,
    /// Searched in order.
    shelves: Vec<Shelf<'m>>,
    answers: RefCell<BTreeMap<Identity, Option<&'m Manifest>>>,
}

impl<'m> Related<'m> {
    pub(crate) fn new(asker: &'m Manifest, shelves: impl IntoIterator<Item = Shelf<'m>>) -> Self {
        Self { asker, shelves: shelves.into_iter().collect(), answers: RefCell::default() }
    }

    /// The class that was asked for and found.
    pub(crate) fn class(&self) -> Option<&'m Manifest> {
        self.answers.borrow().values().flatten().copied().find(|found| is_class(found))
    }

    /// The object that a finding's second place is in, and the pointer into it.
    pub(crate) fn locate(&self, source: &Source) -> Option<(&'m Manifest, String)> {
        let wanted = identity([&source.api_version, &source.kind, &source.namespace, &source.name]);
        let found = (*self.answers.borrow().get(&wanted)?)?;
        let pointer = is_class(found).then(|| UsedClass::new(found, self.asker).whole_pointer(&source.pointer));
        Some((found, pointer.unwrap_or_else(|| source.pointer.clone())))
    }

    /// In a cluster, what is not found may be about to arrive. Here it means that less was checked.
    pub(crate) fn notes_on_missing(&self) -> Vec<String> {
        let answers = self.answers.borrow();
        let missing = answers.iter().filter(|(_, found)| found.is_none()).map(|(wanted, _)| wanted);
        let note = |wanted: &Identity| {
            let [_, kind, namespace, name] = wanted.each_ref().map(|it| bounded(it));
            format!("judged without {kind} {namespace}/{name}, which is not among the manifests")
        };
        missing.map(note).collect()
    }
}

impl Lookup for Related<'_> {
    fn get(&self, it: ObjectRef<'_>) -> Result<Option<Value>, String> {
        let wanted = identity([it.api_version, it.kind, it.namespace, it.name]);
        let found = self.shelves.iter().find_map(|(manifests, neighbour)| manifests.find(&wanted, neighbour));
        self.answers.borrow_mut().insert(wanted, found);
        Ok(found.map(|it| if is_class(it) { UsedClass::new(it, self.asker).to_json() } else { it.node.to_json() }))
    }
}

fn is_class(manifest: &Manifest) -> bool {
    manifest.kind() == "ClusterClass"
}
