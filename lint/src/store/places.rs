//! Finds a snapshot's places in the files.

use std::collections::{BTreeSet, HashMap};

use fleet::{Groups, Key, ObjectId, Snapshot};

use super::Store;
use super::dumps::places_in;
use crate::read::{InputError, Place};
use crate::report::Report;

impl Store {
    /// For a place in an object that was read whole.
    pub(crate) fn place(&self, place: &fleet::Place) -> Place {
        self.manifest(place.object).place(&place.pointer)
    }

    /// For places in any objects, without their excerpts. An object of a large dump is parsed once.
    pub(crate) fn places<'p>(&self, wanted: impl Iterator<Item = &'p fleet::Place>) -> HashMap<fleet::Place, Place> {
        let mut by_object = HashMap::<ObjectId, BTreeSet<&str>>::new();
        for place in wanted {
            by_object.entry(place.object).or_default().insert(&place.pointer);
        }
        let mut found = HashMap::new();
        for (object, pointers) in by_object {
            let places = match self.side(object.side).streamed(object) {
                Some(part) => places_in(part, pointers.iter().copied()),
                None => pointers.iter().map(|pointer| self.manifest(object).place(pointer)).collect(),
            };
            for (pointer, place) in pointers.into_iter().zip(places) {
                found.insert(fleet::Place::new(object, pointer), Place { excerpt: None, ..place });
            }
        }
        found
    }

    /// Adds the objects that could not be read as groups, and the references that lead nowhere.
    pub(crate) fn report_gaps<D>(&self, snapshot: &Snapshot<'_>, groups: &Groups<D>, report: &mut Report) {
        for (object, error) in &groups.errors {
            report.errors.push(InputError { place: self.manifest(*object).place(""), message: error.to_string() });
        }
        let dangling = snapshot.gaps.dangling_references().into_iter();
        report.add_notes(dangling.filter_map(|(holder, key)| {
            let holder = self.manifest(holder);
            let note = match (holder.location.source.is_served(), &*key.kind) {
                (false, _) => note_on_missing(&key),
                // In a cluster, the groups that were made of a class say all that it does.
                (true, "ClusterClass") => return None,
                (true, _) => format!("judged without {key}, which is missing or was not read"),
            };
            Some((holder.place(""), note))
        }));
    }
}

/// In a cluster the object may be about to arrive. Here, less was checked.
pub(crate) fn note_on_missing(key: &Key) -> String {
    format!("judged without {key}, which is not among the manifests")
}
