//! A pod's node selector and required node affinity.

use model::document::pointer;
use serde::Deserialize;

use super::expression::{Expression, Labels, Operator};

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
    Expression { key: String::new(), operator: Operator::Never, values: Vec::new(), is_field: false, pointer }
}
