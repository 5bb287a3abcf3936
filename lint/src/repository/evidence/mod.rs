//! The changed files that a plan has not read, and that may lead to machines.

mod feeders;
mod rendered;
mod strays;
mod terraform;
mod unrendered;
mod values;

use std::collections::BTreeMap;

use super::build::Pair;
use super::comparison::Comparison;
use super::path;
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

    pub(super) fn add_to(self, store: &mut Store, is_in_scope: impl Fn(&str) -> bool) {
        let matters = |file: &&String| self.counts(file) && is_in_scope(file) && !path::is_hidden(file);
        let first = self.change.sides.changed.iter().filter(matters).find(|file| self.change.says_something_new(file));
        store.first_changed_file = first.map(|file| self.shown(file).to_owned());
        store.unrendered.extend(self.unread.into_values());
    }
}
