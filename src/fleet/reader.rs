//! Builds the model from a set of objects.

use std::collections::HashSet;

use serde_json::Value;

use super::describe::{Describer, Running};
use super::fact::ObjectId;
use super::group::{Group, Made};
use super::lookups::{Classes, Lookups};
use super::objects::Objects;
use crate::engine::{Lookup, Policy, RequestError, Sources};

pub struct Reader<'r> {
    policy: &'r Policy,
    objects: &'r dyn Objects,
    reads_nodes: bool,
    classes: Classes,
}

/// The groups on one side of a change.
#[derive(Default)]
pub struct Fleet {
    pub groups: Vec<Group>,
    /// The objects that are too large to read.
    pub errors: Vec<(ObjectId, RequestError)>,
}

impl<'r> Reader<'r> {
    pub fn new(policy: &'r Policy, objects: &'r dyn Objects) -> Self {
        Self { policy, objects, reads_nodes: false, classes: Classes::default() }
    }

    /// Also follows each group's references to its bootstrap config and its infrastructure, and keeps the groups that
    /// are being deleted.
    pub fn with_nodes(self) -> Self {
        Self { reads_nodes: true, ..self }
    }

    /// A pool entry is left out where the group that was made of it is there too, as that has the running count.
    pub fn fleet(&self, objects: impl IntoIterator<Item = ObjectId>) -> Fleet {
        let mut fleet = Fleet::default();
        for object in objects {
            match self.groups(object, None) {
                Ok(groups) => fleet.groups.extend(groups),
                Err(error) => fleet.errors.push((object, error)),
            }
        }
        drop_entries_that_have_groups(&mut fleet.groups);
        fleet
    }

    /// The node group, the NodePool or the pool entries that an object is or holds, as the policy would admit them.
    pub fn groups(&self, object: ObjectId, old: Option<ObjectId>) -> Result<Vec<Group>, RequestError> {
        self.groups_near(object, old, object)
    }

    /// The same, with the objects that it refers to taken from around `near`.
    pub fn groups_near(
        &self,
        object: ObjectId,
        old: Option<ObjectId>,
        near: ObjectId,
    ) -> Result<Vec<Group>, RequestError> {
        self.read(object, old, near, &|_, _| None)
    }

    /// As [`groups`](Self::groups), and says what the update does to each running count.
    pub fn groups_after(
        &self,
        object: ObjectId,
        old: Option<ObjectId>,
        running: Running<'_>,
    ) -> Result<Vec<Group>, RequestError> {
        self.read(object, old, object, running)
    }

    fn read(
        &self,
        object: ObjectId,
        old: Option<ObjectId>,
        near: ObjectId,
        running: Running<'_>,
    ) -> Result<Vec<Group>, RequestError> {
        let current = Lookups::new(self.objects, &self.classes, object, near);
        let previous = old.map(|old| Lookups::new(self.objects, &self.classes, old, old));
        let sources = Sources { current: &current, previous: previous.as_ref().map(|it| it as &dyn Lookup) };
        let (environment, reads_nodes, mut groups) = (&self.objects.environment(object), self.reads_nodes, Vec::new());
        let request = self.objects.request(object, old);
        let request = if reads_nodes { without_deletion(request) } else { request };
        self.policy.each_group(&request, sources, reads_nodes, &mut |group| {
            groups.extend(Describer { group: &group, origin: &current, environment, reads_nodes, running }.describe());
        })?;
        Ok(groups)
    }
}

/// The policy skips an object that is being deleted, but its Nodes may still run.
fn without_deletion(request: String) -> String {
    let Ok(mut json) = serde_json::from_str::<Value>(&request) else { return request };
    json.pointer_mut("/object/metadata/deletionTimestamp").map(Value::take).map_or(request, |_| json.to_string())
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
