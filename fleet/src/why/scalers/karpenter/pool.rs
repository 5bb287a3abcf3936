//! A NodePool in the cluster that is asked about.

use model::document::Path;
use model::objects::node_pool::NodePool;

use crate::why::workload_cluster::{ClusterGroup, WorkloadCluster};
use crate::{NodeShape, Place};

#[derive(Clone, Copy)]
pub(super) struct KarpenterPool<'c> {
    pub cluster: &'c WorkloadCluster<'c>,
    pub cluster_group: &'c ClusterGroup<'c>,
    pub view: &'c NodePool<'c>,
}

impl<'c> KarpenterPool<'c> {
    pub(super) fn name(self) -> &'c str {
        &self.cluster_group.group.id.name
    }

    /// The labels and taints that its template gives every Node.
    pub(super) fn declared(self) -> &'c NodeShape {
        &self.cluster_group.group.details.nodes
    }

    pub(super) fn place(self, pointer: &str) -> Place {
        self.cluster_group.group.field(pointer)
    }

    /// Where a field of the view is written.
    pub(super) fn place_of(self, path: Path<'_>) -> Place {
        self.place(&path.pointer())
    }
}
