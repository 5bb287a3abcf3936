//! Reads the groups of a snapshot, or of one of its objects.

use std::collections::HashSet;

use model::Change;
use model::document::Arena;
use node_autoscaling_policy::{Admitted, Depth, Lookup, RequestError, Write};
use serde_json::Value;

use super::describe::{Describer, RunningCounts};
use super::details::Details;
use super::group::{Group, Made, ScaledKind};
use crate::{Lookups, Object, ObjectId, Snapshot, Unread, UnreadCause};

const KINDS_WITH_GROUPS: [&str; 5] = ["MachineDeployment", "MachineSet", "MachinePool", "Cluster", "NodePool"];

/// A pool entry is left out where the group that was made of it is there too, as that has the running count.
pub struct Groups<D = ()> {
    pub groups: Vec<Group<D>>,
    /// The objects that are too large to read.
    pub errors: Vec<(ObjectId, RequestError)>,
}

impl Snapshot<'_> {
    /// Its groups with their counts and limits, without those that are being deleted.
    pub fn groups(&self) -> Groups {
        self.groups_by(|object| object.groups())
    }

    /// Its groups with their details. Those that are being deleted are kept, as their Nodes may still run.
    pub fn detailed_groups<'a>(&self, arena: &'a Arena) -> Groups<Details<'a>> {
        self.groups_by(|object| {
            GroupReading::of(object).groups_with(Depth::Nodes, |group, admitted, lookups| {
                Details::read(group, admitted, object, lookups, arena)
            })
        })
    }

    fn groups_by<D>(&self, read: impl Fn(Object<'_>) -> Result<Vec<Group<D>>, RequestError>) -> Groups<D> {
        let mut all = Groups { groups: Vec::new(), errors: Vec::new() };
        for object in self.objects().filter(|object| KINDS_WITH_GROUPS.contains(&&*object.key().kind)) {
            match read(object) {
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
    /// The node group, the NodePool or the pool entries that it is or holds, with their counts and limits.
    pub fn groups(self) -> Result<Vec<Group>, RequestError> {
        GroupReading::of(self).groups()
    }

    /// The same, with the objects that it refers to taken from around `near`.
    pub fn groups_near(self, near: Object<'s>) -> Result<Vec<Group>, RequestError> {
        GroupReading { near: Change { before: near, after: near }, ..GroupReading::of(self) }.groups()
    }

    /// As [`groups`](Self::groups), and says what the update from `old` does to each running count. `near` is
    /// as for [`groups_near`](Self::groups_near), for each side.
    pub fn groups_after(
        self,
        old: Option<Object<'s>>,
        near: Change<Object<'s>>,
        running: RunningCounts<'s>,
    ) -> Result<Vec<Group>, RequestError> {
        GroupReading { object: self, old, near, running }.groups()
    }
}

/// One object on its way through the policy.
struct GroupReading<'s> {
    object: Object<'s>,
    old: Option<Object<'s>>,
    /// The object whose neighbours answer its references, and the one for those of `old`.
    near: Change<Object<'s>>,
    running: RunningCounts<'s>,
}

impl<'s> GroupReading<'s> {
    fn of(object: Object<'s>) -> Self {
        Self { object, old: None, near: Change { before: object, after: object }, running: &|_, _| None }
    }

    fn groups(self) -> Result<Vec<Group>, RequestError> {
        self.groups_with(Depth::Counts, |_, _, _| Ok(()))
    }

    fn groups_with<D>(
        self,
        depth: Depth,
        details: impl Fn(&Group, &Admitted<'_, '_>, &Lookups<'_>) -> Result<D, RequestError>,
    ) -> Result<Vec<Group<D>>, RequestError> {
        let Self { object, old, near, running } = self;
        let mut json = object.json();
        if depth == Depth::Nodes {
            // The policy skips an object that is being deleted.
            json.pointer_mut("/metadata/deletionTimestamp").map(Value::take);
        }
        let old_json = old.map(|old| old.json());
        let namespace = &object.key().namespace;
        let write = Write { object: &json, old: old_json.as_ref(), namespace, user: object.snapshot.user };
        let lookups = &Lookups::near(object, [near.after]);
        let old_lookups = old.map(|old| Lookups::near(old, [near.before]));
        let previous = old_lookups.as_ref().map(|lookups| lookups as &dyn Lookup);

        let environment = &object.environment();
        let mut groups = Vec::new();
        object.snapshot.policy.each_group(write, lookups, previous, depth, &mut |admitted| {
            let describer = Describer { admitted: &admitted, lookups, environment, running };
            if let Some(group) = describer.describe() {
                groups.push(details(&group, &admitted, lookups).map(|details| group.with_details(details)));
            }
        })?;
        groups.into_iter().collect()
    }
}

/// What a pool entry shares with the group that was made of it.
#[derive(PartialEq, Eq, Hash)]
struct EntryIdentity {
    tie: Tie,
    namespace: String,
    cluster: Option<String>,
    kind: ScaledKind,
    entry: Option<String>,
}

/// What shows that a group was made of an entry, and not of one of the same name in another environment.
#[derive(PartialEq, Eq, Hash)]
enum Tie {
    Environment(String),
    ClusterUid(String),
}

fn drop_entries_that_have_groups<D>(groups: &mut Vec<Group<D>>) {
    let mut made = HashSet::new();
    for group in groups.iter() {
        if let Made::FromEntry { owner_uids } = &group.made {
            made.extend(entry_identities(group, owner_uids));
        }
    }
    groups.retain(|group| match &group.made {
        Made::Later { cluster_uid } => !entry_identities(group, cluster_uid.as_slice()).any(|it| made.contains(&it)),
        Made::Directly | Made::FromEntry { .. } => true,
    });
}

fn entry_identities<D>(group: &Group<D>, cluster_uids: &[String]) -> impl Iterator<Item = EntryIdentity> {
    let by_uid = cluster_uids.iter().cloned().map(Tie::ClusterUid);
    by_uid.chain([Tie::Environment(group.id.environment.clone())]).map(|tie| EntryIdentity {
        tie,
        namespace: group.id.namespace.clone(),
        cluster: group.id.cluster.clone(),
        kind: group.id.kind,
        entry: group.subject.pool.clone(),
    })
}
