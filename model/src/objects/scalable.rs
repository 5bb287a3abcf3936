//! What a node group and a pool entry have in common.

use super::infrastructure::InfrastructureKind;
use super::keys::{GroupKind, Keys};
use super::limits::Limits;
use super::metadata::{Metadata, StringMap};
use super::reference::Reference;
use super::replicas::Count;
use super::taints::ListedTaint;

pub struct Scalable<'a> {
    pub kind: GroupKind,
    pub metadata: Metadata<'a>,
    pub limits: Limits<'a>,
    /// The count once fixes have run. A class's entries have no such field.
    pub replicas: Count<'a>,
    /// The machine template's taints.
    pub taints: Vec<ListedTaint<'a>>,
    pub infrastructure: InfrastructureKind,
    /// Only for a group whose provider was read. A pool entry has it among its references.
    pub infrastructure_reference: Option<&'a Reference<'a>>,
    /// False for a pool entry whose other half, in the class or the Cluster, is out of sight.
    pub is_complete: bool,
    /// Whether its autoscaler writes the count in the object itself, under an account of any name.
    pub is_scaled_by_update: bool,
}

impl<'a> Scalable<'a> {
    pub(super) fn new(kind: GroupKind, metadata: Metadata<'a>, replicas: Count<'a>, keys: &'a Keys) -> Self {
        let limits = Limits::of_annotations(&metadata.annotations, keys);
        Self {
            kind,
            metadata,
            limits,
            replicas,
            taints: Vec::new(),
            infrastructure: InfrastructureKind::default(),
            infrastructure_reference: None,
            is_complete: true,
            is_scaled_by_update: false,
        }
    }

    pub fn annotations(&self) -> &StringMap<'a> {
        &self.metadata.annotations
    }

    pub fn default_replicas(&self) -> Option<&str> {
        self.annotations().get(self.kind.default_replicas_key())
    }

    /// Whether something other than Cluster API and cluster-autoscaler sets the count.
    pub fn is_managed_elsewhere(&self) -> bool {
        self.annotations().get("cluster.x-k8s.io/replicas-managed-by").is_some_and(|manager| manager != "false")
    }

    /// Cluster API heeds that claim only on a MachinePool.
    pub fn is_scaled_by_cloud(&self) -> bool {
        self.kind == GroupKind::MachinePool && self.is_managed_elsewhere()
    }

    /// Whether fixes must leave the count alone.
    pub fn is_count_frozen(&self) -> bool {
        self.annotations().contains("cluster.x-k8s.io/paused") || self.is_managed_elsewhere()
    }
}
