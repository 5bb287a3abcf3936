//! The view of a whole object.

use super::infrastructure::InfrastructurePool;
use super::kubelet::Kubelet;
use super::limits::Limits;
use super::metadata::{Metadata, StringMap};
use super::node_group::NodeGroup;
use super::node_pool::NodePool;
use super::pool_entry::{ClassUse, PoolEntry};
use super::reference::{LookedUp, Reference, Relation};
use super::replicas::Scale;
use super::scalable::Scalable;
use super::workload::Workload;
use crate::document::{Field, Json, Path, WrongType, yaml};

/// What the rules can see of an object, or of one of its pool entries. Each kind fills in the parts that it has.
#[derive(Default)]
pub(crate) struct Object<'a> {
    /// Its place and its text, for comparing it with its stored self.
    pub source: Option<(Path<'a>, &'a Json<'a>)>,
    /// Set for a node group and for a pool entry.
    pub scalable: Option<Scalable<'a>>,
    pub group: Option<&'a NodeGroup<'a>>,
    pub entry: Option<PoolEntry<'a>>,
    /// Set for a Cluster with a topology, and for its pool entries.
    pub class: Option<&'a ClassUse<'a>>,
    /// Where the class has the entry that this pool entry inherits from.
    pub class_entry: Option<Path<'a>>,
    /// The metadata that its Machines get, or a Machine's own.
    pub machines: Option<Metadata<'a>>,
    /// Each place where a control plane keeps metadata.
    pub control_plane: Vec<Metadata<'a>>,
    /// The last is that of a joining machine.
    pub kubelets: Vec<Kubelet<'a>>,
    /// Set for an infrastructure pool.
    pub own_pool: Option<Box<InfrastructurePool<'a>>>,
    pub node_pool: Option<Box<NodePool<'a>>>,
    pub workload: Option<Box<Workload<'a>>>,
    pub scale: Option<Box<Scale<'a>>>,
    /// Each is judged by itself, as the group that it will become.
    pub entries: Vec<Object<'a>>,
    pub references: Vec<Reference<'a>>,
    /// The kubelet that a node group's bootstrap config gives a joining machine.
    pub bootstrap: LookedUp<Box<Kubelet<'a>>>,
    /// The provider's pool behind a node group.
    pub pool: LookedUp<Box<InfrastructurePool<'a>>>,
    pub unreadable: Vec<UnreadableText<'a>>,
    /// Those of the pool entries are here too.
    pub wrong_types: Vec<WrongType<'a>>,
}

/// A string that should hold YAML.
pub(crate) struct UnreadableText<'a> {
    pub path: Path<'a>,
    pub cause: yaml::Error,
    pub is_templated: bool,
}

impl UnreadableText<'_> {
    pub(super) fn moved_to<'b>(self, path: &Path<'b>) -> UnreadableText<'b> {
        UnreadableText { path: *path, cause: self.cause, is_templated: self.is_templated }
    }
}

impl<'a> Object<'a> {
    pub(super) fn add_control_plane_machines(&mut self, template: &Field<'a, '_>) {
        let metadata = Metadata::read(template);
        self.control_plane.push(metadata);
        self.machines = Some(metadata);
    }

    pub(crate) fn set_class(&mut self, class: ClassUse<'a>) {
        self.class = Some(class.path.arena.alloc(class));
        self.entries.iter_mut().for_each(|entry| entry.class = self.class);
    }

    pub(super) fn set_pool(&mut self, pool: InfrastructurePool<'a>) {
        self.own_pool = Some(Box::new(pool));
    }

    /// What a node group has, beside what it shares with pool entries.
    pub(crate) fn as_group(&self) -> Option<(&Scalable<'a>, &NodeGroup<'a>)> {
        self.scalable.as_ref().zip(self.group)
    }

    pub(crate) fn limits(&self) -> Option<&Limits<'a>> {
        self.scalable.as_ref().map(|scalable| &scalable.limits).or_else(|| self.own_pool.as_ref()?.limits.as_ref())
    }

    /// False for a pool entry whose other half is out of sight.
    pub(crate) fn is_complete(&self) -> bool {
        self.scalable.as_ref().is_none_or(|scalable| scalable.is_complete)
    }

    pub(crate) fn machine_labels(&self) -> Option<&StringMap<'a>> {
        self.machines.as_ref().map(|metadata| &metadata.labels)
    }

    /// The lookups whose answers were read since this was last asked.
    pub(crate) fn take_lookups_read(&self) -> Vec<Relation> {
        let lookups = [
            (Relation::BootstrapConfig, self.bootstrap.take_was_read()),
            (Relation::InfrastructurePool, self.pool.take_was_read()),
            (Relation::ScaledGroup, self.scale.as_ref().is_some_and(|scale| scale.group.take_was_read())),
        ];
        lookups.into_iter().filter_map(|(relation, was_read)| was_read.then_some(relation)).collect()
    }

    pub(crate) fn is_selector_key(&self, key: &str) -> bool {
        self.group.as_ref().is_some_and(|group| group.sorted_selector_keys.binary_search(&key).is_ok())
    }
}
