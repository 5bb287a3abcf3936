//! A pod's node selector and required node affinity.

use std::collections::BTreeMap;
use std::fmt;

use model::document::pointer;
use serde::Deserialize;

pub(crate) type Labels = BTreeMap<String, String>;

const TERMS: &str = "/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub(crate) enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
    Gt,
    Lt,
    /// Stands for an empty term, which matches no Node.
    #[serde(skip)]
    Never,
}

#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
pub(crate) struct Expression {
    pub key: String,
    pub operator: Operator,
    #[serde(default)]
    pub values: Vec<String>,
    /// It is about the Node's name, and no label.
    #[serde(skip)]
    pub is_field: bool,
    /// From the pod's `spec`.
    #[serde(skip)]
    pub pointer: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Label<'a> {
    Is(&'a str),
    Absent,
    /// It has a value that nothing can ask for, as a new Node's name is.
    Unique,
    Unknown,
}

impl<'a> From<Option<&'a String>> for Label<'a> {
    fn from(value: Option<&'a String>) -> Self {
        value.map_or(Self::Absent, |value| Self::Is(value))
    }
}

impl Expression {
    pub(crate) fn matches(&self, label: Label<'_>) -> Option<bool> {
        let value = match label {
            _ if self.operator == Operator::Never => return Some(false),
            Label::Is(value) => value,
            Label::Absent => return Some(matches!(self.operator, Operator::NotIn | Operator::DoesNotExist)),
            Label::Unique => return Some(matches!(self.operator, Operator::NotIn | Operator::Exists)),
            Label::Unknown => return None,
        };
        let numbers = || match &self.values[..] {
            [bound] => value.parse::<i64>().ok().zip(bound.parse::<i64>().ok()),
            _ => None,
        };
        Some(match self.operator {
            Operator::In => self.values.iter().any(|it| it == value),
            Operator::NotIn => self.values.iter().all(|it| it != value),
            Operator::Exists => true,
            Operator::DoesNotExist | Operator::Never => false,
            Operator::Gt => numbers().is_some_and(|(value, bound)| value > bound),
            Operator::Lt => numbers().is_some_and(|(value, bound)| value < bound),
        })
    }

    /// A label that would match, as `key=value`. `None` where a Node must lack something.
    pub(crate) fn example(&self) -> Option<String> {
        let bound = || self.values.first()?.parse::<i64>().ok();
        let value = match self.operator {
            _ if self.is_field => return None,
            Operator::In => self.values.first()?.clone(),
            Operator::Exists => "true".to_owned(),
            Operator::Gt => bound()?.checked_add(1)?.to_string(),
            Operator::Lt => bound()?.checked_sub(1).filter(|it| *it >= 0)?.to_string(),
            Operator::NotIn | Operator::DoesNotExist | Operator::Never => return None,
        };
        Some(format!("{}={value}", self.key))
    }
}

/// As kubectl's selectors are written.
impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (key, values) = (&self.key, self.values.join(", "));
        match (self.operator, self.values.len()) {
            (Operator::In, 1) => write!(f, "{key}={values}"),
            (Operator::In, _) => write!(f, "{key} in ({values})"),
            (Operator::NotIn, 1) => write!(f, "{key}!={values}"),
            (Operator::NotIn, _) => write!(f, "{key} notin ({values})"),
            (Operator::Exists, _) => write!(f, "{key}"),
            (Operator::DoesNotExist, _) => write!(f, "!{key}"),
            (Operator::Gt, _) => write!(f, "{key}>{values}"),
            (Operator::Lt, _) => write!(f, "{key}<{values}"),
            (Operator::Never, _) => write!(f, "an empty term"),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct NodeSelector {
    node_selector_terms: Vec<Term>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Term {
    match_expressions: Vec<Expression>,
    match_fields: Vec<Expression>,
}

/// A Node must match all of the selector, and all of one term.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct NodeAffinity {
    selector: Vec<Expression>,
    /// Never empty.
    terms: Vec<Vec<Expression>>,
}

pub(crate) enum LabelFit<'n> {
    Yes,
    /// What fails in the nearest term.
    No(Vec<&'n Expression>),
    /// It depends on this.
    Unknown(&'n Expression),
}

impl NodeAffinity {
    pub(super) fn new(selector: &Labels, required: Option<&NodeSelector>) -> Self {
        let never = |pointer| {
            vec![Expression { key: String::new(), operator: Operator::Never, values: vec![], is_field: false, pointer }]
        };
        let term = |(at, term): (usize, &Term)| {
            let mut all = Vec::new();
            for (name, list) in [("matchExpressions", &term.match_expressions), ("matchFields", &term.match_fields)] {
                all.extend(list.iter().enumerate().map(|(item, it)| Expression {
                    is_field: name == "matchFields",
                    pointer: format!("{TERMS}/{at}/{name}/{item}"),
                    ..it.clone()
                }));
            }
            if all.is_empty() { never(format!("{TERMS}/{at}")) } else { all }
        };
        let terms = match required.map(|it| &it.node_selector_terms) {
            None => vec![Vec::new()],
            Some(terms) if terms.is_empty() => vec![never(TERMS.to_owned())],
            Some(terms) => terms.iter().enumerate().map(term).collect(),
        };
        let mut affinity = Self { selector: Vec::new(), terms };
        affinity.select(selector);
        affinity
    }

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

    pub(crate) fn matches_node(&self, name: &str, labels: &Labels) -> bool {
        let holds = |it: &Expression| {
            it.matches(if it.is_field { Label::Is(name) } else { labels.get(&it.key).into() }) == Some(true)
        };
        self.selector.iter().all(holds) && self.terms.iter().any(|term| term.iter().all(holds))
    }

    /// For a Node that does not exist yet.
    pub(crate) fn fit<'l>(&self, label: impl Fn(&str) -> Label<'l>) -> LabelFit<'_> {
        let test = |it: &Expression| it.matches(if it.is_field { Label::Unique } else { label(&it.key) });
        let (mut failed, mut unknown) = split(&self.selector, test);
        let terms = self.terms.iter().map(|term| split(term, test));
        if let Some((in_term, unknown_in_term)) =
            terms.min_by_key(|(failed, unknown)| (failed.len(), unknown.is_some()))
        {
            failed.extend(in_term);
            unknown = unknown.or(unknown_in_term);
        }
        if failed.is_empty() { unknown.map_or(LabelFit::Yes, LabelFit::Unknown) } else { LabelFit::No(failed) }
    }
}

/// Those that fail, and the first that may.
fn split(all: &[Expression], test: impl Fn(&Expression) -> Option<bool>) -> (Vec<&Expression>, Option<&Expression>) {
    (all.iter().filter(|it| test(it) == Some(false)).collect(), all.iter().find(|it| test(it).is_none()))
}
