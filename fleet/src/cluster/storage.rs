//! Claims, their volumes and their classes, as far as they tie a pod to some Nodes.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use super::metadata::{Metadata, NamespacedName};
use super::pod::Pod;
use crate::scheduling::{ClaimSpec, NodeSelector, PodClaim, Resources};

#[derive(Default)]
pub(crate) struct Storage {
    pub claims: BTreeMap<NamespacedName, Claim>,
    pub volumes: BTreeMap<String, PersistentVolume>,
    pub classes: BTreeMap<String, StorageClass>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Claim {
    pub metadata: Metadata,
    pub spec: ClaimSpec,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct PersistentVolume {
    pub metadata: Metadata,
    pub spec: VolumeSpec,
    status: VolumeStatus,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct VolumeStatus {
    phase: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct VolumeSpec {
    pub storage_class_name: String,
    pub volume_mode: String,
    pub capacity: Resources,
    pub access_modes: Vec<String>,
    pub claim_ref: Option<ClaimReference>,
    pub node_affinity: VolumeAffinity,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct ClaimReference {
    pub namespace: String,
    pub name: String,
    /// Empty until it is bound.
    uid: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct VolumeAffinity {
    pub required: Option<NodeSelector>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct StorageClass {
    pub metadata: Metadata,
    pub allowed_topologies: Vec<TopologyTerm>,
    provisioner: String,
    volume_binding_mode: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct TopologyTerm {
    pub match_label_expressions: Vec<TopologyValues>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TopologyValues {
    pub key: String,
    pub values: Vec<String>,
}

impl Storage {
    /// With those that are kept for a claim which is not bound yet.
    pub(crate) fn unbound_volumes(&self) -> impl Iterator<Item = &PersistentVolume> {
        self.volumes.values().filter(|volume| volume.spec.claim_ref.as_ref().is_none_or(|claim| claim.uid.is_empty()))
    }

    /// For each claim that only one pod may have, those of the pods that run with it.
    pub(crate) fn sole_claim_users<'p>(
        &self,
        pods: impl Iterator<Item = &'p Pod>,
    ) -> HashMap<(&'p str, &'p str), Vec<&'p Pod>> {
        let mut users = HashMap::<_, Vec<_>>::new();
        for pod in pods.filter(|pod| !pod.node.is_empty() && !pod.has_finished && !pod.metadata.is_being_deleted()) {
            let namespace = &*pod.metadata.namespace;
            for name in pod.claims.iter().filter_map(PodClaim::name) {
                if self
                    .claims
                    .get(&NamespacedName::new(namespace, name))
                    .is_some_and(|claim| claim.spec.is_for_one_pod())
                {
                    users.entry((namespace, name)).or_default().push(pod);
                }
            }
        }
        users
    }

    /// The newest of the classes that are marked so.
    pub(crate) fn default_class(&self) -> Option<&StorageClass> {
        let marked = self.classes.values().filter(|class| class.metadata.annotations.is_default_class == "true");
        marked.max_by_key(|class| class.metadata.creation_timestamp)
    }
}

impl PersistentVolume {
    /// Whether the claim has it, or may be bound to it.
    pub(crate) fn is_open_to(&self, namespace: &str, claim: &str) -> bool {
        let is_its_own = |it: &ClaimReference| it.name == claim && it.namespace == namespace;
        self.status.phase != "Released" && self.spec.claim_ref.as_ref().is_none_or(is_its_own)
    }
}

impl StorageClass {
    /// Whether a claim gets its volume only once its pod has a Node.
    pub(crate) fn waits_for_pod(&self) -> bool {
        self.volume_binding_mode == "WaitForFirstConsumer"
    }

    pub(crate) fn makes_volumes(&self) -> bool {
        !matches!(&*self.provisioner, "" | "kubernetes.io/no-provisioner")
    }
}
