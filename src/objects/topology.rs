//! The pool entries of Clusters and ClusterClasses.

use std::collections::HashMap;

use super::keys::{GroupKind, Keys};
use super::limits::Scalable;
use super::metadata::Metadata;
use super::replicas::Count;
use crate::document::Field;

const LISTS: [(&str, GroupKind); 2] =
    [("machineDeployments", GroupKind::MachineDeployment), ("machinePools", GroupKind::MachinePool)];

/// Each entry is judged with all that it inherits, so this bounds the time.
const MAX_INHERITED_BYTES: usize = 2 << 20;

#[derive(Default)]
pub(crate) struct Topology<'a> {
    pub class_ref: Option<ClassRef<'a>>,
    pub entries: Vec<PoolEntry<'a>>,
}

pub(crate) struct ClassRef<'a> {
    pub name: &'a str,
    pub namespace: Option<&'a str>,
}

pub(crate) struct PoolEntry<'a> {
    pub scalable: Scalable<'a>,
    /// In a ClusterClass, the same as `class`.
    pub name: &'a str,
    pub class: &'a str,
    /// Only a Cluster's entries have the field.
    pub replicas: Option<Count<'a>>,
}

impl<'a> Topology<'a> {
    pub(super) fn of_cluster(topology: &Field<'a, '_>, keys: &Keys) -> Self {
        let entries = entries(topology, "name").map(|(kind, entry)| PoolEntry {
            scalable: Scalable::new(kind, Metadata::read(&entry), keys, false),
            name: entry.get("name").string().unwrap_or_default(),
            class: entry.get("class").string().unwrap_or_default(),
            replicas: Some(Count::read(&entry)),
        });
        Self { entries: entries.collect(), class_ref: ClassRef::read(topology) }
    }

    pub(super) fn of_class(spec: &Field<'a, '_>, keys: &Keys) -> Self {
        let entries = entries(spec, "class").map(|(kind, entry)| {
            let v1beta1_template = entry.get("template");
            let metadata = Metadata::read(if v1beta1_template.is_set() { &v1beta1_template } else { &entry });
            let class = entry.get("class").string().unwrap_or_default();
            PoolEntry { scalable: Scalable::new(kind, metadata, keys, false), name: class, class, replicas: None }
        });
        Self { entries: entries.collect(), class_ref: None }
    }

    pub(crate) fn by_name(&self) -> HashMap<(GroupKind, &'a str), &PoolEntry<'a>> {
        self.entries.iter().map(|entry| ((entry.scalable.kind, entry.name), entry)).collect()
    }

    /// Lays a Cluster's entries over those of its class, key by key.
    pub(crate) fn merge_class(&mut self, class: &Self, keys: &Keys) -> Result<(), &'static str> {
        let classes = class.by_name();
        let class_of =
            |entry: &PoolEntry<'a>| Some(&classes.get(&(entry.scalable.kind, entry.class))?.scalable.metadata);
        let mut inherited = self.entries.iter().filter_map(class_of);
        let room_left = inherited.try_fold(MAX_INHERITED_BYTES, |room, metadata| room.checked_sub(metadata.size()));
        room_left.ok_or("the pool entries would inherit over 2 MiB from it")?;

        for entry in &mut self.entries {
            if let Some(class) = class_of(entry) {
                let mut metadata = entry.scalable.metadata.clone();
                metadata.inherit(class);
                entry.scalable = Scalable::new(entry.scalable.kind, metadata, keys, true);
            }
        }
        Ok(())
    }
}

fn entries<'a, 'w>(
    parent: &Field<'a, 'w>,
    name_field: &'static str,
) -> impl Iterator<Item = (GroupKind, Field<'a, 'w>)> {
    let workers = parent.get("workers");
    LISTS.into_iter().flat_map(move |(list, kind)| workers.get(list).named_items(name_field).map(move |it| (kind, it)))
}

impl<'a> ClassRef<'a> {
    fn read(topology: &Field<'a, '_>) -> Option<Self> {
        let v1beta2_ref = topology.get("classRef");
        let (name, namespace) = if v1beta2_ref.is_set() {
            (v1beta2_ref.get("name"), v1beta2_ref.get("namespace"))
        } else {
            (topology.get("class"), topology.get("classNamespace"))
        };
        Some(Self { name: name.string()?, namespace: namespace.string().filter(|it| !it.is_empty()) })
    }
}
