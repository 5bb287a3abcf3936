//! The labels and taints that a provider hands to kubelet.

use super::taints;
use crate::document::{Field, Path};

#[derive(Default)]
pub(crate) struct Kubelet<'a> {
    pub labels: Vec<Flag<'a>>,
    pub taints: Vec<Flag<'a>>,
}

/// A field's share of a kubelet flag: a comma list, as kubelet receives it.
pub(crate) struct Flag<'a> {
    pub path: Path<'a>,
    pub value: String,
    /// Words that whitespace cuts off the value.
    pub strays: Vec<String>,
}

impl<'a> Flag<'a> {
    fn verbatim(path: Path<'a>, value: String) -> Self {
        Self { path, value, strays: Vec::new() }
    }

    /// One for each item of a list of strings.
    pub(super) fn of_strings(list: &Field<'a, '_>) -> Vec<Self> {
        list.items().filter_map(|item| Some(Self::verbatim(item.path.clone(), item.string()?.to_owned()))).collect()
    }

    /// One for each item of a list of taints that are written as maps.
    pub(super) fn of_taints(list: &Field<'a, '_>) -> Vec<Self> {
        taints::read(list).into_iter().map(|it| Self::verbatim(it.path, it.taint.to_string())).collect()
    }
}
