//! The part of a ClusterClass that one Cluster uses. Handing the rules no more keeps a large class from being read
//! again for each of its Clusters.

use std::collections::{BTreeSet, HashMap};

use model::objects::may_shape_nodes;
use model::patches::ClassPatch;
use serde_json::{Value, json};

const LISTS: [&str; 2] = ["machineDeployments", "machinePools"];

pub(super) struct Class {
    /// All that every Cluster gets.
    shared: Value,
    lists: Vec<WorkerList>,
}

/// The worker classes of one kind.
struct WorkerList {
    name: &'static str,
    entries: Vec<Value>,
    position_by_name: HashMap<String, usize>,
}

pub(super) struct UsedClass {
    /// A ClusterClass with only the entries that are used.
    pub json: Value,
    /// By the name of each list, where the whole class has those entries.
    positions: HashMap<&'static str, Vec<usize>>,
}

impl Class {
    pub(super) fn new(mut class: Value) -> Self {
        let mut take = |pointer: &str| class.pointer_mut(pointer).map(Value::take).unwrap_or_default();
        let mut shared = json!({ "kind": take("/kind"), "spec": { "controlPlane": take("/spec/controlPlane") } });
        if let Value::Array(mut patches) = take("/spec/patches") {
            patches.retain(|patch| matters_to_rules(&ClassPatch::read(patch)));
            shared["spec"]["patches"] = patches.into();
        }
        let mut lists = Vec::new();
        for name in LISTS {
            match take(&format!("/spec/workers/{name}")) {
                Value::Array(entries) => lists.push(WorkerList::new(name, entries)),
                // The rules say what is wrong with it.
                other => shared["spec"]["workers"][name] = other,
            }
        }
        Self { shared, lists }
    }

    /// `workers` is that field of the Cluster's topology.
    pub(super) fn used_by(&self, workers: &Value) -> UsedClass {
        let mut used = UsedClass { json: self.shared.clone(), positions: HashMap::new() };
        for list in &self.lists {
            let entries = workers[list.name].as_array().into_iter().flatten();
            let classes = entries.map(|entry| entry["class"].as_str().unwrap_or_default());
            let positions: BTreeSet<_> =
                classes.filter_map(|class| list.position_by_name.get(class).copied()).collect();
            if !positions.is_empty() {
                used.json["spec"]["workers"][list.name] =
                    positions.iter().map(|at| list.entries[*at].clone()).collect();
                used.positions.insert(list.name, positions.into_iter().collect());
            }
        }
        used
    }
}

impl WorkerList {
    fn new(name: &'static str, entries: Vec<Value>) -> Self {
        let named =
            entries.iter().enumerate().filter_map(|(at, entry)| Some((entry["class"].as_str()?.to_owned(), at)));
        Self { name, position_by_name: named.collect(), entries }
    }
}

/// Whether the rules would run some part of it, or say that they cannot.
fn matters_to_rules(patch: &ClassPatch<'_, &Value>) -> bool {
    patch.external().is_some()
        || patch.definitions().any(|definition| {
            let selector = definition.selector;
            let mut paths = definition.operations().map(|operation| operation.path.unwrap_or_default());
            paths.any(|path| may_shape_nodes(selector.api_version, selector.kind, path))
        })
}

impl UsedClass {
    /// Turns a pointer into [`Self::json`] into one into the whole class.
    pub(super) fn whole_pointer(&self, pointer: &str) -> String {
        let moved = self.positions.iter().find_map(|(list, positions)| {
            let start = format!("/spec/workers/{list}/");
            let rest = pointer.strip_prefix(&start)?;
            let (at, rest) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            Some(format!("{start}{}{rest}", positions.get(at.parse::<usize>().ok()?)?))
        });
        moved.unwrap_or_else(|| pointer.to_owned())
    }
}
