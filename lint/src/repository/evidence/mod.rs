//! The changed files that a plan has not read, and that may lead to machines.

mod cluster_queries;
mod constructors;
mod feeders;
mod programs;
mod rendered;
mod strays;
mod terraform;
mod unrendered;
mod values;

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::build::Pair;
use super::comparison::Comparison;
use super::kinds::Deployer;
use super::path;
use crate::read::InputError;
use crate::store::{Store, Unrendered};

pub(super) struct Evidence<'e> {
    change: Comparison<'e>,
    is_excluded: &'e dyn Fn(&str) -> bool,
    /// By file. The first reason counts.
    unread: BTreeMap<String, Unrendered>,
}

/// Whether whole objects may have moved into what was not read, or out of it.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Objects,
    /// Objects of the head that a renderer should have given.
    UncheckedObjects,
    Settings,
}

impl<'e> Evidence<'e> {
    pub(super) fn new(change: Comparison<'e>, is_excluded: &'e dyn Fn(&str) -> bool) -> Self {
        Self { change, is_excluded, unread: BTreeMap::new() }
    }

    /// Whether a changed file is one that the user wants to hear about.
    fn counts(&self, file: &str) -> bool {
        !path::is_for_people(file) && !(self.is_excluded)(file)
    }

    fn shown<'f>(&'f self, file: &'f str) -> &'f str {
        self.change.tree_with(file).shown_name(file)
    }

    fn add(&mut self, file: &str, message: &str, holds: Holds) {
        if self.counts(file) && !self.unread.contains_key(file) {
            let trees = &self.change.sides.trees;
            let unrendered = Unrendered {
                file: self.shown(file).to_owned(),
                message: message.to_owned(),
                is_only_in_base: trees.before.has_file(file) && !trees.after.has_file(file),
                may_hold_objects: holds != Holds::Settings,
                is_failure: holds == Holds::UncheckedObjects,
            };
            self.unread.insert(file.to_owned(), unrendered);
        }
    }

    /// Puts a build's change down to the files that made it.
    fn add_for(&mut self, pair: Pair<'_>, message: &str, holds: Holds) {
        for file in self.change.causes(pair) {
            self.add(&file, message, holds);
        }
    }

    pub(super) fn add_submodule(&mut self, path: &str) {
        self.add(path, "this submodule is at another commit, and its files were not compared", Holds::Settings);
    }

    /// A deployer that is no longer understood must not look removed, nor one that is mended look new.
    fn add_broken_deployers(&self, store: &mut Store) {
        for file in self.change.sides.changed.iter().filter(|file| self.counts(file) && path::is_yaml_or_json(file)) {
            let facts = self.change.files.map(|files| files.facts(file));
            let deployers =
                facts.as_ref().map(|it| it.gitops.iter().filter(|it| Deployer::of(&it.value).is_some()).count());
            let (broken, side) = match deployers.after.cmp(&deployers.before) {
                _ if self.change.files.any(|files| files.is_chart_template(file)) => continue,
                Ordering::Less => (&facts.after, &mut store.head),
                Ordering::Greater => (&facts.before, &mut store.base),
                Ordering::Equal => continue,
            };
            let fault = match broken.broken_at {
                Some(_) => "does not parse",
                None if broken.has_mistyped_document => "has a misspelled or missing kind or apiVersion",
                None => continue,
            };
            let mut error =
                InputError::in_file(self.shown(file), format!("a document {fault}, so what it deploys is not known"));
            (error.place.line, error.place.column) = (broken.broken_at, broken.broken_at.and(Some(1)));
            if side.errors.iter().all(|known| known.place.file != error.place.file) {
                side.errors.push(error);
            }
        }
    }

    pub(super) fn add_to(self, store: &mut Store, is_in_scope: impl Fn(&str) -> bool) {
        self.add_broken_deployers(store);
        let matters = |file: &&String| self.counts(file) && is_in_scope(file) && !path::is_hidden(file);
        let first = self.change.sides.changed.iter().filter(matters).find(|file| self.change.says_something_new(file));
        store.first_changed_file = first.map(|file| self.shown(file).to_owned());
        store.unrendered.extend(self.unread.into_values());
    }
}
