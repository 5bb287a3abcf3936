//! The view of a whole object.

use std::rc::Rc;

use super::infrastructure::InfrastructurePool;
use super::keys::{DEPLOYMENT_ENTRY_LABEL, POOL_ENTRY_LABEL};
use super::kubelet::Kubelet;
use super::limits::Limits;
use super::metadata::{Metadata, StringMap};
use super::node_group::NodeGroup;
use super::node_pool::NodePool;
use super::node_sources::NodeSources;
use super::patched::Patched;
use super::pool_entry::{ClassUse, MadeBy, PoolEntry};
use super::providers::rancher;
use super::reference::{LookedUp, Reference, Relation};
use super::replicas::Count;
use super::scalable::Scalable;
use super::workload::Workload;
use crate::document::{Field, Json, Path, WrongType, yaml};

/// What the rules can see of an object, or of one of its pool entries. Each kind fills in the parts that it has.
#[derive(Default)]
pub struct Object<'a> {
    /// Its place and its text, for comparing it with its stored self.
    pub source: Option<(Path<'a>, &'a Json<'a>)>,
    /// Whether its owners say that a controller stamped it out of another.
    pub is_copy: bool,
    /// Set for a node group and for a pool entry.
    pub scalable: Option<Scalable<'a>>,
    pub group: Option<&'a NodeGroup<'a>>,
    pub entry: Option<PoolEntry<'a>>,
    /// Set for a Cluster with a topology, and for its pool entries.
    pub class: Option<&'a ClassUse<'a>>,
    /// The text of a Cluster's class, once that has been read.
    pub class_source: Option<&'a Json<'a>>,
    /// Where the class has the entry that this pool entry inherits from.
    pub class_entry: Option<Path<'a>>,
    /// The metadata that its Machines get, or a Machine's own.
    pub machines: Option<Metadata<'a>>,
    /// Each place where a control plane keeps metadata.
    pub control_plane: Vec<Metadata<'a>>,
    /// The last is that of a joining machine.
    pub kubelets: Vec<Kubelet<'a>>,
    /// Set for a pool entry, and for a Cluster's control plane, if the class was read and has such patches.
    pub patched: Option<Box<Patched<'a>>>,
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
    /// Set for a group or a pool entry whose Nodes the settings say something of.
    pub node_sources: Option<Rc<NodeSources<'a>>>,
    pub unreadable: Vec<UnreadableText<'a>>,
    /// Those of the pool entries are here too.
    pub wrong_types: Vec<WrongType<'a>>,
}

/// The body of a request to `/scale`.
pub struct Scale<'a> {
    pub replicas: Count<'a>,
    pub is_of_node_pool: bool,
    pub group: LookedUp<ScaledGroup<'a>>,
}

/// The node group or NodePool behind a Scale.
pub struct ScaledGroup<'a> {
    pub cluster: Option<&'a str>,
    pub pool: Option<&'a str>,
    /// False for a controller's copy, and for a group that is being deleted.
    pub is_judged: bool,
    pub stored: Object<'a>,
}

/// A string that should hold YAML.
pub struct UnreadableText<'a> {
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

    pub fn set_class(&mut self, class: ClassUse<'a>) {
        self.class = Some(class.path.arena.alloc(class));
        self.entries.iter_mut().for_each(|entry| entry.class = self.class);
    }

    pub(super) fn set_pool(&mut self, pool: InfrastructurePool<'a>) {
        self.own_pool = Some(Box::new(pool));
    }

    /// What a node group has, beside what it shares with pool entries.
    pub fn as_group(&self) -> Option<(&Scalable<'a>, &NodeGroup<'a>)> {
        self.scalable.as_ref().zip(self.group)
    }

    pub fn limits(&self) -> Option<&Limits<'a>> {
        self.scalable.as_ref().map(|scalable| &scalable.limits).or_else(|| self.own_pool.as_ref()?.limits.as_ref())
    }

    /// The count of a node group or a pool entry, or the one that a Scale gives a group which is judged.
    pub fn count(&self) -> Option<&Count<'a>> {
        let Some(scale) = &self.scale else { return Some(&self.scalable.as_ref()?.replicas) };
        let is_judged = !scale.is_of_node_pool && scale.group.found().is_none_or(|group| group.is_judged);
        is_judged.then_some(&scale.replicas)
    }

    /// The count of a group of any kind, or of a Scale, with no lookup.
    pub fn written_count(&self) -> Option<i32> {
        let of_group = self.scalable.as_ref().map(|group| &group.replicas);
        of_group.or(self.scale.as_ref().map(|scale| &scale.replicas)).or(self.static_count())?.value
    }

    /// For a node group that a controller made of a pool entry, that entry's name.
    pub fn made_from_entry(&self) -> Option<&str> {
        let own = &self.scalable.as_ref()?.metadata.labels;
        let of_rancher = || self.machine_labels()?.get(rancher::POOL_LABEL);
        own.get(DEPLOYMENT_ENTRY_LABEL).or_else(|| own.get(POOL_ENTRY_LABEL)).or_else(of_rancher)
    }

    /// Whether it is an entry of a ClusterClass.
    pub fn is_worker_class(&self) -> bool {
        self.entry.is_some_and(|entry| entry.made_by == MadeBy::Nobody)
    }

    /// The count of a static NodePool, or the one that a Scale gives it.
    pub fn static_count(&self) -> Option<&Count<'a>> {
        match &self.scale {
            Some(scale) => scale.is_of_node_pool.then_some(&scale.replicas),
            None => self.node_pool.as_ref().filter(|pool| pool.is_static()).map(|pool| &pool.replicas),
        }
    }

    /// The object itself, or for a Scale the group that was looked up.
    pub fn or_scaled_group(&self) -> Option<&Self> {
        match &self.scale {
            Some(scale) => scale.group.found().filter(|group| group.is_judged).map(|group| &group.stored),
            None => Some(self),
        }
    }

    /// False for a pool entry whose other half is out of sight.
    pub fn is_complete(&self) -> bool {
        self.scalable.as_ref().is_none_or(|scalable| scalable.is_complete)
    }

    pub fn machine_labels(&self) -> Option<&StringMap<'a>> {
        self.machines.as_ref().map(|metadata| &metadata.labels)
    }

    /// The lookups whose answers were read since this was last asked.
    pub fn take_lookups_read(&self) -> Vec<Relation> {
        let lookups = [
            (Relation::BootstrapConfig, self.bootstrap.take_was_read()),
            (Relation::InfrastructurePool, self.pool.take_was_read()),
            (Relation::ScaledGroup, self.scale.as_ref().is_some_and(|scale| scale.group.take_was_read())),
        ];
        lookups.into_iter().filter_map(|(relation, was_read)| was_read.then_some(relation)).collect()
    }

    pub fn is_selector_key(&self, key: &str) -> bool {
        self.group.as_ref().is_some_and(|group| group.sorted_selector_keys.binary_search(&key).is_ok())
    }
}
