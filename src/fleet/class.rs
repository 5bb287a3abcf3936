//! The part of a ClusterClass that one Cluster uses. Handing the rules no more keeps a large class from being read
//! again for each of its Clusters.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use crate::objects::may_shape_nodes;

const LISTS: [&str; 2] = ["machineDeployments", "machinePools"];

pub struct Class {
    /// All that every Cluster gets.
    shared: Value,
    entries: [Vec<Value>; 2],
    /// For each of the two lists, an entry's position by its name.
    positions: [HashMap<String, usize>; 2],
}

pub struct UsedClass {
    /// A ClusterClass with only the entries that are used.
    pub json: Value,
    /// For each of the two lists, where the whole class has them.
    positions: [Vec<usize>; 2],
}

impl Class {
    pub fn new(mut class: Value) -> Self {
        let mut take = |pointer: &str| class.pointer_mut(pointer).map(Value::take).unwrap_or_default();
        let mut shared = json!({ "kind": take("/kind"), "spec": { "controlPlane": take("/spec/controlPlane") } });
        if let Value::Array(mut patches) = take("/spec/patches") {
            patches.retain(|patch| patch["external"].is_object() || has_patch_for_nodes(patch));
            shared["spec"]["patches"] = patches.into();
        }
        let entries = LISTS.map(|list| match take(&format!("/spec/workers/{list}")) {
            Value::Array(entries) => entries,
            // The rules say what is wrong with it.
            other => {
                shared["spec"]["workers"][list] = other;
                Vec::new()
            }
        });
        let by_name = |entries: &Vec<Value>| {
            entries.iter().enumerate().filter_map(|(at, it)| Some((it["class"].as_str()?.to_owned(), at))).collect()
        };
        Self { shared, positions: entries.each_ref().map(by_name), entries }
    }

    pub fn used_by(&self, cluster: &Value) -> UsedClass {
        let mut json = self.shared.clone();
        let positions = [0, 1].map(|list| {
            let entries = cluster["spec"]["topology"]["workers"][LISTS[list]].as_array().into_iter().flatten();
            let names = entries.map(|entry| entry["class"].as_str().unwrap_or_default());
            let used: BTreeSet<_> = names.filter_map(|name| self.positions[list].get(name).copied()).collect();
            if !used.is_empty() {
                json["spec"]["workers"][LISTS[list]] = used.iter().map(|at| self.entries[list][*at].clone()).collect();
            }
            used.into_iter().collect()
        });
        UsedClass { json, positions }
    }
}

/// Whether the rules would run some part of it.
fn has_patch_for_nodes(patch: &Value) -> bool {
    let text = |value: &'_ Value| value.as_str().unwrap_or_default().to_owned();
    patch["definitions"].as_array().into_iter().flatten().any(|definition| {
        let [api_version, kind] = ["apiVersion", "kind"].map(|name| text(&definition["selector"][name]));
        let mut operations = definition["jsonPatches"].as_array().into_iter().flatten();
        operations.any(|operation| may_shape_nodes(&api_version, &kind, &text(&operation["path"])))
    })
}

impl UsedClass {
    /// Turns a pointer into [`Self::json`] into one into the whole class.
    pub fn whole_pointer(&self, pointer: &str) -> String {
        let moved = LISTS.iter().zip(&self.positions).find_map(|(list, positions)| {
            let start = format!("/spec/workers/{list}/");
            let rest = pointer.strip_prefix(&start)?;
            let (at, rest) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            Some(format!("{start}{}{rest}", positions.get(at.parse::<usize>().ok()?)?))
        });
        moved.unwrap_or_else(|| pointer.to_owned())
    }
}
