//! The heading under which a plan lists a group.

use std::path::Path;

use crate::report::{ReportedChange, some_of};

/// A longer list of clusters or folders is cut to `FIRST_LISTED`.
const MOST_LISTED: usize = 50;
const FIRST_LISTED: usize = 4;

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

    /// What counts as one environment where changes are folded: a cluster, or for a group of none its folder.
    pub(super) fn environment_of(change: &'p ReportedChange) -> Self {
        let heading = Self::of(change);
        if heading.folder.is_some() || change.cluster.is_some() {
            return heading;
        }
        let folder = Path::new(&change.place.file).parent().and_then(Path::to_str);
        Self { folder: folder.filter(|folder| !folder.is_empty()), ..heading }
    }

    pub(super) fn title(self) -> String {
        let namespace = self.namespace;
        let folder = self.folder.map(|folder| format!(", in {folder}")).unwrap_or_default();
        match self.topic {
            Topic::Cluster(cluster) => format!("Cluster {namespace}/{cluster}{folder}"),
            Topic::Kind(ReportedChange::FILE) => "Files that could not be planned".to_owned(),
            Topic::Kind(kind) if namespace.is_empty() => format!("{}{folder}", plural(kind)),
            Topic::Kind(kind) => format!("{} of {namespace}{folder}", plural(kind)),
        }
    }

    /// One title for several clusters, or for one kind in several environments.
    pub(super) fn title_of_many(headings: &[Self]) -> String {
        let count = headings.len();
        let shown = if count > MOST_LISTED { FIRST_LISTED } else { MOST_LISTED };
        let list = some_of(headings.iter().map(|it| it.in_list()), shown);
        match headings[0].topic {
            Topic::Cluster(_) => format!("{count} Clusters: {list}"),
            Topic::Kind(kind) if headings.iter().all(|it| it.namespace.is_empty()) => {
                format!("{}, in {count} folders: {list}", plural(kind))
            }
            Topic::Kind(kind) => format!("{} of {count} namespaces: {list}", plural(kind)),
        }
    }

    fn in_list(self) -> String {
        let namespace = self.namespace;
        let folder = self.folder.map(|folder| format!(" ({folder})")).unwrap_or_default();
        match self.topic {
            Topic::Cluster(cluster) => format!("{namespace}/{cluster}{folder}"),
            Topic::Kind(_) if namespace.is_empty() => self.folder.unwrap_or(".").to_owned(),
            Topic::Kind(_) => format!("{namespace}{folder}"),
        }
    }
}

fn plural(kind: &str) -> String {
    format!("{kind}{}", if kind.ends_with('s') { "es" } else { "s" })
}
