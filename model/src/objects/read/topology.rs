//! The pool entries of Clusters and ClusterClasses.

use std::collections::HashSet;

use super::class_patches;
use crate::document::{Field, Path};
use crate::objects::keys::{GroupKind, Keys};
use crate::objects::metadata::Metadata;
use crate::objects::pool_entry::{ClassState, ClassUse, MadeBy, PoolEntry};
use crate::objects::providers::{self, Reading};
use crate::objects::reference::{Reference, Relation};
use crate::objects::replicas::Count;
use crate::objects::scalable::Scalable;
use crate::objects::{Object, taints};

const LISTS: [(&str, GroupKind); 2] =
    [("machineDeployments", GroupKind::MachineDeployment), ("machinePools", GroupKind::MachinePool)];

pub(super) fn read_cluster<'a>(topology: &Field<'a, '_>, keys: &'a Keys, cluster: &mut Object<'a>) {
    let entries = entries(topology, "name");
    cluster.entries.reserve(entries.len());
    for (kind, field) in entries {
        let metadata = Metadata::read(&field);
        let [name, class] = ["name", "class"].map(|name| field.text(name).unwrap_or_default());
        let scalable = Scalable::new(kind, metadata, Count::read(field.get("replicas")), keys);
        cluster.entries.push(entry(
            &field,
            PoolEntry { path: field.path, kind, name, class, made_by: MadeBy::Topology },
            scalable,
        ));
    }
    read_class_reference(topology, cluster);
    cluster.add_control_plane_machines(&topology.get("controlPlane"));
}

pub(super) fn read_class<'a>(spec: &Field<'a, '_>, reading: &Reading<'a>, class: &mut Object<'a>) {
    read_class_entries(spec, entries(spec, "class"), reading.keys, class);
    class_patches::read(&spec.get("patches"), reading, class);
}

/// Only what the Cluster inherits, so that a fault elsewhere in the class does not hide that.
pub(super) fn read_class_for<'a>(cluster: &Object<'_>, spec: &Field<'a, '_>, keys: &'a Keys, class: &mut Object<'a>) {
    let used: HashSet<_> = cluster.entries.iter().filter_map(|it| it.entry).map(|it| (it.kind, it.class)).collect();
    let mut entries = entries(spec, "class");
    entries.retain(|(kind, entry)| entry.path.item_name().is_some_and(|name| used.contains(&(*kind, name))));
    read_class_entries(spec, entries, keys, class);
}

fn read_class_entries<'a>(
    spec: &Field<'a, '_>,
    entries: Vec<(GroupKind, Field<'a, '_>)>,
    keys: &'a Keys,
    class: &mut Object<'a>,
) {
    for (kind, field) in entries {
        let v1beta1_template = field.get("template");
        let holder = if v1beta1_template.is_set() { &v1beta1_template } else { &field };
        let name = field.text("class").unwrap_or_default();
        let no_count = Count { path: Path::root(field.path.arena), is_set: false, value: None };
        let mut scalable = Scalable::new(kind, Metadata::read(holder), no_count, keys);
        let [config, infrastructure] =
            [("bootstrap", Relation::BootstrapConfig), ("infrastructure", Relation::InfrastructurePool)].map(
                |(name, relation)| {
                    let reference = holder.at(&[name, if v1beta1_template.is_set() { "ref" } else { "templateRef" }]);
                    Reference::read(relation, &reference)
                },
            );
        scalable.infrastructure = infrastructure.as_ref().map(providers::infrastructure_kind).unwrap_or_default();
        let mut entry =
            entry(&field, PoolEntry { path: field.path, kind, name, class: name, made_by: MadeBy::Nobody }, scalable);
        entry.references.extend(config.into_iter().chain(infrastructure));
        class.entries.push(entry);
    }
    class.add_control_plane_machines(&spec.get("controlPlane"));
}

/// A topology puts an entry's metadata both on the group and on its machine template.
#[inline]
fn entry<'a>(field: &Field<'a, '_>, entry: PoolEntry<'a>, mut scalable: Scalable<'a>) -> Object<'a> {
    scalable.is_complete = false;
    scalable.taints = taints::read(&field.get("taints"));
    let source = field.json().map(|json| (field.path, json));
    Object {
        source,
        entry: Some(entry),
        machines: Some(scalable.metadata),
        scalable: Some(scalable),
        ..Object::default()
    }
}

fn entries<'a, 'w>(parent: &Field<'a, 'w>, name_field: &'static str) -> Vec<(GroupKind, Field<'a, 'w>)> {
    let (workers, mut entries) = (parent.get("workers"), Vec::new());
    for (list, kind) in LISTS {
        entries.extend(workers.get(list).named_items(name_field).map(|it| (kind, it)));
    }
    entries
}

fn read_class_reference<'a>(topology: &Field<'a, '_>, cluster: &mut Object<'a>) {
    let v1beta2_ref = topology.get("classRef");
    let (name, namespace) = if v1beta2_ref.is_set() {
        (v1beta2_ref.get("name"), v1beta2_ref.get("namespace"))
    } else {
        (topology.get("class"), topology.get("classNamespace"))
    };
    let Some(class) = name.string() else { return };
    cluster.set_class(ClassUse { path: name.path, name: class, state: ClassState::Unseen });
    cluster.references.push(Reference {
        name: Some(class),
        namespace: namespace.string().filter(|it| !it.is_empty()),
        ..Reference::to_own_kind(Relation::Class, "ClusterClass")
    });
}
