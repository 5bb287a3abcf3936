//! Answers one object's lookups from the manifests.

use std::cell::RefCell;
use std::collections::BTreeMap;

use node_autoscaling_policy::fleet::{Class, UsedClass};
use node_autoscaling_policy::{Lookup, ObjectRef, Source};
use serde_json::Value;

use super::missing;
use crate::manifests::{Identity, Manifest, Manifests, identity};

/// A set of manifests, and the object in it whose neighbours are preferred.
pub(crate) type SearchArea<'m> = (&'m Manifests, &'m Manifest);

pub(crate) struct Related<'m> {
    asker: &'m Manifest,
    /// Searched in order.
    areas: Vec<SearchArea<'m>>,
    answers: RefCell<BTreeMap<Identity, Option<&'m Manifest>>>,
    /// What the rules were given of the class.
    used_class: RefCell<Option<UsedClass>>,
}

impl<'m> Related<'m> {
    pub(crate) fn new(asker: &'m Manifest, areas: impl IntoIterator<Item = SearchArea<'m>>) -> Self {
        Self { asker, areas: areas.into_iter().collect(), answers: RefCell::default(), used_class: RefCell::default() }
    }

    /// The class that was asked for and found.
    pub(crate) fn class(&self) -> Option<&'m Manifest> {
        self.answers.borrow().values().flatten().copied().find(|found| is_class(found))
    }

    /// The object that a finding's second place is in, and the pointer into it.
    pub(crate) fn locate(&self, source: &Source) -> Option<(&'m Manifest, String)> {
        let wanted = identity([&source.api_version, &source.kind, &source.namespace, &source.name]);
        let found = (*self.answers.borrow().get(&wanted)?)?;
        let pointer =
            self.used_class.borrow().as_ref().filter(|_| is_class(found)).map(|it| it.whole_pointer(&source.pointer));
        Some((found, pointer.unwrap_or_else(|| source.pointer.clone())))
    }

    pub(crate) fn notes_on_missing(&self) -> Vec<String> {
        let answers = self.answers.borrow();
        answers.iter().filter(|(_, found)| found.is_none()).map(|(wanted, _)| missing::note(wanted)).collect()
    }
}

impl Lookup for Related<'_> {
    fn get(&self, it: ObjectRef<'_>) -> Result<Option<Value>, String> {
        let wanted = identity([it.api_version, it.kind, it.namespace, it.name]);
        let found = self.areas.iter().find_map(|(manifests, neighbour)| manifests.find(&wanted, neighbour));
        self.answers.borrow_mut().insert(wanted, found);
        let Some(class) = found.filter(|found| is_class(found)) else { return Ok(found.map(|it| it.node.to_json())) };
        Ok(Some(self.used_class.borrow_mut().insert(used_class(class, self.asker)).json.clone()))
    }
}

pub(crate) fn used_class(class: &Manifest, cluster: &Manifest) -> UsedClass {
    class.as_class.get_or_init(|| Box::new(Class::new(class.node.to_json()))).used_by(&cluster.node.to_json())
}

fn is_class(manifest: &Manifest) -> bool {
    manifest.kind() == "ClusterClass"
}
