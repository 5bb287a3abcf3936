//! `--list`: every node group and pool entry, as the policy sees it.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use node_autoscaling_policy::{NodeGroupInfo, Policy};
use serde::Serialize;

use crate::kinds::Kinds;
use crate::manifest::{Manifest, User};
use crate::manifests::Manifests;
use crate::read::Place;
use crate::related::Related;
use crate::report::{InputError, Report};

#[derive(Serialize)]
pub struct Inventory {
    pub groups: Vec<Group>,
    pub totals: Vec<Total>,
}

#[derive(Serialize)]
pub struct Group {
    #[serde(flatten)]
    pub place: Place,
    /// `Cluster` for a pool entry.
    pub kind: String,
    pub namespace: String,
    pub cluster: Option<String>,
    pub name: String,
    pub pool: Option<String>,
    pub count: Option<i32>,
    pub min: Option<i32>,
    pub max: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prediction: Option<Prediction>,
    #[serde(skip)]
    is_from_topology: bool,
}

/// What the autoscaler will take a new Node of an empty group to have.
#[derive(Serialize)]
pub struct Prediction {
    pub capacity: BTreeMap<String, String>,
    pub labels: Vec<String>,
    pub taints: Vec<String>,
}

/// A sum is `None` if one of its parts is unknown.
#[derive(Serialize)]
pub struct Total {
    pub namespace: String,
    pub cluster: Option<String>,
    /// Set where several environments use the same names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    pub groups: usize,
    pub count: Option<i64>,
    pub min: Option<i64>,
    pub max: Option<i64>,
}

pub fn list(policy: &Policy, mut manifests: Manifests, user: &User) -> Report {
    let kinds = Kinds::of(policy);
    let mut report = Report::on(&mut manifests, &kinds);
    let (mut groups, mut notes) = (Vec::new(), Vec::new());
    // A class's entries are patterns, and no groups.
    for manifest in manifests.iter().filter(|it| kinds.reads(it) && it.kind() != "ClusterClass") {
        let related = Related::new(manifest, [(&manifests, manifest)]);
        match policy.node_groups(&manifest.request_by(user, None), &related) {
            Ok(found) => groups.extend(found.into_iter().map(|info| Group::new(info, manifest))),
            Err(error) => report.errors.push(InputError { place: manifest.place(""), message: error.to_string() }),
        }
        notes.extend(related.notes_on_missing().into_iter().map(|note| (manifest.place(""), note)));
    }
    report.add_notes(notes);
    drop_entries_that_have_groups(&mut groups);
    groups.sort_by(|a, b| (&a.namespace, &a.cluster, &a.name).cmp(&(&b.namespace, &b.cluster, &b.name)));
    report.inventory = Some(Inventory { totals: totals(&groups), groups });
    report
}

impl Group {
    fn new(info: NodeGroupInfo, manifest: &Manifest) -> Self {
        let NodeGroupInfo { subject, count, min, max, prediction, .. } = info;
        let entry_name = subject.pool.clone().filter(|_| subject.kind == "Cluster");
        Self {
            place: Place { excerpt: None, ..manifest.place("") },
            kind: subject.kind,
            namespace: subject.namespace,
            cluster: subject.cluster,
            name: entry_name.unwrap_or(subject.name),
            pool: subject.pool,
            count,
            min,
            max,
            prediction: prediction.map(|it| Prediction {
                capacity: it.capacity.into_iter().collect(),
                labels: it.labels,
                taints: it.taints,
            }),
            is_from_topology: manifest.node.at(&["metadata", "labels", "topology.cluster.x-k8s.io/owned"]).is_some(),
        }
    }

    pub fn is_pool_entry(&self) -> bool {
        self.kind == "Cluster"
    }

    fn folder(&self) -> String {
        Path::new(self.place.to_open().0).parent().unwrap_or("".as_ref()).display().to_string()
    }
}

/// A dump of a cluster holds both a pool entry and the group made from it. The group has the live count.
fn drop_entries_that_have_groups(groups: &mut Vec<Group>) {
    let pool = |group: &Group| (group.namespace.clone(), group.cluster.clone(), group.pool.clone());
    let is_made = |group: &&Group| group.is_from_topology || group.pool.as_ref() != Some(&group.name);
    let made: HashSet<_> = groups.iter().filter(is_made).map(pool).collect();
    groups.retain(|group| !group.is_pool_entry() || !made.contains(&pool(group)));
}

/// The groups are sorted by their cluster, and then by name.
fn totals(groups: &[Group]) -> Vec<Total> {
    let mut totals = Vec::new();
    for cluster in groups.chunk_by(|a, b| (&a.namespace, &a.cluster) == (&b.namespace, &b.cluster)) {
        let repeats_names =
            cluster.windows(2).any(|pair| (&pair[0].name, &pair[0].kind) == (&pair[1].name, &pair[1].kind));
        let mut by_folder: BTreeMap<_, Vec<&Group>> = BTreeMap::new();
        cluster
            .iter()
            .for_each(|group| by_folder.entry(repeats_names.then(|| group.folder())).or_default().push(group));
        totals.extend(by_folder.into_iter().map(|(folder, groups)| total(folder, &groups)));
    }
    totals
}

fn total(folder: Option<String>, groups: &[&Group]) -> Total {
    // A group without limits stays at its count.
    let sum = |part: fn(&Group) -> Option<i32>| {
        let size = |group: &&Group| if group.min.or(group.max).is_some() { part(group) } else { group.count };
        groups.iter().map(|group| size(group).map(i64::from)).sum()
    };
    Total {
        namespace: groups[0].namespace.clone(),
        cluster: groups[0].cluster.clone(),
        folder,
        groups: groups.len(),
        count: sum(|group| group.count),
        min: sum(|group| group.min),
        max: sum(|group| group.max),
    }
}
