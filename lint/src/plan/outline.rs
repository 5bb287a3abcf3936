//! The plan as a reviewer reads it: by cluster, with equal changes folded. Every format but JSON prints this.

use std::collections::{HashMap, HashSet};

use fleet::plan::{Effect, Machines};
use serde::Serialize;

use super::headline::{Sum, headline, mark};
use crate::report::{Cause, Change, Plan, counted, some_of};

/// A change that fewer clusters share is shown under each.
const FOLDED_FROM: usize = 3;
const MOST_CAUSES: usize = 3;
const MOST_NODES: usize = 10;
/// A longer list of clusters is cut to `FIRST_CLUSTERS`.
const MOST_CLUSTERS: usize = 50;
const FIRST_CLUSTERS: usize = 4;

#[derive(Serialize)]
pub struct Outline<'p> {
    pub sections: Vec<Section<'p>>,
    /// It holds none of the users' text.
    pub summary: String,
}

#[derive(Serialize)]
pub struct Section<'p> {
    pub title: String,
    pub lines: Vec<Line<'p>>,
}

#[derive(Serialize)]
pub struct Line<'p> {
    pub mark: char,
    pub name: String,
    pub effects: &'p [Effect],
    pub headline: String,
    pub causes: &'p [Cause],
    /// Whatever else there is to say, such as which Nodes drift.
    pub remarks: Vec<String>,
}

/// The namespace, the name and the folder of a cluster. A group of no cluster goes by its kind.
type Home<'p> = (&'p str, Result<&'p str, &'p str>, Option<&'p str>);

fn home(change: &Change) -> Home<'_> {
    (&change.namespace, change.cluster.as_deref().ok_or(&change.kind), change.folder.as_deref())
}

impl Plan {
    pub fn outline(&self) -> Outline<'_> {
        let alike = grouped(&self.changes, |it| {
            let causes: Vec<_> = it.causes.iter().map(|cause| &cause.message).collect();
            (&it.effects, &it.pace, causes, it.cluster.is_some())
        });
        let (mut folded, mut single) = (Vec::new(), Vec::new());
        for changes in alike {
            let mut homes: Vec<_> = changes.iter().map(|it| home(it)).collect();
            homes.dedup();
            if homes.len() >= FOLDED_FROM && changes[0].cluster.is_some() {
                folded.push((homes, changes));
            } else {
                single.extend(changes);
            }
        }
        single.sort_by_key(|&change| (change.cluster.is_none(), home(change), change.effects[0], change.place.line));

