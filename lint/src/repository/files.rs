//! A tree whose files are each parsed once.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use serde_json::Value;

use super::facts::Facts;
use super::path;
use super::tree::Tree;
use crate::read;
use crate::sources::KUSTOMIZATIONS;
use crate::store::Manifests;

pub(super) const CHART: &str = "Chart.yaml";

pub(super) struct Files<'t> {
    pub tree: &'t Tree,
    facts: RefCell<HashMap<String, Rc<Facts>>>,
    values: RefCell<HashMap<String, Option<Rc<Value>>>>,
    /// The other side, which answers for all files but these.
    other_side: Option<(&'t Files<'t>, &'t BTreeSet<String>)>,
}

impl<'t> Files<'t> {
    pub(super) fn new(tree: &'t Tree) -> Self {
        Self { tree, facts: RefCell::default(), values: RefCell::default(), other_side: None }
    }

    pub(super) fn beside(other: &'t Self, tree: &'t Tree, changed: &'t BTreeSet<String>) -> Self {
        Self { other_side: Some((other, changed)), ..Self::new(tree) }
    }

    /// Saves parsing the files that the store has read whole.
    pub(super) fn with_parsed(self, read: &Manifests) -> Self {
        let whole_files = read.whole_files();
        for file in
            self.tree.paths().iter().filter(|file| self.other_side.is_none_or(|(_, changed)| changed.contains(*file)))
        {
            let facts = whole_files.get(self.tree.shown_name(file)).map(|objects| Facts::of_objects(objects));
            // The store may have moved an object to another namespace, and deployers are followed as they are written.
            self.facts.borrow_mut().extend(facts.filter(|it| it.gitops.is_empty()).map(|it| (file.clone(), it.into())));
        }
        self
    }

    fn holder_of(&self, file: &str) -> &Self {
        self.other_side.filter(|(_, changed)| !changed.contains(file)).map_or(self, |(other, _)| other)
    }

    pub(super) fn facts(&self, file: &str) -> Rc<Facts> {
        let holder = self.holder_of(file);
        let read = || match holder.tree.source(file) {
            Ok(source) if path::is_yaml_or_json(file) => Facts::of_yaml(source, holder.is_chart_template(file)),
            Ok(source) if !path::is_for_people(file) => Facts::of_text(source.text()),
            _ => Facts::default(),
        };
        holder.facts.borrow_mut().entry(file.to_owned()).or_insert_with(|| read().into()).clone()
    }

    /// Of a file with one document. `None` if it is not there, or does not parse.
    pub(super) fn value(&self, file: &str) -> Option<Rc<Value>> {
        let holder = self.holder_of(file);
        let read = || {
            let source = holder.tree.source(file).ok()?;
            let mut documents = read::documents(source).into_iter();
            let Some(first) = documents.next() else { return Some(Value::Null.into()) };
            Some(serde_json::to_value(read::AsWritten(&first.content.ok()?)).ok()?.into())
        };
        holder.values.borrow_mut().entry(file.to_owned()).or_insert_with(read).clone()
    }

    pub(super) fn kustomization_in(&self, folder: &str) -> Option<String> {
        KUSTOMIZATIONS.iter().map(|name| path::child(folder, name)).find(|file| self.tree.has_file(file))
    }

    pub(super) fn is_chart(&self, folder: &str) -> bool {
        self.tree.has_file(&path::child(folder, CHART))
    }

    pub(super) fn is_chart_template(&self, file: &str) -> bool {
        path::ancestors(file).any(|it| path::name_of(it) == "templates" && self.is_chart(path::folder_of(it)))
    }
}
