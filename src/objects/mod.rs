//! Views of the objects that the rules judge. They carry field paths and hide API versions.

mod class_patches;
pub(crate) mod edit;
pub(crate) mod identity;
pub(crate) mod infrastructure;
pub(crate) mod keys;
pub(crate) mod kind;
pub(crate) mod kubelet;
pub(crate) mod limits;
pub(crate) mod marker;
pub(crate) mod metadata;
pub(crate) mod node_group;
pub(crate) mod node_pool;
pub(crate) mod providers;
pub(crate) mod reference;
pub(crate) mod replicas;
pub(crate) mod scalable;
pub(crate) mod taints;
pub(crate) mod topology;
pub(crate) mod workload;

use infrastructure::InfrastructurePool;
use keys::Keys;
use kind::Kind;
use kubelet::Kubelet;
use limits::Limits;
use metadata::{Metadata, StringMap};
use node_group::NodeGroup;
use node_pool::NodePool;
use providers::Reading;
use reference::{Answer, Reference};
use replicas::Scale;
use scalable::Scalable;
use topology::PoolEntry;
use workload::Workload;

use crate::document::{Arena, Field, Json, Path, WrongType, WrongTypes, yaml};

/// What the rules can see of an object, or of one of its pool entries. Each kind fills in the parts that it has.
#[derive(Default)]
pub(crate) struct Object<'a> {
    /// Set for a node group and for a pool entry.
    pub scalable: Option<Scalable<'a>>,
    pub group: Option<&'a NodeGroup<'a>>,
    pub entry: Option<PoolEntry<'a>>,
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
    pub bootstrap: Answer<Box<Kubelet<'a>>>,
    /// The provider's pool behind a node group.
    pub pool: Answer<Box<InfrastructurePool<'a>>>,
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
    fn moved_to<'b>(self, path: &Path<'b>) -> UnreadableText<'b> {
        UnreadableText { path: *path, cause: self.cause, is_templated: self.is_templated }
    }
}

impl<'a> Object<'a> {
    pub(crate) fn read(kind: Kind, json: &'a Json<'a>, keys: &'a Keys, arena: &'a Arena) -> Self {
        Self::read_at(Path::root(arena), kind, json, keys)
    }

    pub(crate) fn read_at(path: Path<'a>, kind: Kind, json: &'a Json<'a>, keys: &'a Keys) -> Self {
        let wrong_types = WrongTypes::default();
        let root = Field::at_path(path, json, &wrong_types);
        let (mut object, reading) = (Self::default(), Reading { keys, yaml: yaml::Reader::default() });
        match kind {
            Kind::Group(kind) => node_group::read(kind, &root, keys, &mut object),
            Kind::Machine => object.machines = Some(Metadata::read(&root)),
            Kind::Cluster => topology::read_cluster(&root.at(&["spec", "topology"]), keys, &mut object),
            Kind::ClusterClass => topology::read_class(&root.get("spec"), &reading, &mut object),
            Kind::Provided(kind, wrapping) => kind.read_into(&root, wrapping, &reading, &mut object),
            Kind::NodePool => object.node_pool = Some(Box::new(NodePool::read(&root))),
            Kind::Workload(kind) => object.workload = Some(Box::new(Workload::read(kind, &root))),
            Kind::Scale(parent) => replicas::read_scale(parent, &root, &mut object),
        }
        object.wrong_types = wrong_types.into_vec();
        object
    }

    fn add_control_plane_machines(&mut self, template: &Field<'a, '_>) {
        let metadata = Metadata::read(template);
        self.control_plane.push(metadata);
        self.machines = Some(metadata);
    }

    fn set_pool(&mut self, pool: InfrastructurePool<'a>) {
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

    pub(crate) fn is_selector_key(&self, key: &str) -> bool {
        self.group.as_ref().is_some_and(|group| group.sorted_selector_keys.binary_search(&key).is_ok())
    }
}
