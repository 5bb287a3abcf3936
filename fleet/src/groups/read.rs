//! Reads the groups of a snapshot, or of one of its objects.

use std::collections::HashSet;

use node_autoscaling_policy::{Depth, Lookup, RequestError, Write};
use serde_json::Value;

use super::describe::{Describer, RunningCounts};
use super::group::{Group, Made};
use crate::{Lookups, Object, ObjectId, Snapshot, Unread, UnreadCause};

const KINDS_WITH_GROUPS: [&str; 5] = ["MachineDeployment", "MachineSet", "MachinePool", "Cluster", "NodePool"];

pub struct Groups<G = Group> {
    pub groups: Vec<G>,
    /// The objects that are too large to read.
    pub errors: Vec<(ObjectId, RequestError)>,
}

impl Snapshot<'_> {
    /// A pool entry is left out where the group that was made of it is there too, as that has the running count.
    ///
    /// With [`Depth::Nodes`], the groups that are being deleted are kept.
    pub fn groups(&self, depth: Depth) -> Groups {
        let mut all = Groups { groups: Vec::new(), errors: Vec::new() };
        for object in self.objects().filter(|object| KINDS_WITH_GROUPS.contains(&&*object.key().kind)) {
            match Reading::of(object, depth).groups() {
                Ok(groups) => all.groups.extend(groups),
                Err(error) => {
                    let file = object.origin().display().to_string();
                    self.gaps.add_unread(Unread { file, cause: UnreadCause::Error });
                    all.errors.push((object.id(), error));
                }
            }
        }
        drop_entries_that_have_groups(&mut all.groups);
        all
    }
}

impl<'s> Object<'s> {
    /// The node group, the NodePool or the pool entries that it is or holds, with their sizes.
    pub fn groups(self) -> Result<Vec<Group>, RequestError> {
        Reading::of(self, Depth::Sizes).groups()
    }

    /// The same, with the objects that it refers to taken from around `near`.
    pub fn groups_near(self, near: Object<'s>) -> Result<Vec<Group>, RequestError> {
        Reading { near, ..Reading::of(self, Depth::Sizes) }.groups()
    }

    /// As [`groups`](Self::groups), and says what the update from `old` does to each running count.
    pub fn groups_after(self, old: Option<Object<'s>>, running: RunningCounts<'s>) -> Result<Vec<Group>, RequestError> {
        Reading { old, running, ..Reading::of(self, Depth::Sizes) }.groups()
    }
}

struct Reading<'s> {
    object: Object<'s>,
    old: Option<Object<'s>>,
    /// The object whose neighbours answer its references.
    near: Object<'s>,
    depth: Depth,
    running: RunningCounts<'s>,
}

impl<'s> Reading<'s> {
    fn of(object: Object<'s>, depth: Depth) -> Self {
        Self { object, old: None, near: object, depth, running: &|_, _| None }
    }

    fn groups(self) -> Result<Vec<Group>, RequestError> {
        let Self { object, old, near, depth, running } = self;
        let (snapshot, reads_nodes) = (object.snapshot, depth == Depth::Nodes);
        let (mut json, old_json) = (object.json(), old.map(|old| old.json()));
        if reads_nodes {
            // The policy skips an object that is being deleted, but its Nodes may still run.
            json.pointer_mut("/metadata/deletionTimestamp").map(Value::take);
        }
        let write =
            Write { object: &json, old: old_json.as_ref(), namespace: &object.key().namespace, user: snapshot.user };
        let (lookups, old_lookups) = (&Lookups::near(object, [near]), old.map(Lookups::new));
        let previous = old_lookups.as_ref().map(|lookups| lookups as &dyn Lookup);

        let (environment, mut groups) = (&object.environment(), Vec::new());
        snapshot.policy.each_group(write, lookups, previous, depth, &mut |group| {
            groups.extend(Describer { group: &group, lookups, environment, reads_nodes, running }.describe());
        })?;
        Ok(groups)
    }
}

/// What shows that a group was made of an entry, and not of one of the same name in another environment.
#[derive(PartialEq, Eq, Hash)]
enum Tie {
    Environment(String),
    ClusterUid(String),
}

fn drop_entries_that_have_groups(groups: &mut Vec<Group>) {
    let keys = |group: &Group, uids: &[String]| -> Vec<_> {
        let id = &group.id;
        let ties = uids.iter().cloned().map(Tie::ClusterUid).chain([Tie::Environment(id.environment.clone())]);
        ties.map(|tie| (tie, id.namespace.clone(), id.cluster.clone(), id.kind, group.subject.pool.clone())).collect()
    };
    let keys_if_made = |group: &Group| match &group.made {
        Made::FromEntry { owner_uids } => keys(group, owner_uids),
        _ => Vec::new(),
    };
    let made: HashSet<_> = groups.iter().flat_map(keys_if_made).collect();
    groups.retain(|group| match &group.made {
        Made::Later { cluster_uid } => !keys(group, cluster_uid.as_slice()).iter().any(|key| made.contains(key)),
        _ => true,
    });
}
