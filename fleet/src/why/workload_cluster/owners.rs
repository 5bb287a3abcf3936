//! The workload that a Pod belongs to.

use std::collections::BTreeMap;

use model::document::pointer;

use crate::Place;
use crate::cluster::{ClusterState, Pod, Workload};

/// A workload, or a Pod that has none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct OwnerName<'c> {
    pub kind: &'c str,
    pub namespace: &'c str,
    pub name: &'c str,
}

#[derive(Clone, Copy)]
pub(crate) struct DaemonSet<'c> {
    pub workload: &'c Workload,
    pub template: &'c Pod,
}

/// The workloads by name. Of a manifest and its stored object, the manifest is preferred, as that is the one to edit.
pub(crate) struct Owners<'c> {
    preferred: BTreeMap<OwnerName<'c>, &'c Workload>,
    stored: BTreeMap<OwnerName<'c>, &'c Workload>,
}

impl<'c> OwnerName<'c> {
    pub(crate) fn of_workload(workload: &'c Workload) -> Self {
        Self { kind: workload.kind, namespace: &workload.metadata.namespace, name: &workload.metadata.name }
    }

    pub(crate) fn controller_of(pod: &'c Pod) -> Option<Self> {
        let controller = pod.metadata.controller()?;
        Some(Self { kind: &controller.kind, namespace: &pod.metadata.namespace, name: &controller.name })
    }
}

impl<'c> Owners<'c> {
    pub(super) fn new(state: &'c ClusterState) -> Self {
        let (stored, manifests): (Vec<_>, Vec<_>) = state.workloads.iter().partition(|it| it.metadata.is_stored());
        let named = |workload: &&'c Workload| (OwnerName::of_workload(workload), *workload);
        Self {
            preferred: stored.iter().chain(&manifests).map(named).collect(),
            stored: stored.iter().map(named).collect(),
        }
    }

    pub(crate) fn get(&self, name: OwnerName<'c>) -> Option<&'c Workload> {
        self.preferred.get(&name).copied()
    }

    pub(crate) fn stored(&self, name: OwnerName<'c>) -> Option<&'c Workload> {
        self.stored.get(&name).copied()
    }

    pub(super) fn daemon_sets(&self) -> Vec<DaemonSet<'c>> {
        let all = self.preferred.values().filter(|workload| workload.kind == "DaemonSet");
        all.filter_map(|workload| Some(DaemonSet { workload, template: workload.template.as_ref()? })).collect()
    }

    /// The Deployment and not its ReplicaSet, the CronJob and not its Job, or else the Pod itself.
    pub(crate) fn of(&self, pod: &'c Pod) -> OwnerName<'c> {
        match OwnerName::controller_of(pod) {
            Some(controller) => self.above(controller, pod).unwrap_or(controller),
            None => OwnerName { kind: "Pod", namespace: &pod.metadata.namespace, name: &pod.metadata.name },
        }
    }

    /// The Deployment or the CronJob that has made the pod's controller.
    fn above(&self, controller: OwnerName<'c>, pod: &Pod) -> Option<OwnerName<'c>> {
        if let Some(workload) = self.get(controller) {
            let above = workload.metadata.controller().filter(|it| matches!(&*it.kind, "Deployment" | "CronJob"))?;
            return Some(OwnerName { kind: &above.kind, name: &above.name, ..controller });
        }
        // A Deployment names a ReplicaSet after itself and the hash of its template.
        let hash = pod.metadata.label("pod-template-hash").filter(|_| controller.kind == "ReplicaSet")?;
        let name = controller.name.strip_suffix(hash)?.strip_suffix('-')?;
        Some(OwnerName { kind: "Deployment", name, ..controller })
    }

    /// What to edit in order to change a Pod: its workload's template, if that is in the input.
    pub(crate) fn editable(&self, pod: &'c Pod) -> &'c Pod {
        self.get(self.of(pod)).and_then(|workload| workload.template.as_ref()).unwrap_or(pod)
    }

    /// Where to edit one of a Pod's annotations.
    pub(crate) fn place_of_annotation(&self, pod: &'c Pod, key: &str) -> Place {
        self.editable(pod).place(&pointer::join("/metadata/annotations", key))
    }
}