        let shared = grouped(&folded, |(homes, _)| homes).into_iter().map(|folds| Section {
            title: title_of_many(&folds[0].0),
            lines: folds.iter().map(|(_, changes)| line(changes)).collect(),
        });
        let own = grouped(single, |it| home(it)).into_iter().map(|changes| Section {
            title: title(home(changes[0])),
            lines: changes.iter().map(|change| line(&[change])).collect(),
        });
        Outline { sections: shared.chain(own).collect(), summary: self.summary() }
    }

    fn summary(&self) -> String {
        let unread = if self.is_whole { "" } else { " Some input could not be read, so this may not be all." };
        if self.changes.is_empty() {
            return match self.planned {
                0 => format!("Nothing was planned: neither side has a node group, a Cluster or a NodePool.{unread}"),
                _ if !self.is_whole => "Plan: not known, as some input could not be read.".to_owned(),
                planned => format!("Plan: no change to the machines of {}.", counted(planned, "object", "objects")),
            };
        }
        let total = |verb, effects: &[Effect], part: fn(&Machines) -> Option<i32>| {
            let certain = self.changes.iter().filter(|it| effects.iter().any(|effect| it.effects.contains(effect)));
            match Sum::of(certain, part) {
                Sum { known: 0, is_open: true } => format!("some to {verb}"),
                Sum { known, is_open } => format!("{known}{} to {verb}", if is_open { " or more" } else { "" }),
            }
        };
        let mut parts = vec![
            total("add", &[Effect::Create, Effect::Grow], |it| it.added),
            total("replace", &[Effect::Replace], |it| it.replaced),
            total("delete", &[Effect::Delete, Effect::Shrink], |it| it.deleted),
        ];
        // Three zeros would read as "nothing happens".
        if self.changes.iter().all(|it| it.effects[0] == Effect::Unknown) {
            parts = vec!["not known".to_owned()];
        }
        let clusters: HashSet<_> = self.changes.iter().filter(|it| it.cluster.is_some()).map(home).collect();
        let pools = self.changes.iter().filter(|it| it.kind == "NodePool").count();
        let places = [(clusters.len(), "cluster", "clusters"), (pools, "NodePool", "NodePools")];
        let places = places.into_iter().filter(|(count, ..)| *count > 0);
        let places: Vec<_> = places.map(|(count, one, many)| counted(count, one, many)).collect();
        parts.extend((!places.is_empty()).then(|| format!("in {}", places.join(" and "))));

        let mut summary = format!("Plan: {}.", parts.join(", "));
        for (effect, one, many) in [
            (Effect::Unknown, "change is unknown", "changes are unknown"),
            (Effect::Stalls, "change stalls", "changes stall"),
        ] {
            let count = self.changes.iter().filter(|it| it.effects.contains(&effect)).count();
            summary.extend((count > 0).then(|| format!(" {}.", counted(count, one, many))));
        }
        summary + unread
    }
}

/// In the order in which each key first appears.
fn grouped<T: Copy, K: Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>, key: impl Fn(T) -> K) -> Vec<Vec<T>> {
    let (mut positions, mut groups) = (HashMap::new(), Vec::<Vec<T>>::new());
    for item in items {
        let at = *positions.entry(key(item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(at + 1), Vec::new);
        groups[at].push(item);
    }
    groups
}

fn title(home: Home<'_>) -> String {
    let folder = home.2.map(|folder| format!(", in {folder}")).unwrap_or_default();
    match home {
        (namespace, Ok(cluster), _) => format!("Cluster {namespace}/{cluster}{folder}"),
        (_, Err(Change::FILE), _) => "Files that could not be planned".to_owned(),
        ("", Err(kind), _) => format!("{kind}s{folder}"),
        (namespace, Err(kind), _) => format!("{kind}s of {namespace}{folder}"),
    }
}

fn title_of_many(homes: &[Home<'_>]) -> String {
    let names = homes.iter().map(|(namespace, cluster, folder)| {
        format!(
            "{namespace}/{}{}",
            cluster.unwrap_or_default(),
            folder.map(|it| format!(" ({it})")).unwrap_or_default()
        )
    });
    let shown = if homes.len() > MOST_CLUSTERS { FIRST_CLUSTERS } else { MOST_CLUSTERS };
    format!("{} Clusters: {}", homes.len(), some_of(names, shown))
}

fn line<'p>(changes: &[&'p Change]) -> Line<'p> {
    let first = changes[0];
    let name = match changes.len() {
        1 if first.control_plane && first.kind != "Cluster" => format!("{} (control plane)", first.name),
        1 => first.name.clone(),
        count if changes.iter().all(|it| it.name == first.name) => format!("{} (x{count})", first.name),
        count => format!("{count} groups"),
    };
    let (causes, left_out) = first.causes.split_at(first.causes.len().min(MOST_CAUSES));
    let mut remarks = Vec::from_iter(
        (!left_out.is_empty()).then(|| format!("and {} more, which --format json lists", left_out.len())),
    );
    remarks.extend(
        (!first.nodes.is_empty()).then(|| format!("drifting: {}", some_of(first.nodes.iter().cloned(), MOST_NODES))),
    );
    Line { mark: mark(&first.effects), name, effects: &first.effects, headline: headline(changes), causes, remarks }
}
