//! Selectors of pods, as budgets and pod affinity have them.

use std::collections::HashMap;

use serde::Deserialize;

use super::expression::{Expression, LabelValue, Labels};

#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct LabelSelector {
    match_labels: Labels,
    match_expressions: Vec<Expression>,
}

impl LabelSelector {
    fn matches(&self, labels: &Labels) -> bool {
        self.match_labels.iter().all(|(key, value)| labels.get(key) == Some(value))
            && self.match_expressions.iter().all(|it| it.matches(LabelValue::among(labels, &it.key)) == Some(true))
    }
}

/// Finds the owners of the selectors that match a pod, without trying them all.
pub(crate) struct SelectorIndex<'s, T> {
    buckets: HashMap<Bucket<'s>, Vec<Indexed<'s, T>>>,
}

/// What a pod must have for any of some selectors to match it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Bucket<'s> {
    /// `None` for any.
    namespace: Option<&'s str>,
    /// A key and its value. `None` for the selectors that have no `matchLabels`.
    label: Option<(&'s str, &'s str)>,
}

struct Indexed<'s, T> {
    selector: &'s LabelSelector,
    owner: T,
}

impl<'s, T: Copy> SelectorIndex<'s, T> {
    pub(crate) fn new() -> Self {
        Self { buckets: HashMap::new() }
    }

    /// With no namespace, the selector holds in all.
    pub(crate) fn add(&mut self, namespace: Option<&'s str>, selector: &'s LabelSelector, owner: T) {
        let by_label = selector.match_labels.iter().map(|(key, value)| Bucket { namespace, label: Some((key, value)) });
        let emptiest = by_label.min_by_key(|bucket| self.buckets.get(bucket).map_or(0, Vec::len));
        let bucket = emptiest.unwrap_or(Bucket { namespace, label: None });
        self.buckets.entry(bucket).or_default().push(Indexed { selector, owner });
    }

    pub(crate) fn matching(&self, namespace: &'s str, labels: &'s Labels) -> impl Iterator<Item = T> {
        let each_label = labels.iter().map(|(key, value)| Some((&**key, &**value))).chain([None]);
        let buckets = each_label
            .flat_map(move |label| [Bucket { namespace: Some(namespace), label }, Bucket { namespace: None, label }]);
        let candidates = buckets.filter_map(|bucket| self.buckets.get(&bucket)).flatten();
        candidates.filter(|it| it.selector.matches(labels)).map(|it| it.owner)
    }
}
