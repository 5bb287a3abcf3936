//! A NodePool's requirements, which Karpenter intersects with each other and with the template's labels.

use std::ops::Deref;

use super::cloud::{self, CAPACITY_TYPE, CAPACITY_TYPES, Cloud, ZONE};
use super::constraint::Constraint;
use crate::document::{Field, Path};
use crate::objects::metadata::StringMap;
use crate::syntax::label;
use crate::syntax::requirement::{self, Allowed};

/// It derefs to the requirements that are written.
pub struct Requirements<'a> {
    pub path: Path<'a>,
    written: Vec<Requirement<'a>>,
    pub(super) labels: StringMap<'a>,
    /// The API group of the NodeClass, which tells the provider.
    class_group: Option<&'a str>,
}

pub struct Requirement<'a> {
    pub path: Path<'a>,
    pub key_path: Path<'a>,
    pub key: &'a str,
    pub operator: &'a str,
    pub values_path: Path<'a>,
    pub values: Vec<&'a str>,
    pub min_values: Option<i32>,
}

impl<'a> Deref for Requirements<'a> {
    type Target = [Requirement<'a>];

    fn deref(&self) -> &Self::Target {
        &self.written
    }
}

impl<'a> Requirements<'a> {
    /// `node` is the template's `spec`.
    pub(super) fn read(node: &Field<'a, '_>, labels: StringMap<'a>) -> Self {
        let list = node.get("requirements");
        let written = list.items().filter_map(Requirement::read).collect();
        Self { path: list.path, written, labels, class_group: node.get("nodeClassRef").text("group") }
    }

    /// `None` for a provider of which nothing is known.
    pub fn cloud(&self) -> Option<&'static Cloud> {
        Cloud::of_class(self.class_group?)
    }

    /// The key under which this pool's provider files a label, whether a NodePool, a pod or a Node names it.
    pub fn current_key<'k>(&self, key: &'k str) -> &'k str {
        if self.cloud().is_some_and(|cloud| cloud.zone_alias == Some(key)) {
            ZONE
        } else {
            requirement::normalized_key(key)
        }
    }

    /// Whether the key describes instance types. A provider keeps its own in the API group of its NodeClass.
    pub fn is_well_known(&self, key: &str) -> bool {
        let is_in_class_group = self.class_group.is_some_and(|group| label::name_under(key, group).is_some());
        cloud::is_core_label(key) || cloud::is_providers_label(key) || is_in_class_group
    }

    /// Whether every instance type has the label, so that none is left where no value is allowed.
    pub fn is_on_every_node(&self, key: &str) -> bool {
        cloud::is_on_every_node(key, self.class_group)
    }

    /// All the values that a Node can have for a label, where those are known.
    pub fn real_values(&self, key: &str) -> Option<&'static [&'static str]> {
        // Another provider may have capacity types of its own.
        let is_capacity_type = key == CAPACITY_TYPE && self.cloud().is_some();
        cloud::real_values(key).or(is_capacity_type.then_some(&CAPACITY_TYPES))
    }

    /// Whether some value that a Node can have is allowed.
    pub fn leaves_a_real_value(&self, key: &str, allowed: &Allowed<'_>) -> bool {
        allowed.count() != Some(0)
            && self.real_values(key).is_none_or(|real| real.iter().any(|value| allowed.allows(value)))
    }

    /// What the requirements and the labels say together, for each key that they name, in the order of the keys.
    pub fn constraints(&self) -> Vec<Constraint<'_, 'a>> {
        let written_keys = self.iter().map(|requirement| requirement.key).chain(self.labels.keys());
        let mut keys: Vec<_> = written_keys.map(|key| self.current_key(key)).collect();
        keys.sort_unstable();
        keys.dedup();
        let mut all: Vec<_> = keys.iter().map(|key| Constraint::new(self, key)).collect();
        let position = |key| keys.partition_point(|other| *other < self.current_key(key));
        self.iter().for_each(|requirement| all[position(requirement.key)].requirements.push(requirement));
        self.labels.iter().for_each(|(key, value)| all[position(key)].labels.push((key, value)));
        all
    }
}

impl<'a> Requirement<'a> {
    fn read(requirement: Field<'a, '_>) -> Option<Self> {
        let (key, values) = (requirement.get("key"), requirement.get("values"));
        Some(Self {
            path: requirement.path,
            key: key.string()?,
            key_path: key.path,
            operator: requirement.text("operator").unwrap_or_default(),
            values_path: values.path,
            values: values.strings_in_list().map(|(_, value)| value).collect(),
            min_values: requirement.get("minValues").int32(),
        })
    }

    pub fn allowed(&self) -> Result<Allowed<'a>, requirement::Error> {
        Allowed::new(self.operator, &self.values)
    }

    /// Karpenter labels the Node with a value that satisfies the requirement, a random number if need be. The
    /// well-known keys only choose among what the cloud offers.
    pub fn becomes_label(&self) -> bool {
        self.operator != "DoesNotExist" && !cloud::is_core_label(self.key)
    }
}
