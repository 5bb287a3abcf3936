//! A NodePool's requirements, one by one and together with its labels.

use super::cloud::{self, Cloud, ZONE};
use crate::document::{Field, Path};
use crate::objects::metadata::StringMap;
use crate::syntax::requirement::{self, Allowed};

pub struct Requirement<'a> {
    pub path: Path<'a>,
    pub key_path: Path<'a>,
    pub key: &'a str,
    pub operator: &'a str,
    pub values_path: Path<'a>,
    pub values: Vec<&'a str>,
    pub min_values: Option<i32>,
}

/// All that a NodePool says of one label, under any of its keys.
pub struct Constraint<'p, 'a> {
    /// The current key, if an alias was written.
    pub key: &'a str,
    pub requirements: Vec<&'p Requirement<'a>>,
    /// The template's labels, by the keys that were written. Karpenter takes each for an `In`.
    pub labels: Vec<(&'a str, &'p str)>,
}

impl<'a> Requirement<'a> {
    pub(super) fn read(requirement: Field<'a, '_>) -> Option<Self> {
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

impl<'p, 'a> Constraint<'p, 'a> {
    /// In the order of their keys.
    pub(super) fn all(
        requirements: &'p [Requirement<'a>],
        labels: &'p StringMap<'a>,
        cloud: Option<&Cloud>,
    ) -> Vec<Self> {
        let zone_alias = cloud.and_then(|cloud| cloud.zone_alias);
        let current = |key: &'a str| if Some(key) == zone_alias { ZONE } else { requirement::normalized_key(key) };
        let mut keys: Vec<_> = requirements.iter().map(|it| it.key).chain(labels.keys()).map(current).collect();
        keys.sort_unstable();
        keys.dedup();
        let mut all: Vec<_> =
            keys.iter().map(|key| Self { key, requirements: Vec::new(), labels: Vec::new() }).collect();
        let position = |key| keys.partition_point(|other| *other < current(key));
        requirements.iter().for_each(|it| all[position(it.key)].requirements.push(it));
        labels.iter().for_each(|(key, value)| all[position(key)].labels.push((key, value)));
        all
    }

    /// What the requirements allow, without the labels. `None` if one cannot be read.
    pub fn required(&self) -> Option<Allowed<'p>> {
        self.requirements.iter().try_fold(Allowed::default(), |all, one| Some(all.intersection(&one.allowed().ok()?)))
    }

    /// What is left of that with the labels.
    pub fn with_labels(&self, required: Allowed<'p>) -> Allowed<'p> {
        self.labels.iter().fold(required, |all, (_, value)| all.intersection(&Allowed::one_of(&[value])))
    }

    /// The highest `minValues`, or 0.
    pub fn min_values(&self) -> usize {
        self.requirements.iter().filter_map(|it| usize::try_from(it.min_values?).ok()).max().unwrap_or_default()
    }
}
