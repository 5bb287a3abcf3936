//! Selectors of pods, as budgets and pod affinity have them.

use std::collections::HashMap;

use serde::Deserialize;

use super::affinity::{Expression, Labels};

#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct LabelSelector {
    match_labels: Labels,
    match_expressions: Vec<Expression>,
}

impl LabelSelector {
    pub(crate) fn matches(&self, labels: &Labels) -> bool {
        self.match_labels.iter().all(|(key, value)| labels.get(key) == Some(value))
            && self.match_expressions.iter().all(|it| it.matches(labels.get(&it.key).into()) == Some(true))
    }
}

/// A namespace, or `None` for all; and one label that the selector needs, if it has any.
type Key<'s> = (Option<&'s str>, Option<(&'s str, &'s str)>);

/// Finds the selectors that match a pod without trying them all.
pub(crate) struct SelectorIndex<'s, T>(HashMap<Key<'s>, Vec<(&'s LabelSelector, T)>>);

impl<'s, T: Copy> SelectorIndex<'s, T> {
    pub(crate) fn new(entries: impl Iterator<Item = (Option<&'s str>, &'s LabelSelector, T)>) -> Self {
        let mut index = HashMap::<_, Vec<_>>::new();
        for (namespace, selector, value) in entries {
            let keys = selector.match_labels.iter().map(|(key, value)| (namespace, Some((&**key, &**value))));
            let rarest = keys.min_by_key(|key| index.get(key).map_or(0, Vec::len));
            index.entry(rarest.unwrap_or((namespace, None))).or_default().push((selector, value));
        }
        Self(index)
    }

    pub(crate) fn matching(&self, namespace: &'s str, labels: &'s Labels) -> impl Iterator<Item = T> {
        let pairs = labels.iter().map(|(key, value)| Some((&**key, &**value))).chain([None]);
        let keys = pairs.flat_map(move |pair| [(Some(namespace), pair), (None, pair)]);
        let candidates = keys.filter_map(|key| self.0.get(&key)).flatten();
        candidates.filter(|(selector, _)| selector.matches(labels)).map(|(_, value)| *value)
    }
}
