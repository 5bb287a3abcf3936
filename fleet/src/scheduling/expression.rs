//! One condition on one label, as selectors and affinities have them.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;

pub(crate) type Labels = BTreeMap<String, String>;

/// Kubelet gives each Node its own name under this key.
pub(crate) const HOSTNAME: &str = "kubernetes.io/hostname";

#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
pub(crate) struct Expression {
    pub key: String,
    pub operator: Operator,
    #[serde(default)]
    pub values: Vec<String>,
    /// Whether it is one of `matchFields`, and so is about the Node's name and no label.
    #[serde(skip)]
    pub is_field: bool,
    /// Where it is written, from the pod's `spec`.
    #[serde(skip)]
    pub pointer: String,
}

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

/// What an object has under a label's key.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LabelValue<'a> {
    Is(&'a str),
    Absent,
    /// A value that nothing can ask for, as a new Node's name is.
    Unique,
    /// It may have any value, or none.
    Unknown,
}

impl<'a> LabelValue<'a> {
    pub(crate) fn among(labels: &'a Labels, key: &str) -> Self {
        labels.get(key).map_or(Self::Absent, |value| Self::Is(value))
    }

    pub(crate) fn known(self) -> Option<&'a str> {
        if let Self::Is(value) = self { Some(value) } else { None }
    }
}

impl Operator {
    /// As a manifest spells it.
    pub(crate) fn name(self) -> Option<&'static str> {
        match self {
            Self::In => Some("In"),
            Self::NotIn => Some("NotIn"),
            Self::Exists => Some("Exists"),
            Self::DoesNotExist => Some("DoesNotExist"),
            Self::Gt => Some("Gt"),
            Self::Lt => Some("Lt"),
            Self::Never => None,
        }
    }
}

impl Expression {
    /// One that is written nowhere in a pod.
    pub(crate) fn new(key: &str, operator: Operator, values: Vec<String>) -> Self {
        Self { key: key.to_owned(), operator, values, is_field: false, pointer: String::new() }
    }

    /// `None` if that depends on a value that is not known.
    pub(crate) fn matches(&self, label: LabelValue<'_>) -> Option<bool> {
        match label {
            _ if self.operator == Operator::Never => Some(false),
            LabelValue::Is(value) => Some(self.matches_value(value)),
            LabelValue::Absent => Some(matches!(self.operator, Operator::NotIn | Operator::DoesNotExist)),
            LabelValue::Unique => Some(matches!(self.operator, Operator::NotIn | Operator::Exists)),
            LabelValue::Unknown => None,
        }
    }

    fn matches_value(&self, value: &str) -> bool {
        let order = || {
            let [bound] = &self.values[..] else { return None };
            Some(value.parse::<i64>().ok()?.cmp(&bound.parse().ok()?))
        };
        match self.operator {
            Operator::In => self.values.iter().any(|listed| listed == value),
            Operator::NotIn => self.values.iter().all(|listed| listed != value),
            Operator::Exists => true,
            Operator::DoesNotExist | Operator::Never => false,
            Operator::Gt => order().is_some_and(|order| order.is_gt()),
            Operator::Lt => order().is_some_and(|order| order.is_lt()),
        }
    }

    /// A label that would match, as `key=value`. `None` where a Node must lack something.
    pub(crate) fn example(&self) -> Option<String> {
        let bound = || self.values.first()?.parse::<i64>().ok();
        let value = match self.operator {
            _ if self.is_field => return None,
            Operator::In => self.values.first()?.clone(),
            Operator::Exists => "true".to_owned(),
            Operator::Gt => bound()?.checked_add(1)?.to_string(),
            Operator::Lt => bound()?.checked_sub(1).filter(|below| *below >= 0)?.to_string(),
            Operator::NotIn | Operator::DoesNotExist | Operator::Never => return None,
        };
        Some(format!("{}={value}", self.key))
    }
}

/// As kubectl's selectors are written.
impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (key, values) = (&self.key, self.values.join(", "));
        let has_one_value = self.values.len() == 1;
        match self.operator {
            Operator::In if has_one_value => write!(f, "{key}={values}"),
            Operator::In => write!(f, "{key} in ({values})"),
            Operator::NotIn if has_one_value => write!(f, "{key}!={values}"),
            Operator::NotIn => write!(f, "{key} notin ({values})"),
            Operator::Exists => write!(f, "{key}"),
            Operator::DoesNotExist => write!(f, "!{key}"),
            Operator::Gt => write!(f, "{key}>{values}"),
            Operator::Lt => write!(f, "{key}<{values}"),
            Operator::Never => write!(f, "an empty term"),
        }
    }
}
