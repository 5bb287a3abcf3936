//! `--node-group-auto-discovery`, as the Cluster API provider reads it.

use model::syntax::label;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Discovery {
    pub namespace: String,
    pub cluster: String,
    labels: Vec<(String, String)>,
}

/// What the flag is matched with.
pub(crate) struct Candidate<'g> {
    pub namespace: &'g str,
    pub cluster: &'g str,
    /// The value of one of the group's own labels.
    pub label: &'g dyn Fn(&str) -> Option<String>,
}

impl Discovery {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut discovery = Self::default();
        let pairs = text.strip_prefix("clusterapi:").filter(|pairs| !pairs.contains(':'))?;
        for pair in pairs.split(',').filter(|pair| !pair.is_empty()) {
            match pair.split_once('=').filter(|(_, value)| !value.contains('='))? {
                ("clusterName", name) => name.clone_into(&mut discovery.cluster),
                ("namespace", name) => name.clone_into(&mut discovery.namespace),
                (key, value) if label::is_key(key) && label::is_value(value) => {
                    discovery.labels.push((key.to_owned(), value.to_owned()));
                }
                _ => return None,
            }
        }
        Some(discovery)
    }

    pub(super) fn selects(&self, group: &Candidate<'_>) -> bool {
        (self.namespace.is_empty() || self.namespace == group.namespace)
            && (self.cluster.is_empty() || self.cluster == group.cluster)
            && self.labels.iter().all(|(key, value)| (group.label)(key).as_ref() == Some(value))
    }
}
