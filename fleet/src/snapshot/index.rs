//! Finds an object by its key. Environments often repeat names, so the nearest one counts.

use std::collections::HashMap;
use std::path::Path;

use super::content::Content;
use super::key::Key;

/// For each key, and for a file and each folder above it, the least deep object below.
#[derive(Default)]
pub(super) struct Index<'s>(HashMap<&'s Key, HashMap<&'s Path, &'s dyn Content>>);

impl<'s> Index<'s> {
    pub(super) fn new(objects: &[&'s dyn Content]) -> Self {
        let depth = |object: &dyn Content| object.origin().components().count();
        let mut index = Self::default();
        for &object in objects {
            let nearest = index.0.entry(object.key()).or_default();
            for folder in upward_from(object.origin()) {
                let held = nearest.entry(folder).or_insert(object);
                // Among equals the last wins, as in an apply.
                if depth(*held) >= depth(object) {
                    *held = object;
                }
            }
        }
        index
    }

    /// Of several, the one that shares the deepest folder with `file`.
    pub(super) fn find(&self, key: &Key, file: &Path) -> Option<&'s dyn Content> {
        let nearest = self.0.get(key)?;
        upward_from(file).find_map(|folder| nearest.get(folder).copied())
    }
}

/// An absolute path has no empty ancestor, and all objects must share one.
fn upward_from(file: &Path) -> impl Iterator<Item = &Path> {
    file.ancestors().chain([Path::new("")])
}
