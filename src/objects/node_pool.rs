//! Karpenter's NodePools.

use super::metadata::StringMap;
use crate::document::{Field, Path};

pub(crate) struct NodePool<'a> {
    pub labels: StringMap<'a>,
    pub requirement_keys: Vec<(Path<'a>, &'a str)>,
}

impl<'a> NodePool<'a> {
    pub(super) fn read(root: &Field<'a, '_>) -> Self {
        let template = root.at(&["spec", "template"]);
        let keys = template.at(&["spec", "requirements"]).items().map(|requirement| requirement.get("key"));
        Self {
            labels: StringMap::read(&template.at(&["metadata", "labels"])),
            requirement_keys: keys.filter_map(|key| Some((key.path.clone(), key.string()?))).collect(),
        }
    }
}
