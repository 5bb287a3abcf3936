//! Finds an object by its key. Environments often repeat names, so the nearest one counts.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::Path;

use super::content::Content;
use super::key::Key;

#[derive(Default)]
pub(super) struct Index<'s> {
    all: Nearest<'s>,
    /// These are empty if no object has an environment.
    by_environment: HashMap<&'s str, Nearest<'s>>,
    shared: Nearest<'s>,
    /// As in `classes/prod`, which is for `pools/prod` and not for `pools/test`.
    shared_by_folder_name: HashMap<Option<&'s OsStr>, Nearest<'s>>,
}

/// For each key, and for a file and each folder above it, the least deep object below.
#[derive(Default)]
struct Nearest<'s>(HashMap<&'s Key, HashMap<&'s Path, &'s dyn Content>>);

impl<'s> Index<'s> {
    pub(super) fn new(objects: &[&'s dyn Content]) -> Self {
        let has_environments = objects.iter().any(|object| object.known_environment().is_some());
        let mut index = Self::default();
        for &object in objects {
            index.all.add(object);
            if let Some(environment) = object.known_environment() {
                index.by_environment.entry(&environment.name).or_default().add(object);
            }
            if has_environments && object.is_shared() {
                index.shared.add(object);
                index.shared_by_folder_name.entry(folder_name(object)).or_default().add(object);
            }
        }
        index
    }

    /// An object of a known environment does not see what belongs to another.
    pub(super) fn find(&self, key: &Key, asker: &dyn Content) -> Option<&'s dyn Content> {
        let file = asker.origin();
        match asker.known_environment().and_then(|environment| self.by_environment.get(&*environment.name)) {
            Some(own) => {
                let alike = || self.shared_by_folder_name.get(&folder_name(asker))?.find(key, file);
                own.find(key, file).or_else(alike).or_else(|| self.shared.find(key, file))
            }
            None => self.all.find(key, file),
        }
    }
}

impl<'s> Nearest<'s> {
    fn add(&mut self, object: &'s dyn Content) {
        let depth = |object: &dyn Content| object.origin().components().count();
        let nearest = self.0.entry(object.key()).or_default();
        for folder in upward_from(object.origin()) {
            let held = nearest.entry(folder).or_insert(object);
            // Among equals the last wins, as in an apply.
            if depth(*held) >= depth(object) {
                *held = object;
            }
        }
    }

    /// Of several, the one that shares the deepest folder with `file`.
    fn find(&self, key: &Key, file: &Path) -> Option<&'s dyn Content> {
        let nearest = self.0.get(key)?;
        upward_from(file).find_map(|folder| nearest.get(folder).copied())
    }
}

fn folder_name(object: &dyn Content) -> Option<&OsStr> {
    object.origin().parent()?.file_name()
}

/// An absolute path has no empty ancestor, and all objects must share one.
fn upward_from(file: &Path) -> impl Iterator<Item = &Path> {
    file.ancestors().chain([Path::new("")])
}
