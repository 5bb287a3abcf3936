//! Labels, annotations and owners.

use std::borrow::Cow;
use std::rc::Rc;

use crate::document::{Field, Path};
use crate::syntax::compare;

#[derive(Clone)]
pub(crate) struct Metadata<'a> {
    pub labels: StringMap<'a>,
    pub annotations: StringMap<'a>,
}

impl<'a> Metadata<'a> {
    /// Reads the `metadata` field of `parent`.
    pub(crate) fn read(parent: &Field<'a, '_>) -> Self {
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
        self.labels.inherited = Some(class.labels.as_inherited());
        self.annotations.inherited = Some(class.annotations.as_inherited());
    }
}

/// Sorted by key. A value is `None` if it has the wrong type: the key is there, its meaning unknown.
type Entries<'a> = [(&'a str, Option<Cow<'a, str>>)];

/// Labels or annotations. They come in the order of their keys, whichever order a host sent.
#[derive(Clone)]
pub(crate) struct StringMap<'a> {
    pub path: Path<'a>,
    own: Rc<Entries<'a>>,
    /// The class's entries, and their place in it.
    inherited: Option<(Rc<Entries<'a>>, Path<'a>)>,
}

impl<'a> StringMap<'a> {
    pub(crate) fn read(map: &Field<'a, '_>) -> Self {
        let mut own: Rc<Entries<'a>> = map.strings().map(|(key, value)| (key, value.map(Cow::Borrowed))).collect();
        Rc::make_mut(&mut own).sort_unstable_by(|(a, _), (b, _)| compare::order(a, b));
        Self { path: map.path.clone(), own, inherited: None }
    }

    fn as_inherited(&self) -> (Rc<Entries<'a>>, Path<'a>) {
        (Rc::clone(&self.own), self.path.clone())
    }

    pub(crate) fn contains(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        self.entry(key)?.as_deref()
    }

    pub(super) fn entry(&self, key: &str) -> Option<&Option<Cow<'a, str>>> {
        find(&self.own, key).or_else(|| find(&self.inherited.as_ref()?.0, key))
    }

    fn entries(&self) -> impl Iterator<Item = &(&'a str, Option<Cow<'a, str>>)> {
        let inherited = self.inherited.as_ref().map_or([].as_slice(), |(entries, _)| entries);
        self.own.iter().chain(inherited.iter().filter(|(key, _)| find(&self.own, key).is_none()))
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.entries().map(|(key, _)| *key)
    }

    /// The entries whose values are strings.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'a str, &str)> {
        self.entries().filter_map(|(key, value)| Some((*key, value.as_deref()?)))
    }

    pub(crate) fn path_of<'k>(&self, key: &'k str) -> Path<'k>
    where
        'a: 'k,
    {
        let path: &Path<'k> = &self.path;
        match &self.inherited {
            Some((entries, class_map)) if find(&self.own, key).is_none() && find(entries, key).is_some() => {
                path.inherited_key(key, class_map)
            }
            _ => path.key(key),
        }
    }

    /// Sets a key, or with `None` removes it.
    pub(super) fn set(&mut self, key: &'static str, value: Option<&str>) {
        let mut own: Vec<_> = self.own.iter().filter(|(other, _)| *other != key).cloned().collect();
        if let Some(value) = value {
            own.insert(own.partition_point(|(other, _)| *other < key), (key, Some(value.to_owned().into())));
        }
        self.own = own.into();
    }
}

/// Most maps are tiny, and a scan rules keys out by their length alone.
fn find<'e, 'a>(entries: &'e Entries<'a>, key: &str) -> Option<&'e Option<Cow<'a, str>>> {
    let at = if entries.len() <= 16 {
        entries.iter().position(|(other, _)| compare::same(other, key))
    } else {
        entries.binary_search_by(|(other, _)| compare::order(other, key)).ok()
    };
    Some(&entries[at?].1)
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
