//! A NodePool on one side of the change.

use model::document::{Arena, Path};
use model::objects::node_pool::NodePool;
use model::syntax::quantity::Quantity;
use model::syntax::resource;

use crate::Place;
use crate::plan::declared::Declared;
use crate::plan::replicas::{CountField, ReplicaSpec};

pub(super) struct DeclaredPool<'a> {
    pub declared: Declared<'a>,
    pub view: NodePool<'a>,
}

impl<'a> DeclaredPool<'a> {
    pub(super) fn read(declared: Declared<'a>, arena: &'a Arena) -> Result<Self, serde_json::Error> {
        Ok(Self { declared, view: NodePool::of_object(declared.json, arena)? })
    }

    pub(super) fn place(&self, path: &Path<'_>) -> Place {
        self.declared.place(path.pointer())
    }

    /// `None` unless the pool has a limit on the resource that is a quantity.
    pub(super) fn limit(&self, resource: &str) -> Option<Quantity> {
        self.view.limit(resource)?.amount
    }

    /// The count of a pool that starts with no Nodes. Only a static pool has one.
    pub(super) fn replica_spec(&self) -> ReplicaSpec {
        self.replica_spec_with(0)
    }

    /// The count of a pool that has this many Nodes already. `limits.nodes` stops launches, and takes no Node away.
    pub(super) fn replica_spec_with(&self, running: i32) -> ReplicaSpec {
        let limit = self.limit(resource::NODES).and_then(|limit| i32::try_from(limit.as_count()).ok());
        let most = limit.unwrap_or(i32::MAX).max(running);
        let mut replicas = CountField::read(self.declared, self.declared.replicas());
        replicas.value = replicas.value.map(|declared| declared.min(most));
        ReplicaSpec::fixed(replicas, None)
    }
}
