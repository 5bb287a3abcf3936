//! Fills in the view of an object from its document.

mod class_patches;
mod cluster_patches;
mod node_group;
mod node_patch;
mod scale;
mod template_patches;
mod topology;
mod variables;

pub use node_patch::may_shape_nodes;
pub use template_patches::{PatchedTemplate, TemplatePatches};

use super::keys::Keys;
use super::kind::Kind;
use super::metadata::Metadata;
use super::node_pool::NodePool;
use super::object::Object;
use super::providers::Reading;
use super::reference::Reference;
use super::workload::Workload;
use crate::document::{Arena, Field, Json, Keep, Path, WrongTypes, yaml};

impl<'a> Object<'a> {
    pub fn read(kind: Kind, json: &'a Json<'a>, keys: &'a Keys, arena: &'a Arena) -> Self {
        Self::read_at(Path::root(arena), kind, json, keys)
    }

    /// Adds the references that lead to a group's Nodes, which the rules need only for a group at 0.
    pub fn read_way_to_nodes(&mut self, json: &'a Json<'a>, arena: &'a Arena) {
        if self.group.is_some() {
            node_group::read_provider(
                &Field::root(Path::root(arena), json, Keep::KnownFields, &WrongTypes::default()),
                true,
                self,
            );
        }
    }

    /// The references to the bootstrap config and the infrastructure of a node group or a pool entry.
    pub fn provider_references(&self) -> Vec<Reference<'a>> {
        match self.source.filter(|_| self.group.is_some()) {
            Some((path, json)) => {
                node_group::provider_references(&Field::root(path, json, Keep::KnownFields, &WrongTypes::default()))
            }
            None => self.references.clone(),
        }
    }

    /// The part of a class that this Cluster inherits.
    pub fn read_own_class(&self, path: Path<'a>, json: &'a Json<'a>, keys: &'a Keys) -> Self {
        let (wrong_types, mut class) = (WrongTypes::default(), Self::default());
        topology::read_class_for(
            self,
            &Field::root(path, json, Keep::KnownFields, &wrong_types).get("spec"),
            keys,
            &mut class,
        );
        class.wrong_types = wrong_types.into_vec();
        class
    }

    pub fn read_at(path: Path<'a>, kind: Kind, json: &'a Json<'a>, keys: &'a Keys) -> Self {
        let wrong_types = WrongTypes::default();
        let root = Field::root(path, json, kind.kept_fields(), &wrong_types);
        let (mut object, reading) = (Self::default(), Reading { keys, yaml: yaml::Reader::default() });
        match kind {
            Kind::Group(kind) => node_group::read(kind, &root, keys, &mut object),
            Kind::Machine => object.machines = Some(Metadata::read(&root)),
            Kind::Cluster => topology::read_cluster(&root.at(&["spec", "topology"]), keys, &mut object),
            Kind::ClusterClass => topology::read_class(&root.get("spec"), &reading, &mut object),
            Kind::Provided(kind, wrapping) => kind.read_into(&root, wrapping, &reading, &mut object),
            Kind::NodePool => object.node_pool = Some(Box::new(NodePool::read(&root))),
            Kind::Workload(kind) => object.workload = Some(Box::new(Workload::read(kind, &root))),
            Kind::Scale(parent) => scale::read(Some(parent), &root, &mut object),
            Kind::NodePoolScale => scale::read(None, &root, &mut object),
        }
        object.source = Some((path, json));
        object.is_copy = kind.is_copy(json);
        object.wrong_types = wrong_types.into_vec();
        object
    }
}
