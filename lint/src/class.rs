//! The part of a ClusterClass that one Cluster uses. Handing the rules no more keeps a large class from being
//! copied for each of its Clusters.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use crate::manifest::Manifest;
use crate::read::Node;

const LISTS: [&str; 2] = ["machineDeployments", "machinePools"];

/// For each of the two lists, an entry's position by its name.
pub(crate) type EntryIndex = [HashMap<String, usize>; 2];

pub(crate) struct UsedClass<'m> {
    pub class: &'m Manifest,
    /// For each of the two lists, the positions that are used, in order.
    positions: [Vec<usize>; 2],
}

impl<'m> UsedClass<'m> {
    pub(crate) fn new(class: &'m Manifest, cluster: &Manifest) -> Self {
        let positions = [0, 1].map(|list| {
            let entries =
                cluster.node.at(&["spec", "topology", "workers", LISTS[list]]).into_iter().flat_map(Node::items);
            let used: BTreeSet<_> = entries.filter_map(|entry| position_for(entry, class, list)).collect();
            used.into_iter().collect()
        });
        Self { class, positions }
    }

    pub(crate) fn to_json(&self) -> Value {
        let class = self.class;
        let entries = |list: usize| -> Vec<_> {
            self.positions[list].iter().filter_map(|at| workers(class, list)?.at(&[&at.to_string()])).collect()
        };
        json!({
            "apiVersion": class.api_version(),
            "kind": class.kind(),
            "metadata": { "namespace": class.namespace(), "name": class.name() },
            "spec": { "workers": { LISTS[0]: entries(0), LISTS[1]: entries(1) } },
        })
    }

    /// Turns a pointer into [`Self::to_json`] into one into the whole class.
    pub(crate) fn whole_pointer(&self, pointer: &str) -> String {
        let moved = split(pointer, "/spec/workers/").and_then(|(list, at, rest)| {
            Some(format!("/spec/workers/{}/{}{rest}", LISTS[list], self.positions[list].get(at)?))
        });
        moved.unwrap_or_else(|| pointer.to_owned())
    }
}

/// The pointer to the class's entry that the Cluster's entry at `pointer` inherits from.
pub(crate) fn inherited_entry(class: &Manifest, cluster: &Manifest, pointer: &str) -> Option<String> {
    let (list, at, _) = split(pointer, "/spec/topology/workers/")?;
    let entry = cluster.node.at(&["spec", "topology", "workers", LISTS[list], &at.to_string()])?;
    Some(format!("/spec/workers/{}/{}", LISTS[list], position_for(entry, class, list)?))
}

fn workers(class: &Manifest, list: usize) -> Option<&Node> {
    class.node.at(&["spec", "workers", LISTS[list]])
}

fn position_for(cluster_entry: &Node, class: &Manifest, list: usize) -> Option<usize> {
    let index = class.class_entries.get_or_init(|| {
        Box::new([0, 1].map(|list| {
            let entries = workers(class, list).into_iter().flat_map(Node::items);
            entries.enumerate().map(|(at, entry)| (entry.text_at(&["class"]).to_owned(), at)).collect()
        }))
    });
    index[list].get(cluster_entry.text_at(&["class"])).copied()
}

/// The list, the position in it, and the rest of the pointer.
fn split<'p>(pointer: &'p str, workers: &str) -> Option<(usize, usize, &'p str)> {
    let (list, rest) = pointer.strip_prefix(workers)?.split_once('/')?;
    let (at, rest) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    Some((LISTS.iter().position(|name| *name == list)?, at.parse().ok()?, rest))
}
