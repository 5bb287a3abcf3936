//! Pods, Nodes and workloads. Those of a large dump never become manifests, which would take too much memory.

use std::io::Read;

use fleet::cluster::{Added, ClusterState};
use fleet::{Content, ObjectId};

use super::manifests::Manifests;
use super::unread_workloads::UnreadWorkload;
use crate::read::{Dump, DumpPart, InputError, Parsed, Place};
use crate::report::PassedOver;

/// Past this, a reason points at its object's first line, and not at the field.
const MAX_KEPT_BYTES: usize = 64 << 20;

/// Whether objects of an API version and a kind are of use.
pub type Wants<'w> = &'w dyn Fn(&str, &str) -> bool;

/// The objects that are only in the cluster's state, each with its text or at least its line.
#[derive(Default)]
pub(super) struct Streamed {
    /// In the order of their ids.
    parts: Vec<(ObjectId, DumpPart)>,
    kept_bytes: usize,
}

impl Manifests {
    /// Reads a dump as a stream. Its groups, and what they refer to, become manifests.
    ///
    /// Returns how many of its objects were wanted.
    pub fn add_dump(&mut self, dump: Dump<impl Read>, wants: Wants<'_>) -> usize {
        let (mut wanted, earlier_errors) = (0, std::mem::take(&mut self.errors));
        let errors = dump.parts(|part, errors| {
            wanted += self.add_part(part, wants);
            errors.append(&mut self.errors);
        });
        self.errors = [earlier_errors, errors].concat();
        wanted
    }

    pub(super) fn add_part(&mut self, part: DumpPart, wants: Wants<'_>) -> usize {
        // A small file is one part, of no type.
        if let Some((api_version, kind)) = part.object_type() {
            if !wants(&api_version, &kind) {
                if self.is_for_why && UnreadWorkload::may_be_in(&api_version, &kind, part.source().text()) {
                    self.note_unread_workload(part);
                }
                self.pass_over(PassedOver::OtherDocument);
                return 0;
            }
            if let Some(kind) = ClusterState::reads(&api_version, &kind) {
                match self.stream(&part, kind) {
                    Ok(Added::Group) => {}
                    Ok(_) => return 1,
                    Err(error) => {
                        self.errors.push(error);
                        return 1;
                    }
                }
            }
        }
        let earlier = self.objects().len();
        if part.is_whole_file() && self.is_for_why {
            self.add_whole_file(part.into_source());
        } else {
            part.documents().into_iter().for_each(|document| self.add_parsed(document));
        }
        self.objects()[earlier..].iter().filter(|manifest| wants(manifest.api_version(), manifest.kind())).count()
    }

    fn note_unread_workload(&mut self, part: DumpPart) {
        if let Some(Parsed { location, content: Ok(node), warnings, .. }) = part.documents().pop() {
            self.new_manifest(location, node, warnings);
        }
    }

    fn stream(&mut self, part: &DumpPart, kind: &'static str) -> Result<Added, InputError> {
        let id = self.next_id();
        let added = match part.json() {
            Some(json) => self.cluster.add(id, kind, json),
            None => match part.clone().documents().pop() {
                Some(Parsed { content: Ok(node), .. }) => {
                    self.cluster.add(id, kind, &serde_json::to_string(&node).expect("every key is a string"))
                }
                Some(Parsed { content: Err(unreadable), location, .. }) => return Err(unreadable.at(&location)),
                None => return Ok(Added::Whole),
            },
        };
        let added = added.map_err(|error| InputError {
            place: places_in(part, [&*error.pointer]).remove(0),
            message: error.message,
        })?;

        let (streamed, length) = (&mut self.streamed, part.source().text().len());
        let has_lines = added == Added::WithPlaces && !part.source().is_served();
        if has_lines && streamed.kept_bytes + length <= MAX_KEPT_BYTES {
            streamed.kept_bytes += length;
            // A copy has no spare room.
            streamed.parts.push((id, part.clone()));
        } else {
            self.keep_place(id, part);
        }
        Ok(added)
    }

    pub(super) fn keep_place(&mut self, id: ObjectId, part: &DumpPart) {
        self.streamed.parts.push((id, part.without_text()));
    }

    pub(super) fn streamed(&self, id: ObjectId) -> Option<&DumpPart> {
        let parts = &self.streamed.parts;
        parts.binary_search_by_key(&id, |(id, _)| *id).ok().map(|at| &parts[at].1)
    }

    /// Adds to the cluster's state the pods, Nodes and workloads that were read as manifests.
    pub fn complete_cluster(&mut self, wants: Wants<'_>) {
        for manifest in self.objects.iter().filter(|manifest| wants(manifest.api_version(), manifest.kind())) {
            let Some(kind) = ClusterState::reads(manifest.api_version(), manifest.kind()) else { continue };
            let mut json = manifest.json();
            if let Some(metadata) = json["metadata"].as_object_mut() {
                metadata.insert("namespace".to_owned(), manifest.namespace().into());
            }
            if let Err(error) = self.cluster.add(manifest.id(), kind, &json.to_string()) {
                self.errors.push(InputError { place: manifest.place(&error.pointer), message: error.message });
            }
        }
    }
}

pub(super) fn places_in<'p>(part: &DumpPart, pointers: impl IntoIterator<Item = &'p str>) -> Vec<Place> {
    let parsed = part.clone().documents().pop();
    let place = |pointer| match &parsed {
        Some(Parsed { location, content: Ok(node), .. }) => {
            location.place(node.nearest(pointer).0.unwrap_or(location.start))
        }
        _ => part.place(),
    };
    pointers.into_iter().map(place).map(|place| Place { excerpt: None, ..place }).collect()
}
