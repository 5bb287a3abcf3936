//! Taints, and the tolerations that match them.

use std::fmt;

use model::nodes::start_up_taints;
use model::syntax::taint;
use model::syntax::template::is_templated;
use serde::Deserialize;

/// The model's taint, owning its text.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(default)]
pub struct Taint {
    pub key: String,
    pub effect: String,
    pub value: String,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub(crate) struct Toleration {
    key: String,
    operator: TolerationOperator,
    value: String,
    effect: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
enum TolerationOperator {
    #[default]
    #[serde(alias = "")]
    Equal,
    Exists,
    Gt,
    Lt,
}

impl Taint {
    /// The key of the taint that Kubernetes puts on a cordoned Node.
    pub(crate) const UNSCHEDULABLE: &str = "node.kubernetes.io/unschedulable";

    pub(crate) fn no_schedule(key: &str) -> Self {
        Self { key: key.to_owned(), value: String::new(), effect: "NoSchedule".to_owned() }
    }

    /// Whether it lets a pod with these tolerations onto its Node.
    pub(crate) fn admits(&self, tolerations: &[Toleration]) -> bool {
        !start_up_taints::repels_pods(&self.borrowed())
            || tolerations.iter().any(|toleration| toleration.tolerates(self))
    }

    fn borrowed(&self) -> taint::Taint<'_> {
        taint::Taint { key: &self.key, value: &self.value, effect: &self.effect }
    }
}

impl fmt::Display for Taint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.borrowed().fmt(f)
    }
}

impl Toleration {
    pub(super) fn has_placeholder(&self) -> bool {
        [&self.key, &self.value, &self.effect].into_iter().any(|text| is_templated(text))
    }

    pub(super) fn tolerates(&self, taint: &Taint) -> bool {
        let taint_against_own = || Some(decimal(&taint.value)?.cmp(&decimal(&self.value)?));
        (self.effect.is_empty() || self.effect == taint.effect)
            && (self.key.is_empty() || self.key == taint.key)
            && match self.operator {
                TolerationOperator::Equal => self.value == taint.value,
                TolerationOperator::Exists => true,
                TolerationOperator::Gt => taint_against_own().is_some_and(|order| order.is_gt()),
                TolerationOperator::Lt => taint_against_own().is_some_and(|order| order.is_lt()),
            }
    }
}

/// A whole number. Unlike an affinity, a toleration takes no plus and no leading zero.
fn decimal(text: &str) -> Option<i64> {
    text.parse().ok().filter(|number: &i64| number.to_string() == text)
}
