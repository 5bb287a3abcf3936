//! All that a NodePool says of one label, and whether a Node can meet it.

use super::requirements::{Requirement, Requirements};
use crate::document::Path;
use crate::syntax::requirement::Allowed;

pub struct Constraint<'p, 'a> {
    /// The current key, if an alias was written.
    pub key: &'a str,
    pub requirements: Vec<&'p Requirement<'a>>,
    /// The template's labels, by the keys that were written. Karpenter takes each for an `In`.
    pub labels: Vec<(&'a str, &'p str)>,
    all: &'p Requirements<'a>,
}

/// What is wrong with a constraint. The pool reports Ready all the same, unless the CRD has refused it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The CRD refuses one of the requirements.
    Unreadable,
    /// No value is left, for a label that a Node must have.
    NoValue,
    /// `Lt 0` does not become `DoesNotExist`, as other empty sets do. Karpenter panics as it picks a value for it.
    BelowZero,
    /// Only values that no Node has are left.
    NoRealValue,
    /// It has `minValues`, which counts the values of instance types, and none has this label.
    MinValuesOfNoInstanceType,
    /// Fewer values are left than `minValues`.
    TooFewValues { left: usize },
    /// No value is left, so Karpenter launches Nodes that lack the label.
    NodesLackLabel,
    /// No value is left, and the template gives the label. Karpenter finds each new Node drifted, and replaces it.
    NodesDrift,
}

impl Flaw {
    /// Whether the pool launches no Node at all.
    pub fn is_fatal(self) -> bool {
        !matches!(self, Self::NodesLackLabel | Self::NodesDrift)
    }
}

impl<'p, 'a> Constraint<'p, 'a> {
    pub(super) fn new(all: &'p Requirements<'a>, key: &'a str) -> Self {
        Self { key, requirements: Vec::new(), labels: Vec::new(), all }
    }

    /// What the requirements allow, without the labels. `None` if one cannot be read.
    pub fn required(&self) -> Option<Allowed<'p>> {
        self.requirements.iter().try_fold(Allowed::default(), |all, one| Some(all.intersection(&one.allowed().ok()?)))
    }

    /// What is left of that with the labels.
    pub fn allowed(&self) -> Option<Allowed<'p>> {
        let labels = self.labels.iter().map(|(_, value)| Allowed::one_of(&[value]));
        Some(labels.fold(self.required()?, |all, label| all.intersection(&label)))
    }

    /// The highest `minValues`, or 0.
    pub fn min_values(&self) -> usize {
        self.requirements.iter().filter_map(|it| usize::try_from(it.min_values?).ok()).max().unwrap_or_default()
    }

    pub fn flaw(&self) -> Option<Flaw> {
        let Some(allowed) = self.allowed() else { return Some(Flaw::Unreadable) };
        if allowed.count() == Some(0) {
            self.flaw_without_values(&allowed)
        } else if !self.all.leaves_a_real_value(self.key, &allowed) {
            Some(Flaw::NoRealValue)
        } else {
            self.flaw_in_min_values(&allowed)
        }
    }

    fn flaw_without_values(&self, allowed: &Allowed<'_>) -> Option<Flaw> {
        if self.all.is_on_every_node(self.key) || self.min_values() > 0 {
            Some(Flaw::NoValue)
        } else if self.is_below_zero() {
            Some(Flaw::BelowZero)
        } else if allowed.allows_absence() {
            None
        } else if self.labels.is_empty() {
            Some(Flaw::NodesLackLabel)
        } else {
            Some(Flaw::NodesDrift)
        }
    }

    fn flaw_in_min_values(&self, allowed: &Allowed<'_>) -> Option<Flaw> {
        let needed = self.min_values();
        if needed > 0 && self.all.cloud().is_some_and(|cloud| !cloud.may_offer(self.key)) {
            return Some(Flaw::MinValuesOfNoInstanceType);
        }
        let is_real = |value: &&str| self.all.real_values(self.key).is_none_or(|real| real.contains(value));
        let left = allowed.listed().map(|values| values.filter(is_real).count()).or(allowed.count())?;
        (left < needed).then_some(Flaw::TooFewValues { left })
    }

    /// Whether it is `Lt 0` that leaves no value.
    pub fn is_below_zero(&self) -> bool {
        let requirements = || self.requirements.iter();
        self.allowed().is_some_and(|allowed| allowed.listed().is_none())
            && requirements().all(|it| !it.operator.starts_with("Gt"))
            && requirements().any(|it| it.allowed().is_ok_and(|alone| alone.count() == Some(0)))
    }

    /// Whether it has a label, and the requirements alone leave a value.
    pub fn is_label_to_blame(&self) -> bool {
        !self.labels.is_empty() && self.required().is_some_and(|required| required.count() != Some(0))
    }

    /// Its first requirement, or else its first label.
    pub fn first_path(&self) -> Path<'a> {
        match (self.requirements.first(), self.labels.first()) {
            (Some(requirement), _) => requirement.path,
            (None, Some((key, _))) => self.all.labels.path_of(key),
            (None, None) => self.all.path,
        }
    }

    /// Where a flaw is best mended.
    pub fn path_to_blame(&self) -> Path<'a> {
        match (self.labels.last(), self.requirements.last()) {
            (Some((key, _)), _) if self.is_label_to_blame() => self.all.labels.path_of(key),
            (_, Some(requirement)) => requirement.path,
            (_, None) => self.all.labels.path,
        }
    }
}
