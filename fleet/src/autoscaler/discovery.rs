//! `--node-group-auto-discovery`, as the Cluster API provider reads it.

use model::objects::keys::CLUSTER_NAME_LABEL;
use model::syntax::label;

use crate::Place;
use crate::scheduling::Labels;

pub(super) const FLAG: &str = "node-group-auto-discovery";

/// All of an autoscaler's discovery flags. With none, it watches every group.
#[derive(Clone, Default)]
pub(crate) struct Discovery {
    /// The flags as they are written.
    pub written: Vec<String>,
    /// Where the first one is.
    pub place: Option<Place>,
    specs: Vec<DiscoverySpec>,
}

/// The value of one flag. An empty part selects any.
#[derive(Clone, Default)]
struct DiscoverySpec {
    namespace: String,
    cluster: String,
    labels: Vec<(String, String)>,
}

/// What the flags are matched with.
pub(crate) struct DiscoverableGroup<'g> {
    pub namespace: &'g str,
    pub cluster: &'g str,
    /// The group's own labels.
    pub labels: &'g Labels,
}

impl Discovery {
    /// Whether the Cluster API provider can parse the value.
    pub(super) fn takes(value: &str) -> bool {
        DiscoverySpec::parse(value).is_some()
    }

    pub(super) fn add(&mut self, value: &str, written: &str, place: &Place) {
        self.written.push(written.to_owned());
        self.place.get_or_insert_with(|| place.clone());
        self.specs.extend(DiscoverySpec::parse(value));
    }

    pub(crate) fn selects(&self, group: &DiscoverableGroup<'_>) -> bool {
        // The autoscaler reads only the first namespace that any of the flags names.
        let namespace = self.specs.iter().map(|spec| &spec.namespace).find(|namespace| !namespace.is_empty());
        namespace.is_none_or(|namespace| namespace == group.namespace)
            && (self.specs.is_empty() || self.specs.iter().any(|spec| spec.selects(group)))
    }
}

impl DiscoverySpec {
    fn parse(text: &str) -> Option<Self> {
        let mut spec = Self::default();
        let pairs = text.strip_prefix("clusterapi:").filter(|pairs| !pairs.contains(':'))?;
        for pair in pairs.split(',').filter(|pair| !pair.is_empty()) {
            let (key, value) = pair.split_once('=').filter(|(_, value)| !value.contains('='))?;
            match key {
                "clusterName" => spec.cluster = value.to_owned(),
                "namespace" => spec.namespace = value.to_owned(),
                _ if label::is_key(key) && label::is_value(value) => spec.labels.push((key.into(), value.into())),
                _ => return None,
            }
        }
        Some(spec)
    }

    fn selects(&self, group: &DiscoverableGroup<'_>) -> bool {
        (self.namespace.is_empty() || self.namespace == group.namespace)
            && (self.cluster.is_empty() || self.cluster == group.cluster)
            && self.labels.iter().all(|(key, value)| group.label(key) == Some(value))
    }
}

impl DiscoverableGroup<'_> {
    fn label(&self, key: &str) -> Option<&str> {
        match key {
            // Cluster API adds this one to every group.
            CLUSTER_NAME_LABEL => Some(self.cluster),
            _ => self.labels.get(key).map(String::as_str),
        }
    }
}
