//! Gives each place in the fleet's plan its file, its line and its path, and each cause its words.

use std::collections::HashMap;

use fleet::plan::{Cause, GroupChange};
use fleet::{Side, Sourced};

use crate::read::{Place, bounded};
use crate::report::{ReportedCause, ReportedChange};
use crate::store::{Manifest, Store};

pub(super) struct Placer<'m> {
    store: &'m Store,
    /// One line of a class is the cause for thousands of groups, so each is looked up once.
    known: HashMap<fleet::Place, FieldInFile>,
}

#[derive(Clone)]
struct FieldInFile {
    place: Place,
    /// As in `spec.taints[0].key`.
    path: String,
    is_in_base: bool,
}

impl<'m> Placer<'m> {
    pub(super) fn new(store: &'m Store) -> Self {
        Self { store, known: HashMap::new() }
    }

    /// `folder` is set where several environments have an object of that name.
    pub(super) fn change(&mut self, change: GroupChange, folder: Option<String>) -> ReportedChange {
        let causes = change.causes.iter().map(|cause| self.cause(cause, &change)).collect();
        let GroupChange { group, effects, before, after, machines, replaces_only_some, pace, nodes, causes: _ } =
            change;
        ReportedChange {
            place: place_without_excerpt(self.store.manifest(group.place.object), &group.place.pointer),
            kind: bounded(&group.kind),
            namespace: bounded(&group.namespace),
            cluster: group.cluster.as_deref().map(bounded),
            name: bounded(&group.name),
            control_plane: group.is_control_plane,
            folder,
            effects,
            before,
            after,
            machines,
            replaces_only_some,
            pace: pace.map(|pace| pace.to_string()),
            nodes,
            causes,
        }
    }

    fn cause(&mut self, cause: &Sourced<Cause>, change: &GroupChange) -> ReportedCause {
        let FieldInFile { place, path, is_in_base } = self.field(&cause.place);
        ReportedCause { place, path, effect: cause.value.effect(), message: change.message(&cause.value), is_in_base }
    }

    fn field(&mut self, place: &fleet::Place) -> FieldInFile {
        let look_up = || {
            let manifest = self.store.manifest(place.object);
            let own = || (place_without_excerpt(manifest, &place.pointer), place.object.side == Side::Base);
            let (in_file, is_in_base) = manifest.edited_place(&place.pointer).unwrap_or_else(own);
            FieldInFile { place: in_file, path: manifest.node.path_of(&place.pointer), is_in_base }
        };
        self.known.entry(place.clone()).or_insert_with(look_up).clone()
    }
}

/// The field, or else its nearest parent. A plan shows no excerpts, and to hide the secrets in one is slow.
fn place_without_excerpt(manifest: &Manifest, pointer: &str) -> Place {
    if manifest.rendered.is_some() {
        return Place { excerpt: None, ..manifest.place(pointer) };
    }
    let (span, _) = manifest.node.nearest(pointer);
    Place { excerpt: None, ..manifest.location.place(span.unwrap_or(manifest.location.start)) }
}
