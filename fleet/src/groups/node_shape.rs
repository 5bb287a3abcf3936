//! The labels and taints of a Node that does not exist yet.

use std::collections::BTreeMap;

use model::syntax::{taint, template};

use crate::scheduling::{LabelValue, Taint};
use crate::{Fact, Place, Sourced};

/// What kubelet and the cloud add by themselves is never here.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeShape {
    pub labels: BTreeMap<String, Sourced<Fact<String>>>,
    /// One for each key and effect.
    pub taints: Vec<Sourced<Taint>>,
    /// Whether a label or a taint may be missing here: its source was not found, or a placeholder hides its key.
    pub is_partial: bool,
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

    /// A later taint replaces an earlier one of the same key and effect.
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

    /// What is written here for a label. A Node may still get one that is absent here.
    pub(crate) fn value_of(&self, key: &str) -> LabelValue<'_> {
        match self.labels.get(key).map(|label| &label.value) {
            Some(Fact::Known(value)) => LabelValue::Is(value),
            Some(_) => LabelValue::Unknown,
            None => LabelValue::Absent,
        }
    }

    /// Where the taint is written, if this has it.
    pub(crate) fn place_of(&self, taint: &Taint) -> Option<Place> {
        self.taints.iter().find(|own| own.value == *taint).map(|own| own.place.clone())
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
