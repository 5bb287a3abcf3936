//! The counts and limits of pool entries that are sized alike.
//!
//! To have the policy admit a Cluster costs more than the rest of its plan, and a fleet has far fewer ways to size an
//! entry than it has entries.

use std::collections::HashMap;

use model::Change;
use serde_json::Value;

use super::class::EntryClassId;
use super::cluster::ResolvedEntry;
use crate::Place;
use crate::plan::replicas::ReplicaSpec;

pub(super) struct ReplicaCache {
    /// Whether the policy's settings may give each Cluster or pool another default count.
    has_overrides: bool,
    known: HashMap<ReplicaInputs, Change<CachedReplicas>>,
}

/// All that an entry's counts and limits rest on, but for the policy's settings.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct ReplicaInputs {
    entries: Change<EntryInputs>,
    count_in_dump: Option<i32>,
}

#[derive(PartialEq, Eq, Hash)]
struct EntryInputs {
    class: EntryClassId,
    replicas: Value,
    annotations: Value,
}

struct CachedReplicas {
    spec: ReplicaSpec,
    /// The entry that it was read from.
    entry: Place,
}

impl ReplicaInputs {
    /// `None` for an entry that lacks its class.
    pub(super) fn of(entries: Change<&ResolvedEntry<'_>>, count_in_dump: Option<i32>) -> Option<Self> {
        let inputs = |entry: &ResolvedEntry<'_>| {
            Some(EntryInputs {
                class: entry.class?.id,
                replicas: entry.view.replicas().value.clone(),
                annotations: entry.view.annotations().value.clone(),
            })
        };
        Some(Self { entries: entries.map(inputs).both()?, count_in_dump })
    }
}

impl ReplicaCache {
    pub(super) fn new(has_overrides: bool) -> Self {
        Self { has_overrides, known: HashMap::new() }
    }

    /// Those of an earlier entry with the same inputs, with their places moved to these entries.
    pub(super) fn get(
        &self,
        inputs: &ReplicaInputs,
        entries: Change<&ResolvedEntry<'_>>,
    ) -> Option<Change<ReplicaSpec>> {
        Some(self.known.get(inputs)?.as_ref().zip_with(entries, CachedReplicas::moved_to))
    }

    /// Keeps them, unless they may rest on an override.
    pub(super) fn insert(
        &mut self,
        inputs: ReplicaInputs,
        entries: Change<&ResolvedEntry<'_>>,
        specs: Change<&ReplicaSpec>,
    ) {
        let is_unchanged = !specs.after.differs_from(specs.before);
        let needs_no_default =
            |spec: &ReplicaSpec| spec.replicas.value.is_some() || (spec.is_scaled_elsewhere && is_unchanged);
        if !self.has_overrides || specs.all(needs_no_default) {
            let cached =
                specs.zip_with(entries, |spec, entry| CachedReplicas { spec: spec.clone(), entry: entry.whole() });
            self.known.insert(inputs, cached);
        }
    }
}

impl CachedReplicas {
    /// A field that comes from the class keeps its place.
    fn moved_to(&self, entry: &ResolvedEntry<'_>) -> ReplicaSpec {
        let mut spec = self.spec.clone();
        for place in [&mut spec.replicas.place, &mut spec.min.place, &mut spec.max.place] {
            if place.object == self.entry.object
                && let Some(field) = place.pointer.strip_prefix(&self.entry.pointer)
            {
                *place = entry.place(field);
            }
        }
        spec
    }
}
