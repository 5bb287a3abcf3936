//! The workload that a Pod belongs to.

use std::collections::BTreeMap;

use crate::Place;
use crate::cluster::{ClusterState, Pod, Workload};

/// A kind, a namespace and a name.
pub(crate) type OwnerName<'s> = (&'s str, &'s str, &'s str);

/// Of a manifest and its stored object, this has the manifest, as that is the one to edit.
pub(crate) struct Owners<'s>(BTreeMap<OwnerName<'s>, &'s Workload>);

impl<'s> Owners<'s> {
    pub(super) fn new(input: &'s ClusterState) -> Self {
        let (stored, manifests): (Vec<_>, Vec<_>) = input.workloads.iter().partition(|it| it.metadata.is_stored());
        let named = |it: &'s Workload| ((it.kind, &*it.metadata.namespace, &*it.metadata.name), it);
        Self(stored.into_iter().chain(manifests).map(named).collect())
    }

    pub(crate) fn get(&self, name: OwnerName<'s>) -> Option<&'s Workload> {
        self.0.get(&name).copied()
    }

    pub(super) fn templates(&self) -> impl Iterator<Item = (&'s Workload, &'s Pod)> {
        self.0.values().filter_map(|workload| Some((*workload, workload.template.as_ref()?)))
    }

    /// The Deployment and not its ReplicaSet, the CronJob and not its Job, or else the Pod itself.
    pub(crate) fn of(&self, pod: &'s Pod) -> OwnerName<'s> {
        let namespace = &*pod.metadata.namespace;
        let Some(owner) = pod.metadata.controller() else { return ("Pod", namespace, &pod.metadata.name) };
        let direct = (&*owner.kind, namespace, &*owner.name);
        let above = match self.get(direct) {
            Some(workload) => workload.metadata.controller().map(|it| (&*it.kind, &*it.name)),
            None => {
                let hash = pod.metadata.label("pod-template-hash").filter(|_| owner.kind == "ReplicaSet");
                hash.and_then(|hash| Some(("Deployment", owner.name.strip_suffix(hash)?.strip_suffix('-')?)))
            }
        };
        above
            .filter(|(kind, _)| matches!(*kind, "Deployment" | "CronJob"))
            .map_or(direct, |(kind, name)| (kind, namespace, name))
    }

    /// What to edit in order to change a Pod: its workload's template, if that is in the input.
    pub(crate) fn editable(&self, pod: &'s Pod) -> &'s Pod {
        self.get(self.of(pod)).and_then(|workload| workload.template.as_ref()).unwrap_or(pod)
    }

    pub(crate) fn place_of(&self, pod: &'s Pod, pointer: &str) -> Place {
        self.editable(pod).place(pointer)
    }
}
