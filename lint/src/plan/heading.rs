//! The heading under which a plan lists a group.

use crate::report::{ReportedChange, some_of};

/// A longer list of clusters is cut to `FIRST_CLUSTERS`.
const MOST_CLUSTERS: usize = 50;
const FIRST_CLUSTERS: usize = 4;

/// A cluster in one environment. The groups that belong to no cluster are listed by their kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Heading<'p> {
    namespace: &'p str,
    topic: Topic<'p>,
    /// Set where several environments use the same names.
    folder: Option<&'p str>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Topic<'p> {
    Cluster(&'p str),
    Kind(&'p str),
}

impl<'p> Heading<'p> {
    pub(super) fn of(change: &'p ReportedChange) -> Self {
        Self {
            namespace: &change.namespace,
            topic: change.cluster.as_deref().map_or(Topic::Kind(&change.kind), Topic::Cluster),
            folder: change.folder.as_deref(),
        }
    }

    pub(super) fn title(self) -> String {
        let namespace = self.namespace;
        let folder = self.folder.map(|folder| format!(", in {folder}")).unwrap_or_default();
        match self.topic {
            Topic::Cluster(cluster) => format!("Cluster {namespace}/{cluster}{folder}"),
            Topic::Kind(ReportedChange::FILE) => "Files that could not be planned".to_owned(),
            Topic::Kind(kind) if namespace.is_empty() => format!("{kind}s{folder}"),
            Topic::Kind(kind) => format!("{kind}s of {namespace}{folder}"),
        }
    }

    /// One title for several clusters.
    pub(super) fn title_of_many(clusters: &[Self]) -> String {
        let shown = if clusters.len() > MOST_CLUSTERS { FIRST_CLUSTERS } else { MOST_CLUSTERS };
        format!("{} Clusters: {}", clusters.len(), some_of(clusters.iter().map(|it| it.in_list()), shown))
    }

    fn in_list(self) -> String {
        let (Topic::Cluster(name) | Topic::Kind(name)) = self.topic;
        let folder = self.folder.map(|folder| format!(" ({folder})")).unwrap_or_default();
        format!("{}/{name}{folder}", self.namespace)
    }
}
