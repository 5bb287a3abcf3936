//! A pod's node selector and required node affinity.

use model::document::pointer;
use serde::Deserialize;

use super::expression::{Expression, LabelValue, Labels, Operator};

const TERMS: &str = "/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms";

/// A Node must match all of the selector, and all of one term.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct NodeAffinity {
    pub selector: Vec<Expression>,
    /// Never empty. A pod with no affinity has one term that asks for nothing.
    pub terms: Vec<Vec<Expression>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct NodeSelector {
    node_selector_terms: Vec<NodeSelectorTerm>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct NodeSelectorTerm {
    match_expressions: Vec<Expression>,
    match_fields: Vec<Expression>,
}

impl NodeAffinity {
    pub(super) fn new(node_selector: &Labels, required: Option<&NodeSelector>) -> Self {
        let terms = match required.map(|required| &required.node_selector_terms) {
            None => vec![Vec::new()],
            Some(terms) if terms.is_empty() => vec![vec![never(TERMS.to_owned())]],
            Some(terms) => {
                terms.iter().enumerate().map(|(at, term)| term.expressions(format!("{TERMS}/{at}"))).collect()
            }
        };
        let mut affinity = Self { selector: Vec::new(), terms };
        affinity.select(node_selector);
        affinity
    }

    pub(crate) fn of_selector(required: &NodeSelector) -> Self {
        Self::new(&Labels::new(), Some(required))
    }

    /// With no terms, it allows every Node.
    pub(crate) fn of_terms(terms: Vec<Vec<Expression>>) -> Self {
        Self { selector: Vec::new(), terms: if terms.is_empty() { vec![Vec::new()] } else { terms } }
    }

    pub(crate) fn allows_all(&self) -> bool {
        self.selector.is_empty() && self.terms.iter().any(Vec::is_empty)
    }

    pub(crate) fn allows(&self, name: &str, labels: &Labels) -> bool {
        let value = |asked: &Expression| {
            if asked.is_field { LabelValue::Is(name) } else { LabelValue::among(labels, &asked.key) }
        };
        let matches = |asked: &Expression| asked.matches(value(asked)) == Some(true);
        self.selector.iter().all(matches) && self.terms.iter().any(|term| term.iter().all(matches))
    }

    /// Whether it leaves each of its labels one value.
    pub(crate) fn names_one_place(&self) -> bool {
        !self.allows_all()
            && self.terms.len() == 1
            && self.expressions().all(|it| it.operator == Operator::In && it.values.len() == 1)
    }

    /// The expressions that every Node must match.
    pub(crate) fn required(&self) -> impl Iterator<Item = &Expression> {
        self.selector.iter().chain(self.terms.iter().filter(|_| self.terms.len() == 1).flatten())
    }

    /// Adds to its selector.
    pub(crate) fn select(&mut self, labels: &Labels) {
        self.selector.extend(labels.iter().map(|(key, value)| Expression {
            key: key.clone(),
            operator: Operator::In,
            values: vec![value.clone()],
            is_field: false,
            pointer: pointer::join("/nodeSelector", key),
        }));
    }

    pub(crate) fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.selector.iter().chain(self.terms.iter().flatten())
    }

    /// Each term, with the selector.
    pub(crate) fn alternatives(&self) -> impl Iterator<Item = Vec<&Expression>> {
        self.terms.iter().map(|term| self.selector.iter().chain(term).collect())
    }
}

impl NodeSelectorTerm {
    fn expressions(&self, pointer: String) -> Vec<Expression> {
        let on_labels = self
            .match_expressions
            .iter()
            .enumerate()
            .map(|(at, written)| Expression { pointer: format!("{pointer}/matchExpressions/{at}"), ..written.clone() });
        let on_fields = self.match_fields.iter().enumerate().map(|(at, written)| Expression {
            is_field: true,
            pointer: format!("{pointer}/matchFields/{at}"),
            ..written.clone()
        });
        let all: Vec<_> = on_labels.chain(on_fields).collect();
        if all.is_empty() { vec![never(pointer)] } else { all }
    }
}

fn never(pointer: String) -> Expression {
    Expression { pointer, ..Expression::new("", Operator::Never, Vec::new()) }
}
