//! Matches a Cluster's pool entries with their stored selves, and with their class.

use std::collections::HashMap;

use super::keys::{GroupKind, Keys};
use super::limits::Limits;
use super::object::Object;
use super::reference::Reference;
use super::taints::ListedTaint;

// Each entry is judged with all that it inherits, so these bound the time. Short keys cost more than their bytes.
const MAX_INHERITED_KEYS: usize = 100_000;
const MAX_INHERITED_BYTES: usize = 2 << 20;

#[derive(Default)]
pub struct StoredEntries<'o, 'a> {
    /// For each pool entry, the stored entry of the same name. None is given twice.
    pub kept: Vec<Option<&'o Object<'a>>>,
    pub removed: Vec<&'o Object<'a>>,
}

impl<'a> Object<'a> {
    fn entry_key(&self) -> Option<(GroupKind, &'a str)> {
        self.entry.map(|entry| (entry.kind, entry.name))
    }

    pub fn stored_entries<'o>(&self, stored: &'o Self) -> StoredEntries<'o, 'a> {
        if self.entries.iter().map(Self::entry_key).eq(stored.entries.iter().map(Self::entry_key)) {
            return StoredEntries { kept: stored.entries.iter().map(Some).collect(), removed: Vec::new() };
        }
        let mut by_name: HashMap<_, _> = stored.entries.iter().map(|entry| (entry.entry_key(), entry)).collect();
        let kept = self.entries.iter().map(|entry| by_name.remove(&entry.entry_key())).collect();
        StoredEntries {
            kept,
            removed: stored.entries.iter().filter_map(|it| by_name.remove(&it.entry_key())).collect(),
        }
    }

    /// Lays a Cluster's entries and control plane over those of its class, key by key.
    /// An entry's own taints replace the class's.
    pub fn merge_class(&mut self, class: &Self, namespace: &'a str, keys: &'a Keys) -> Result<(), &'static str> {
        let by_name: HashMap<_, _> = class.entries.iter().map(|entry| (entry.entry_key(), entry)).collect();
        let class_of = |object: &Self| {
            let class = by_name.get(&object.entry.map(|it| (it.kind, it.class)))?;
            Some((class.scalable.as_ref()?, &class.references, class.entry?.path))
        };
        let (mut keys_inherited, mut bytes_inherited) = (0, 0);
        for (class, ..) in self.entries.iter().filter_map(class_of) {
            keys_inherited += class.metadata.key_count() + class.taints.len();
            bytes_inherited += class.metadata.size() + class.taints.iter().map(|it| it.taint.key.len()).sum::<usize>();
            if keys_inherited > MAX_INHERITED_KEYS {
                return Err("the pool entries would inherit over 100,000 keys from it");
            } else if bytes_inherited > MAX_INHERITED_BYTES {
                return Err("the pool entries would inherit over 2 MiB from it");
            }
        }

        if let (Some(control_plane), Some(of_class)) = (&mut self.machines, &class.machines) {
            control_plane.inherit(of_class);
        }
        for entry in &mut self.entries {
            if let (Some((class, references, path)), Some(scalable)) = (class_of(entry), &mut entry.scalable) {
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
                entry.class_entry = Some(path);
            }
        }
        Ok(())
    }
}
