//! The pool entries of Clusters and ClusterClasses.

use std::collections::HashMap;

use super::infrastructure::InfrastructureKind;
use super::keys::{GroupKind, Keys};
use super::limits::Limits;
use super::metadata::Metadata;
use super::providers::Reading;
use super::reference::{Reference, Relation};
use super::replicas::Count;
use super::scalable::Scalable;
use super::taints::ListedTaint;
use super::{Object, class_patches, taints};
use crate::document::{Field, Path};

const LISTS: [(&str, GroupKind); 2] =
    [("machineDeployments", GroupKind::MachineDeployment), ("machinePools", GroupKind::MachinePool)];

// Each entry is judged with all that it inherits, so these bound the time. Short keys cost more than their bytes.
const MAX_INHERITED_KEYS: usize = 100_000;
const MAX_INHERITED_BYTES: usize = 2 << 20;

#[derive(Clone, Copy)]
pub(crate) struct PoolEntry<'a> {
    pub kind: GroupKind,
    /// In a ClusterClass, the same as `class`.
    pub name: &'a str,
    pub class: &'a str,
    pub maker: Maker,
}

/// What makes a node group of a pool entry.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Maker {
    Topology,
    /// A provider's manager, which writes the running count back to the entry.
    Provider {
        is_control_plane: bool,
    },
}

pub(super) fn read_cluster<'a>(topology: &Field<'a, '_>, keys: &'a Keys, cluster: &mut Object<'a>) {
    let entries = entries(topology, "name");
    cluster.entries.reserve(entries.len());
    for (kind, field) in entries {
        let metadata = Metadata::read(&field);
        let [name, class] = ["name", "class"].map(|name| field.text(name).unwrap_or_default());
        let scalable = Scalable::new(kind, metadata, Count::read(field.get("replicas")), keys);
        cluster.entries.push(entry(&field, PoolEntry { kind, name, class, maker: Maker::Topology }, scalable));
    }
    let class = class_reference(topology);
    cluster.references.extend(class.filter(|_| !cluster.entries.is_empty()));
    cluster.add_control_plane_machines(&topology.get("controlPlane"));
}

pub(super) fn read_class<'a>(spec: &Field<'a, '_>, reading: &Reading<'a>, class: &mut Object<'a>) {
    for (kind, field) in entries(spec, "class") {
        let v1beta1_template = field.get("template");
        let holder = if v1beta1_template.is_set() { &v1beta1_template } else { &field };
        let name = field.text("class").unwrap_or_default();
        let no_count = Count { path: Path::root(field.path.arena), is_set: false, value: None };
        let mut scalable = Scalable::new(kind, Metadata::read(holder), no_count, reading.keys);
        let [config, infrastructure] =
            [("bootstrap", Relation::BootstrapConfig), ("infrastructure", Relation::InfrastructurePool)].map(
                |(name, relation)| {
                    let reference = holder.at(&[name, if v1beta1_template.is_set() { "ref" } else { "templateRef" }]);
                    Reference::read(relation, &reference)
                },
            );
        scalable.infrastructure = infrastructure.as_ref().map(InfrastructureKind::of).unwrap_or_default();
        let mut entry = entry(&field, PoolEntry { kind, name, class: name, maker: Maker::Topology }, scalable);
        entry.references.extend(config.into_iter().chain(infrastructure));
        class.entries.push(entry);
    }
    class.add_control_plane_machines(&spec.get("controlPlane"));
    class_patches::read(&spec.get("patches"), reading, class);
}

/// A topology puts an entry's metadata both on the group and on its machine template.
#[inline]
fn entry<'a>(field: &Field<'a, '_>, entry: PoolEntry<'a>, mut scalable: Scalable<'a>) -> Object<'a> {
    scalable.is_complete = false;
    scalable.taints = taints::read(&field.get("taints"));
    Object { entry: Some(entry), machines: Some(scalable.metadata), scalable: Some(scalable), ..Object::default() }
}

fn entries<'a, 'w>(parent: &Field<'a, 'w>, name_field: &'static str) -> Vec<(GroupKind, Field<'a, 'w>)> {
    let (workers, mut entries) = (parent.get("workers"), Vec::new());
    for (list, kind) in LISTS {
        entries.extend(workers.get(list).named_items(name_field).map(|it| (kind, it)));
    }
    entries
}

fn class_reference<'a>(topology: &Field<'a, '_>) -> Option<Reference<'a>> {
    let v1beta2_ref = topology.get("classRef");
    let (name, namespace) = if v1beta2_ref.is_set() {
        (v1beta2_ref.get("name"), v1beta2_ref.get("namespace"))
    } else {
        (topology.get("class"), topology.get("classNamespace"))
    };
    Some(Reference {
        name: Some(name.string()?),
        namespace: namespace.string().filter(|it| !it.is_empty()),
        ..Reference::to_own_kind(Relation::Class, "ClusterClass")
    })
}

impl<'a> Object<'a> {
    fn entry_key(&self) -> Option<(GroupKind, &'a str)> {
        self.entry.map(|entry| (entry.kind, entry.name))
    }

    /// For each pool entry, the stored entry of the same name. None is given twice.
    pub(crate) fn stored_entries<'o>(&self, stored: &'o Self) -> Vec<Option<&'o Self>> {
        if self.entries.iter().map(Self::entry_key).eq(stored.entries.iter().map(Self::entry_key)) {
            return stored.entries.iter().map(Some).collect();
        }
        let mut by_name: HashMap<_, _> = stored.entries.iter().map(|entry| (entry.entry_key(), entry)).collect();
        self.entries.iter().map(|entry| by_name.remove(&entry.entry_key())).collect()
    }

    /// Lays a Cluster's entries over those of its class, key by key. An entry's own taints replace the class's.
    pub(crate) fn merge_class(&mut self, class: &Self, namespace: &'a str, keys: &'a Keys) -> Result<(), &'static str> {
        let by_name: HashMap<_, _> = class.entries.iter().map(|entry| (entry.entry_key(), entry)).collect();
        let class_of = |object: &Self| {
            let class = by_name.get(&object.entry.map(|it| (it.kind, it.class)))?;
            class.scalable.as_ref().zip(Some(&class.references))
        };
        let (mut keys_inherited, mut bytes_inherited) = (0, 0);
        for (class, _) in self.entries.iter().filter_map(class_of) {
            keys_inherited += class.metadata.key_count() + class.taints.len();
            bytes_inherited += class.metadata.size() + class.taints.iter().map(|it| it.taint.key.len()).sum::<usize>();
            if keys_inherited > MAX_INHERITED_KEYS {
                return Err("the pool entries would inherit over 100,000 keys from it");
            } else if bytes_inherited > MAX_INHERITED_BYTES {
                return Err("the pool entries would inherit over 2 MiB from it");
            }
        }

        for entry in &mut self.entries {
            if let (Some((class, references)), Some(scalable)) = (class_of(entry), &mut entry.scalable) {
                scalable.metadata.inherit(&class.metadata);
                scalable.limits = Limits::of_annotations(scalable.annotations(), keys);
                scalable.is_complete = true;
                scalable.infrastructure = class.infrastructure;
                if scalable.taints.is_empty() {
                    let inherited = |it: &ListedTaint<'a>| ListedTaint {
                        path: scalable.replicas.path.beside("taints", &it.path),
                        ..*it
                    };
                    scalable.taints = class.taints.iter().map(inherited).collect();
                }
                entry.references =
                    references.iter().map(|it| Reference { namespace: Some(namespace), ..*it }).collect();
                entry.machines = Some(scalable.metadata);
            }
        }
        Ok(())
    }
}
