//! The plan as a reviewer reads it: by cluster, with equal changes folded. Every format but JSON prints this.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use fleet::plan::Effect;
use serde::Serialize;

use super::heading::Heading;
use super::headline::{headline, mark};
use super::summary::summary;
use crate::report::{Plan, ReportedCause, ReportedChange, some_of};

/// A change that fewer environments share is shown under each.
const FOLDED_FROM: usize = 3;
/// Only an object that is written anew has more, and it must leave room in a comment for the others.
const MOST_CAUSES: usize = 50;
const MOST_NAMES: usize = 10;

#[derive(Serialize)]
pub struct Outline<'p> {
    pub sections: Vec<OutlineSection<'p>>,
    /// The last line. It holds none of the users' text.
    pub summary: String,
}

/// The changes to one cluster, or those that several environments share.
#[derive(Serialize)]
pub struct OutlineSection<'p> {
    pub title: String,
    pub lines: Vec<OutlineLine<'p>>,
}

/// The change to one group, or to many alike.
#[derive(Serialize)]
pub struct OutlineLine<'p> {
    pub mark: char,
    pub name: String,
    pub effects: &'p [Effect],
    pub headline: String,
    pub causes: &'p [ReportedCause],
    /// Whatever else there is to say, such as which Nodes drift.
    pub remarks: Vec<String>,
}

/// What a reader sees of a change, apart from its group and its numbers. Changes that look alike can be folded.
#[derive(PartialEq, Eq, Hash)]
struct Appearance<'p> {
    effects: &'p [Effect],
    replaces_only_some: bool,
    pace: Option<&'p str>,
    messages: Vec<&'p str>,
    /// Set for a group that belongs to no cluster, since those are listed by their kind.
    kind: Option<&'p str>,
}

/// Changes that look alike, in enough environments to be shown as one.
struct Fold<'p> {
    environments: Vec<Heading<'p>>,
    changes: Vec<&'p ReportedChange>,
}

impl Plan {
    pub fn outline(&self) -> Outline<'_> {
        let mut folds = Vec::new();
        let mut unfolded = Vec::new();
        for changes in grouped(&self.changes, Appearance::of) {
            let environments: BTreeSet<_> = changes.iter().map(|change| Heading::environment_of(change)).collect();
            if environments.len() >= FOLDED_FROM && changes[0].kind != ReportedChange::FILE {
                folds.push(Fold { environments: environments.into_iter().collect(), changes });
            } else {
                unfolded.extend(changes);
            }
        }
        let mut sections = shared_sections(&folds);
        sections.extend(own_sections(unfolded));
        Outline { sections, summary: summary(self) }
    }
}

impl<'p> Appearance<'p> {
    fn of(change: &'p ReportedChange) -> Self {
        Self {
            effects: &change.effects,
            replaces_only_some: change.replaces_only_some,
            pace: change.pace.as_deref(),
            messages: change.causes.iter().map(|cause| cause.message.as_str()).collect(),
            kind: change.cluster.is_none().then_some(&change.kind),
        }
    }
}

/// A section for each set of environments, with a line for each fold that they share.
fn shared_sections<'p>(folds: &[Fold<'p>]) -> Vec<OutlineSection<'p>> {
    let section = |folds: Vec<&Fold<'p>>| OutlineSection {
        title: Heading::title_of_many(&folds[0].environments),
        lines: folds.iter().map(|fold| line(&fold.changes)).collect(),
    };
    grouped(folds, |fold| &fold.environments).into_iter().map(section).collect()
}

/// A section for each cluster and then for each other kind, with the gravest change first.
fn own_sections<'p>(mut changes: Vec<&'p ReportedChange>) -> Vec<OutlineSection<'p>> {
    changes
        .sort_by_key(|&change| (change.cluster.is_none(), Heading::of(change), change.effects[0], change.place.line));
    let section = |changes: Vec<&'p ReportedChange>| OutlineSection {
        title: Heading::of(changes[0]).title(),
        lines: changes.iter().map(|change| line(&[change])).collect(),
    };
    grouped(changes, Heading::of).into_iter().map(section).collect()
}

/// The items that share a key, in the order in which each key first appears.
fn grouped<T: Copy, K: Eq + Hash>(items: impl IntoIterator<Item = T>, key: impl Fn(T) -> K) -> Vec<Vec<T>> {
    let mut positions = HashMap::new();
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        let position = *positions.entry(key(item)).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[position].push(item);
    }
    groups
}

/// One line for changes that look alike.
fn line<'p>(changes: &[&'p ReportedChange]) -> OutlineLine<'p> {
    let first = changes[0];
    let names: BTreeSet<_> = changes.iter().map(|change| &change.name).collect();
    let name = match changes.len() {
        1 if first.control_plane && first.kind != "Cluster" => format!("{} (control plane)", first.name),
        1 => first.name.clone(),
        count if names.len() == 1 => format!("{} (x{count})", first.name),
        count => format!("{count} groups"),
    };
    let (causes, left_out) = first.causes.split_at(first.causes.len().min(MOST_CAUSES));
    let mut remarks = Vec::new();
    if !left_out.is_empty() {
        remarks.push(format!("and {} more, which --format json lists", left_out.len()));
    }
    if names.len() > 1 && first.cluster.is_none() {
        remarks.push(format!("named: {}", some_of(names.into_iter().cloned(), MOST_NAMES)));
    }
    let nodes: Vec<_> = changes.iter().flat_map(|change| &change.nodes).collect();
    if !nodes.is_empty() {
        remarks.push(format!("drifting: {}", some_of(nodes.into_iter().cloned(), MOST_NAMES)));
    }
    OutlineLine {
        mark: mark(&first.effects),
        name,
        effects: &first.effects,
        headline: headline(changes),
        causes,
        remarks,
    }
}
