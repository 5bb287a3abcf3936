//! The groups that share a namespace with one object, in the cluster that it is meant for.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use node_autoscaling_policy::{Census, Lookup, ObjectRef};
use serde_json::{Value, json};

use super::Snapshot;
use super::key::Key;
use super::object::Object;
use crate::place::ObjectId;

const COUNTED_KINDS: [&str; 5] = ["MachineDeployment", "MachineSet", "MachinePool", "Cluster", "NodePool"];

#[derive(Default)]
pub(super) struct Namespaces {
    by_name: OnceCell<HashMap<String, Namespace>>,
    /// By the policy's key for a census, and by the cluster.
    censuses: RefCell<HashMap<(String, String), Rc<Census>>>,
}

#[derive(Default)]
struct Namespace {
    objects: Vec<ObjectId>,
    /// Whether two plain folders have an object of one name. Each folder is then taken for a cluster of its own.
    has_namesakes: bool,
}

/// Answers the lookups of a census. They leave no gaps in the snapshot, as each object reports its own.
pub(super) struct Neighbours<'s>(pub Object<'s>);

impl<'s> Neighbours<'s> {
    pub(super) fn census(&self, key: &str, take: &dyn Fn(&dyn Lookup) -> Census) -> Rc<Census> {
        // Its list leaves it out, so no other object can share that.
        if self.0.key().name.is_empty() {
            return Rc::new(take(self));
        }
        let mut censuses = self.0.snapshot.namespaces.censuses.borrow_mut();
        Rc::clone(censuses.entry((key.to_owned(), self.cluster_of(self.0))).or_insert_with(|| Rc::new(take(self))))
    }

    fn namespace(&self) -> Option<&'s Namespace> {
        let snapshot = self.0.snapshot;
        snapshot.namespaces.by_name.get_or_init(|| by_name(snapshot)).get(&self.0.key().namespace)
    }

    /// Equal for two objects that are applied to one cluster.
    fn cluster_of(&self, object: Object<'_>) -> String {
        match object.known_environment().filter(|it| !it.name.is_empty()) {
            Some(environment) => format!("environment {}", environment.name),
            None if self.namespace().is_some_and(|it| it.has_namesakes) => format!("folder {}", object.environment()),
            None => String::new(),
        }
    }

    fn list(&self, kind: &Key) -> Value {
        let own_cluster = self.cluster_of(self.0);
        let ids = self.namespace().into_iter().flat_map(|namespace| &namespace.objects);
        let (mut by_name, mut objects) = (HashMap::new(), Vec::new());
        for object in ids.map(|id| self.0.snapshot.object(*id)) {
            let key = object.key();
            if key.kind != kind.kind || key.group != kind.group || self.cluster_of(object) != own_cluster {
                continue;
            }
            if !key.name.is_empty() {
                // The last of a name wins, as in an apply.
                by_name.insert(&key.name, object);
            } else if object.id() != self.0.id() {
                objects.push(object);
            }
        }
        objects.extend(by_name.into_values());
        objects.sort_unstable_by_key(|object| object.id());
        json!({ "items": objects.into_iter().map(as_stored).collect::<Value>() })
    }
}

impl Lookup for Neighbours<'_> {
    fn get(&self, wanted: ObjectRef<'_>) -> Result<Option<Value>, String> {
        let key = Key::in_version(wanted.api_version, wanted.kind, wanted.namespace, wanted.name);
        Ok(if key.name.is_empty() { Some(self.list(&key)) } else { self.0.find(&key).map(|found| found.json()) })
    }
}

/// The API server gives each object that has only a `generateName` a name of its own.
fn as_stored(object: Object<'_>) -> Value {
    let mut json = object.json();
    if let Some(metadata) = json["metadata"].as_object_mut().filter(|_| object.key().name.is_empty()) {
        let start = metadata.get("generateName").and_then(Value::as_str).unwrap_or_default();
        metadata.insert("name".to_owned(), format!("{start}*").into());
    }
    json
}

fn by_name(snapshot: &Snapshot<'_>) -> HashMap<String, Namespace> {
    let mut namespaces: HashMap<String, Namespace> = HashMap::new();
    let mut folders: HashMap<&Key, Option<&Path>> = HashMap::new();
    for object in snapshot.objects.iter().filter(|object| COUNTED_KINDS.contains(&&*object.key().kind)) {
        let namespace = namespaces.entry(object.key().namespace.clone()).or_default();
        namespace.objects.push(object.id());
        if !object.key().name.is_empty() && object.known_environment().is_none_or(|it| it.name.is_empty()) {
            let folder = object.origin().parent();
            namespace.has_namesakes |= *folders.entry(object.key()).or_insert(folder) != folder;
        }
    }
    namespaces
}
