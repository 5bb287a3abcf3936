//! The one store of objects. Each has its side and its origin, whichever source it came from.

mod dumps;
mod flux;
mod found;
mod kinds;
mod kustomization;
mod manifest;
mod manifests;
mod misplaced_keys;
mod places;
mod rendering;
mod served;
mod text_warnings;
mod unknown_fields;
mod unread_workloads;

pub use dumps::Wants;
use fleet::{Content, ObjectId, Side, Snapshot, SnapshotInput, Unread, UnreadCause};
pub use flux::FluxKustomization;
pub use kinds::Kinds;
pub use kustomization::Kustomization;
pub use manifest::Manifest;
#[cfg(feature = "cli")]
pub(crate) use manifest::group_and_version;
pub(crate) use manifests::Entry;
pub use manifests::Manifests;
use node_autoscaling_policy::{Policy, User};
pub(crate) use places::note_on_missing;
pub use rendering::{Edit, Rendering};
pub(crate) use unread_workloads::UnreadWorkload;

use crate::read::InputError;

pub struct Store {
    pub head: Manifests,
    pub base: Manifests,
    pub live: Manifests,
    /// The files that differ between the base and the head, and that no source has made objects of.
    pub unrendered: Vec<Unrendered>,
    /// If no group can be seen, nothing shows that this file is harmless.
    pub first_changed_file: Option<String>,
    /// Whether there are groups that the change does not reach, and that were left out for that reason.
    pub has_unrendered_groups: bool,
}

/// A file that has changed, that may lead to machines, and that was not read.
pub struct Unrendered {
    pub file: String,
    /// Why it was not read, and what to do.
    pub message: String,
    pub is_only_in_base: bool,
    /// Whether whole objects may have moved into it, or out of it.
    pub may_hold_objects: bool,
    /// Whether a renderer has failed on the head.
    pub is_failure: bool,
}

impl Default for Store {
    fn default() -> Self {
        Self::in_namespace("default")
    }
}

impl Store {
    /// An empty store, with the namespace for objects that name none.
    pub fn in_namespace(namespace: &str) -> Self {
        Self {
            head: Manifests::new(Side::Head, namespace),
            base: Manifests::new(Side::Base, namespace),
            live: Manifests::new(Side::Live, namespace),
            unrendered: Vec::new(),
            first_changed_file: None,
            has_unrendered_groups: false,
        }
    }

    /// A store whose head is one file.
    pub fn of_text(name: &str, text: &str) -> Self {
        let mut store = Self::default();
        store.head.add(name, text);
        store
    }

    fn side(&self, side: Side) -> &Manifests {
        match side {
            Side::Head => &self.head,
            Side::Base => &self.base,
            Side::Live => &self.live,
        }
    }

    pub(crate) fn manifest(&self, id: ObjectId) -> &Manifest {
        self.side(id.side).get(id).expect("an id leads to what it was made for")
    }

    /// One side, with what it lacks.
    pub fn snapshot<'s>(&'s self, side: Side, policy: &'s Policy, user: &'s User) -> Snapshot<'s> {
        let manifests = self.side(side);
        let unrendered = self.unrendered.iter().filter(|_| side != Side::Live).map(Unrendered::as_gap);
        let input = SnapshotInput {
            objects: manifests.iter().map(|manifest| manifest as &dyn Content).collect(),
            cluster: &manifests.cluster,
            unread: manifests.errors.iter().map(gap_of).chain(unrendered).collect(),
        };
        Snapshot::new(input, policy, user)
    }
}

impl Unrendered {
    fn as_gap(&self) -> Unread {
        let cause = if self.may_hold_objects { UnreadCause::Template } else { UnreadCause::Modifier };
        Unread { file: self.file.clone(), cause }
    }
}

pub(crate) fn gap_of(error: &InputError) -> Unread {
    Unread { file: error.place.file.clone(), cause: UnreadCause::Error }
}
