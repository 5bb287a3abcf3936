//! The rows of `--list`.

use std::collections::BTreeMap;

use fleet::Fact;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::read::Place;

#[derive(Serialize)]
pub struct Inventory {
    pub groups: Vec<GroupRow>,
    pub totals: Vec<TotalRow>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GroupRow {
    #[serde(flatten)]
    pub place: Place,
    /// The kind of the object, which for a pool entry is `Cluster`.
    pub kind: String,
    pub namespace: String,
    pub cluster: Option<String>,
    pub name: String,
    pub pool: Option<String>,
    #[serde(flatten)]
    pub numbers: Numbers,
    /// The own limits of the cloud's pool behind a MachinePool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pool_limits: Option<Numbers>,
    /// A NodePool's limits, by resource.
    #[serde(skip_serializing_if = "BTreeMap::is_empty", serialize_with = "known_or_null")]
    pub limits: BTreeMap<String, Fact<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prediction: Option<PredictedNode>,
    #[serde(skip)]
    pub(crate) environment: String,
}

impl GroupRow {
    pub fn is_pool_entry(&self) -> bool {
        self.kind == "Cluster"
    }
}

/// A group's count and limits.
///
/// In JSON each is a number or null. The lists `unknown` and `invalid` name those that are null and not unset.
pub struct Numbers {
    pub count: Option<Fact<i32>>,
    pub min: Fact<i32>,
    pub max: Fact<i32>,
}

impl Serialize for Numbers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let numbers =
            self.count.map(|count| ("count", count)).into_iter().chain([("min", self.min), ("max", self.max)]);
        let mut map = serializer.serialize_map(None)?;
        numbers.clone().try_for_each(|(name, fact)| map.serialize_entry(name, &fact.known()))?;
        for (list, wanted) in [("unknown", Fact::Unknown), ("invalid", Fact::Invalid)] {
            let names: Vec<_> = numbers.clone().filter(|(_, fact)| *fact == wanted).map(|(name, _)| name).collect();
            if !names.is_empty() {
                map.serialize_entry(list, &names)?;
            }
        }
        map.end()
    }
}

fn known_or_null<S: Serializer>(facts: &BTreeMap<String, Fact<String>>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(facts.iter().map(|(name, fact)| (name, fact.as_ref().known())))
}

/// What the autoscaler will take a new Node of an empty group to have.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PredictedNode {
    pub capacity: BTreeMap<String, String>,
    pub labels: Vec<String>,
    pub taints: Vec<String>,
    /// What the policy would add at the next write. Set only for a group that was saved from a cluster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy_would_add: Option<PolicyAdditions>,
}

#[derive(Serialize)]
pub struct PolicyAdditions {
    pub labels: Vec<String>,
    pub taints: Vec<String>,
}

/// The sums for one cluster. A sum is `None` if one of its parts is unknown.
#[derive(Serialize)]
pub struct TotalRow {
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
