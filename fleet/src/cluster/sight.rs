//! How much of a cluster has been seen. A dump says nothing of what it lacks, and a cluster that is asked does.

use std::collections::{BTreeMap, HashSet};

#[derive(Default)]
pub struct Sight {
    listed: HashSet<String>,
    /// The cause for each kind.
    unreadable: BTreeMap<String, String>,
}

impl Sight {
    /// Stands for the management cluster's Deployments and Pods, of which only an autoscaler matters.
    pub const AUTOSCALER: &str = "Autoscaler";

    /// All objects of the kind have been read, so one that is not there does not exist.
    pub fn mark_listed(&mut self, kind: &str) {
        self.listed.insert(kind.to_owned());
    }

    /// The kind was asked for in vain. `cause` is shown to the user.
    pub fn mark_unreadable(&mut self, kind: &str, cause: impl Into<String>) {
        self.unreadable.entry(kind.to_owned()).or_insert_with(|| cause.into());
    }

    pub(crate) fn is_listed(&self, kind: &str) -> bool {
        self.listed.contains(kind) && !self.unreadable.contains_key(kind)
    }

    pub(crate) fn was_asked_for(&self, kind: &str) -> bool {
        self.listed.contains(kind) || self.unreadable.contains_key(kind)
    }

    /// Each kind with its cause.
    pub(crate) fn unreadable(&self) -> impl Iterator<Item = (&str, &str)> {
        self.unreadable.iter().map(|(kind, cause)| (kind.as_str(), cause.as_str()))
    }
}
