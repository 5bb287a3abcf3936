//! Gives each of the engine's places its file, its line and its path.

use std::collections::HashMap;

use fleet::{Side, plan};

use crate::read::{Place, bounded};
use crate::report::{Cause, Change};
use crate::store::Store;

pub(super) struct Placer<'m> {
    store: &'m Store,
    /// One line of a class is the cause for thousands of groups.
    known: HashMap<(fleet::ObjectId, String), (Place, String)>,
}

impl<'m> Placer<'m> {
    pub(super) fn new(store: &'m Store) -> Self {
        Self { store, known: HashMap::new() }
    }

    pub(super) fn change(&mut self, change: plan::Change) -> Change {
        let plan::Change { subject, effects, before, after, machines, pace, nodes, causes } = change;
        Change {
            place: Place { excerpt: None, ..self.store.place(&subject.place) },
            kind: bounded(&subject.kind),
            namespace: bounded(&subject.namespace),
            cluster: subject.cluster.as_deref().map(bounded),
            name: bounded(&subject.name),
            control_plane: subject.is_control_plane,
            folder: None,
            effects,
            before,
            after,
            machines,
            pace,
            nodes,
            causes: causes.into_iter().map(|cause| self.cause(cause)).collect(),
        }
    }

    fn cause(&mut self, plan::Cause { effect, place, message }: plan::Cause) -> Cause {
        let (manifest, is_in_base) = (self.store.manifest(place.object), place.object.side == Side::Base);
        let (place, path) = self.known.entry((place.object, place.pointer)).or_insert_with_key(|(_, pointer)| {
            (Place { excerpt: None, ..manifest.place(pointer) }, manifest.node.path_of(pointer))
        });
        Cause { place: place.clone(), path: path.clone(), effect, message, is_in_base }
    }
}
