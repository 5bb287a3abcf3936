//! The annotation that records what the policy generated. It is stored on users' objects, so its
//! format, described in `docs/scaling-from-zero.md`, must stay readable.

use serde::{Deserialize, Serialize};

use super::keys::capacity;
use super::metadata::StringMap;
use crate::document::Json;

pub const KEY: &str = "node-autoscaling-policy/scale-from-zero";
const VERSION: u32 = 1;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Marker {
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<Record>,
    #[serde(skip_serializing_if = "Option::is_none")]
    taints: Option<Record>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    /// The annotation's value as the policy wrote it.
    pub value: String,
    /// The entries that came from the bootstrap config, as a comma list.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub looked_up: String,
    /// Those that came from the provider's pool. They are kept apart, as one of the two may be unreadable alone.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub from_pool: String,
}

/// The two annotations that the policy generates.
#[derive(Clone, Copy, PartialEq)]
pub enum List {
    Labels,
    Taints,
}

impl List {
    pub const BOTH: [Self; 2] = [Self::Labels, Self::Taints];

    pub fn key(self) -> &'static str {
        match self {
            Self::Labels => capacity::LABELS,
            Self::Taints => capacity::TAINTS,
        }
    }
}

impl Marker {
    /// A marker that is absent or unreadable records nothing, so every value counts as a user's.
    pub fn read(annotations: &StringMap<'_>) -> Option<Self> {
        serde_json::from_str(annotations.get(KEY)?).ok().filter(|marker: &Self| marker.version == VERSION)
    }

    /// `None` if there is nothing to record.
    pub fn new(mut record_of: impl FnMut(List) -> Option<Record>) -> Option<Self> {
        let (labels, taints) = (record_of(List::Labels), record_of(List::Taints));
        (labels.is_some() || taints.is_some()).then_some(Self { version: VERSION, labels, taints })
    }

    pub fn record(&self, list: List) -> Option<&Record> {
        match list {
            List::Labels => self.labels.as_ref(),
            List::Taints => self.taints.as_ref(),
        }
    }

    /// Gives up each annotation that a server-side apply holds without the marker: someone copied it into a manifest.
    /// Were it rewritten, the next apply would see drift and put it back.
    pub fn without_copied(&self, managed_fields: Option<&Json<'_>>) -> Option<Self> {
        let entries = managed_fields.map_or(&[][..], Json::items);
        let is_copied = |list: List| {
            let mut applied = entries.iter().filter(|entry| entry.get("operation").as_str() == Some("Apply"));
            applied.any(|entry| owns_annotation(entry, list.key()) && !owns_annotation(entry, KEY))
        };
        Self::new(|list| self.record(list).filter(|_| !is_copied(list)).cloned())
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("strings and integers always serialise")
    }
}

fn owns_annotation(entry: &Json<'_>, key: &str) -> bool {
    let Json::Map(owned) = entry.get("fieldsV1").get("f:metadata").get("f:annotations") else { return false };
    owned.iter().any(|(field, _)| field.strip_prefix("f:") == Some(key))
}

/// Annotations, less the values that the policy generated.
pub struct UserWritten<'m, 'a> {
    annotations: &'m StringMap<'a>,
    generated: [Option<&'static str>; 2],
}

impl<'m, 'a> UserWritten<'m, 'a> {
    pub fn new(annotations: &'m StringMap<'a>, marker: Option<&Marker>) -> Self {
        let if_generated =
            |list: List| (marker?.record(list)?.value == annotations.get(list.key())?).then_some(list.key());
        Self { annotations, generated: List::BOTH.map(if_generated) }
    }

    pub fn read(annotations: &'m StringMap<'a>) -> Self {
        Self::new(annotations, Marker::read(annotations).as_ref())
    }

    pub fn contains(&self, key: &str) -> bool {
        self.annotations.contains(key) && !self.generated.contains(&Some(key))
    }
}
