//! One state of a fleet: its objects, what runs in it, and what is not known of it.

mod class;
mod content;
mod gaps;
mod index;
mod key;
mod lookups;
mod neighbours;
mod object;
mod pairing;
mod running;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use class::Class;
pub use content::{Content, Environment};
pub use gaps::{Gaps, Unread, UnreadCause};
use index::Index;
pub use key::Key;
pub use lookups::Lookups;
use neighbours::Namespaces;
use node_autoscaling_policy::{Policy, User};
pub use object::Object;
pub use pairing::pair;
pub(crate) use running::PoolNode;

use crate::cluster::ClusterState;
use crate::place::ObjectId;

/// What the store has of one side.
pub struct SnapshotInput<'s> {
    /// In the order of their ids.
    pub objects: Vec<&'s dyn Content>,
    pub cluster: &'s ClusterState,
    pub unread: Vec<Unread>,
}

pub struct Snapshot<'s> {
    /// The groups are as this policy would admit them from this user.
    pub policy: &'s Policy,
    pub user: &'s User,
    /// Its Nodes, pods and autoscalers.
    pub cluster: &'s ClusterState,
    pub gaps: Gaps,
    objects: Vec<&'s dyn Content>,
    index: Index<'s>,
    /// Each is read when a Cluster first asks for it.
    classes: RefCell<HashMap<ObjectId, Class>>,
    running: OnceCell<running::RunningIndex>,
    /// Empty unless a total is set.
    namespaces: Namespaces,
}

impl<'s> Snapshot<'s> {
    pub fn new(input: SnapshotInput<'s>, policy: &'s Policy, user: &'s User) -> Self {
        let SnapshotInput { objects, cluster, unread } = input;
        let kinds = objects.iter().map(|object| &*object.key().kind).chain(cluster.kinds());
        Self {
            policy,
            user,
            cluster,
            gaps: Gaps::new(kinds, unread),
            index: Index::new(&objects),
            objects,
            classes: RefCell::default(),
            running: OnceCell::new(),
            namespaces: Namespaces::default(),
        }
    }

    /// In the order of the input. A large dump's pods and Nodes are only in [`cluster`](Self::cluster).
    pub fn objects(&self) -> impl Iterator<Item = Object<'_>> {
        self.objects.iter().map(|content| Object::new(self, *content))
    }

    /// # Panics
    ///
    /// If it is not among [`objects`](Self::objects).
    pub fn object(&self, id: ObjectId) -> Object<'_> {
        let at = self.objects.binary_search_by_key(&id, |object| object.id()).expect("the object is in this snapshot");
        Object::new(self, self.objects[at])
    }
}
