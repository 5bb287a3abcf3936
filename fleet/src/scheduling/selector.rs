//! Selectors of pods, as budgets and pod affinity have them.

use std::collections::HashMap;
use std::fmt;

use serde::Deserialize;

use super::expression::{Expression, LabelValue, Labels, Operator};

#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct LabelSelector {
    match_labels: Labels,
    match_expressions: Vec<Expression>,
}

/// Something about its labels by which a pod can be looked up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum LabelMark<'s> {
    Value {
        key: &'s str,
        value: &'s str,
    },
    Key(&'s str),
    /// Every pod has this one.
    Any,
}

impl<'s> LabelMark<'s> {
    pub(crate) fn all_of(labels: &'s Labels) -> impl Iterator<Item = Self> {
        labels.iter().flat_map(|(key, value)| [Self::Value { key, value }, Self::Key(key)]).chain([Self::Any])
    }
}

impl LabelSelector {
    pub(crate) fn matches(&self, labels: &Labels) -> bool {
        self.match_labels.iter().all(|(key, value)| labels.get(key) == Some(value))
            && self.match_expressions.iter().all(|it| it.matches(LabelValue::among(labels, &it.key)) == Some(true))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.match_labels.is_empty() && self.match_expressions.is_empty()
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.match_labels.keys().chain(self.match_expressions.iter().map(|it| &it.key)).map(String::as_str)
    }

    pub(super) fn require(&mut self, key: &str, operator: Operator, value: Option<&String>) {
        let expression = Expression::new(key, operator, Vec::from_iter(value.cloned()));
        // The API server has added it to a stored Pod.
        if !self.match_expressions.contains(&expression) {
            self.match_expressions.push(expression);
        }
    }

    /// The ways to look up what it matches; there is at least one. Each such pod has exactly one mark of each way.
    pub(crate) fn lookups(&self) -> Vec<Vec<LabelMark<'_>>> {
        let mut ways: Vec<_> =
            self.match_labels.iter().map(|(key, value)| vec![LabelMark::Value { key, value }]).collect();
        for Expression { key, operator, values, .. } in &self.match_expressions {
            match operator {
                Operator::In => {
                    let mut marks: Vec<_> = values.iter().map(|value| LabelMark::Value { key, value }).collect();
                    marks.sort_unstable();
                    marks.dedup();
                    ways.push(marks);
                }
                Operator::Exists => ways.push(vec![LabelMark::Key(key)]),
                _ => {}
            }
        }
        if ways.is_empty() { vec![vec![LabelMark::Any]] } else { ways }
    }
}

/// As kubectl's selectors are written.
impl fmt::Display for LabelSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels = self.match_labels.iter().map(|(key, value)| format!("{key}={value}"));
        let parts: Vec<_> = labels.chain(self.match_expressions.iter().map(ToString::to_string)).collect();
        if parts.is_empty() { f.write_str("any labels") } else { f.write_str(&parts.join(",")) }
    }
}

/// Finds the owners of the selectors that match a pod, without trying them all.
pub(crate) struct SelectorIndex<'s, T> {
    /// By namespace. `None` is for the selectors that hold in all.
    buckets: HashMap<Option<&'s str>, Buckets<'s, T>>,
}

type Buckets<'s, T> = HashMap<LabelMark<'s>, Vec<Indexed<'s, T>>>;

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
        let buckets = self.buckets.entry(namespace).or_default();
        let crowding = |marks: &Vec<_>| marks.iter().filter_map(|mark| buckets.get(mark)).map(Vec::len).sum::<usize>();
        for mark in selector.lookups().into_iter().min_by_key(crowding).unwrap_or_default() {
            buckets.entry(mark).or_default().push(Indexed { selector, owner });
        }
    }

    pub(crate) fn matching(&self, namespace: &'s str, labels: &'s Labels) -> impl Iterator<Item = T> {
        let in_reach = [Some(namespace), None].into_iter().filter_map(|namespace| self.buckets.get(&namespace));
        let candidates = in_reach.flat_map(|buckets| LabelMark::all_of(labels).filter_map(|mark| buckets.get(&mark)));
        candidates.flatten().filter(|it| it.selector.matches(labels)).map(|it| it.owner)
    }
}
