//! The files that a kustomization lists.

use crate::read::{self, Node, Source};

/// The paths are relative to its folder.
#[derive(Default)]
pub struct Kustomization {
    pub patches: Vec<String>,
    pub resources: Vec<String>,
}

impl Kustomization {
    pub fn read(source: Source) -> Self {
        let nodes: Vec<_> = read::documents(source).into_iter().filter_map(|it| it.content.ok()).collect();
        let paths = |lists: &[&str]| {
            let lists = nodes.iter().flat_map(|node| lists.iter().filter_map(|name| node.at(&[name])));
            let items = lists.flat_map(Node::items);
            items.filter_map(|item| item.at(&["path"]).unwrap_or(item).as_str()).map(str::to_owned).collect()
        };
        Self {
            patches: paths(&["patches", "patchesStrategicMerge", "patchesJson6902"]),
            resources: paths(&["resources", "bases", "components"]),
        }
    }
}
