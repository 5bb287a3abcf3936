//! The labels, taints and capacity of a group's Nodes.

use std::collections::BTreeMap;
use std::fmt;

use model::syntax::{taint, template};
use serde::Deserialize;

use crate::{Fact, Place, Sourced};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeShape {
    pub labels: BTreeMap<String, Sourced<Fact<String>>>,
    /// One for each key and effect.
    pub taints: Vec<Sourced<Taint>>,
    pub capacity: Capacity,
    /// Whether a label or a taint may be missing here: its source was not found, or a placeholder hides its key.
    /// What kubelet and the cloud add by themselves is never here.
    pub is_partial: bool,
}

/// Values as they are written, by the names of the autoscaler's capacity annotations: `cpu`, `gpu-count` and so on.
pub type Capacity = BTreeMap<String, Sourced<String>>;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(default)]
pub struct Taint {
    pub key: String,
    pub effect: String,
    pub value: String,
}

/// What cluster-autoscaler takes the first Node of an empty group to have.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    pub as_written: NodeShape,
    /// With the annotations that the policy generates.
    pub with_policy: NodeShape,
}

impl NodeShape {
    /// A later value replaces an earlier one.
    pub(super) fn add_label(&mut self, key: &str, value: Fact<&str>, place: Place) {
        let value = if value.known().is_some_and(template::is_templated) { Fact::Unknown } else { value };
        if template::is_templated(key) {
            self.is_partial = true;
        } else {
            self.labels.insert(key.to_owned(), Sourced { value: value.map(str::to_owned), place });
        }
    }

    pub(super) fn add_taint(&mut self, taint: taint::Taint<'_>, place: Place) {
        let taint::Taint { key, value, effect } = taint;
        if [key, value, effect].into_iter().any(template::is_templated) {
            self.is_partial = true;
            return;
        }
        let new = Sourced { value: Taint { key: key.into(), effect: effect.into(), value: value.into() }, place };
        match self.taints.binary_search_by(|it| (&*it.value.key, &*it.value.effect).cmp(&(key, effect))) {
            Ok(at) => self.taints[at] = new,
            Err(at) => self.taints.insert(at, new),
        }
    }

    /// Each as `key=value`, or `key=?` if its value is not known.
    pub fn label_items(&self) -> Vec<String> {
        let item = |(key, label): (&String, &Sourced<Fact<String>>)| {
            format!("{key}={}", label.value.as_ref().known().map_or("?", String::as_str))
        };
        self.labels.iter().map(item).collect()
    }

    /// Each as `key=value:Effect`.
    pub fn taint_items(&self) -> Vec<String> {
        self.taints.iter().map(|taint| taint.value.to_string()).collect()
    }
}

impl fmt::Display for Taint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        taint::Taint { key: &self.key, value: &self.value, effect: &self.effect }.fmt(f)
    }
}
