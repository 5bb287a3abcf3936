//! What tells one object from another.

use std::fmt;

use model::syntax::placeholder::without_defaults;

/// It has no API version, since the API server converts an object between its versions.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub group: String,
    pub kind: String,
    /// Empty for a kind that has none.
    pub namespace: String,
    pub name: String,
}

impl Key {
    /// `${NAME:=a}` and `${NAME}` name the same object.
    pub fn new(group: &str, kind: &str, namespace: &str, name: &str) -> Self {
        let plain = |text| without_defaults(text).into_owned();
        Self { group: plain(group), kind: plain(kind), namespace: plain(namespace), name: plain(name) }
    }

    pub fn in_version(api_version: &str, kind: &str, namespace: &str, name: &str) -> Self {
        Self::new(api_version.split_once('/').map_or("", |(group, _)| group), kind, namespace, name)
    }
}

/// As in `ClusterClass default/base`.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST_NAME: usize = 253;
        let parts = [&self.kind, &self.namespace, &self.name];
        let [kind, namespace, name] = parts.map(|part| &part[..part.floor_char_boundary(LONGEST_NAME)]);
        write!(f, "{kind} {namespace}/{name}")
    }
}
