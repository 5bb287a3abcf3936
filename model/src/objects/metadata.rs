//! Labels, annotations and owners.

use crate::document::{Field, Path};

#[derive(Clone, Copy)]
pub struct Metadata<'a> {
    pub labels: StringMap<'a>,
    pub annotations: StringMap<'a>,
}

impl<'a> Metadata<'a> {
    /// Reads the `metadata` field of `parent`.
    pub fn read(parent: &Field<'a, '_>) -> Self {
        let metadata = parent.get("metadata");
        Self {
            labels: StringMap::read(&metadata.get("labels")),
            annotations: StringMap::read(&metadata.get("annotations")),
        }
    }

    pub(super) fn key_count(&self) -> usize {
        self.labels.own.len() + self.annotations.own.len()
    }

    /// The length of all its keys and values.
    pub(super) fn size(&self) -> usize {
        self.labels.iter().chain(self.annotations.iter()).map(|(key, value)| key.len() + value.len()).sum()
    }

    pub(super) fn inherit(&mut self, class: &Self) {
        self.labels.inherited = Some(class.labels.path.arena.alloc(class.labels));
        self.annotations.inherited = Some(class.annotations.path.arena.alloc(class.annotations));
    }
}

/// Sorted by key. A value is `None` if it has the wrong type: the key is there, its meaning unknown.
type Entries<'a> = [(&'a str, Option<&'a str>)];

/// Labels or annotations. They come in the order of their keys, whichever order a host sent.
#[derive(Clone, Copy)]
pub struct StringMap<'a> {
    pub path: Path<'a>,
    own: &'a Entries<'a>,
    /// The class's own map.
    inherited: Option<&'a StringMap<'a>>,
}

impl<'a> StringMap<'a> {
    pub fn read(map: &Field<'a, '_>) -> Self {
        let own = map.path.arena.alloc_slice_fill_iter(map.strings());
        own.sort_unstable_by_key(|(key, _)| *key);
        Self { path: map.path, own, inherited: None }
    }

    pub fn contains(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.entry(key)?
    }

    pub(super) fn entry(&self, key: &str) -> Option<Option<&'a str>> {
        find(self.own, key).or_else(|| find(self.inherited?.own, key))
    }

    fn entries(&self) -> impl Iterator<Item = &(&'a str, Option<&'a str>)> {
        let inherited = self.inherited.map_or([].as_slice(), |class| class.own);
        self.own.iter().chain(inherited.iter().filter(|(key, _)| find(self.own, key).is_none()))
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.entries().map(|(key, _)| *key)
    }

    /// The entries whose values are strings.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, &str)> {
        self.entries().filter_map(|(key, value)| Some((*key, (*value)?)))
    }

    pub fn path_of<'k>(&self, key: &'k str) -> Path<'k>
    where
        'a: 'k,
    {
        let path: &Path<'k> = &self.path;
        match self.inherited {
            Some(class) if find(self.own, key).is_none() && class.contains(key) => path.inherited_key(key, &class.path),
            _ => path.key(key),
        }
    }

    /// Sets a key, or with `None` removes it.
    pub(super) fn set(&mut self, key: &'static str, value: Option<&str>) {
        let mut own: Vec<_> = self.own.iter().filter(|(other, _)| *other != key).cloned().collect();
        if let Some(value) = value {
            own.insert(own.partition_point(|(other, _)| *other < key), (key, Some(self.path.arena.alloc_str(value))));
        }
        self.own = self.path.arena.alloc_slice_copy(&own);
    }
}

/// Most maps are tiny, and a scan rules keys out by their length alone.
fn find<'a>(entries: &Entries<'a>, key: &str) -> Option<Option<&'a str>> {
    let at = if entries.len() <= 16 {
        entries.iter().position(|(other, _)| *other == key)
    } else {
        entries.binary_search_by(|(other, _)| (*other).cmp(key)).ok()
    };
    Some(entries[at?].1)
}

pub(super) struct Owner<'a> {
    pub api_version: &'a str,
    pub kind: &'a str,
    pub is_controller: bool,
}

pub(super) fn owners<'a, 'w>(object: &Field<'a, 'w>) -> impl Iterator<Item = Owner<'a>> + use<'a, 'w> {
    object.at(&["metadata", "ownerReferences"]).items().map(|owner| Owner {
        api_version: owner.text("apiVersion").unwrap_or_default(),
        kind: owner.text("kind").unwrap_or_default(),
        is_controller: owner.get("controller").is_true(),
    })
}
