//! Taints, and the tolerations that match them.

use serde::Deserialize;

pub(crate) use crate::Taint;

#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub(crate) struct Toleration {
    key: String,
    operator: Operator,
    value: String,
    effect: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
enum Operator {
    #[default]
    #[serde(alias = "")]
    Equal,
    Exists,
    Gt,
    Lt,
}

impl Taint {
    pub(crate) fn no_schedule(key: &str) -> Self {
        Self { key: key.to_owned(), value: String::new(), effect: "NoSchedule".to_owned() }
    }

    pub(crate) fn is_tolerated(&self, tolerations: &[Toleration]) -> bool {
        !matches!(&*self.effect, "NoSchedule" | "NoExecute") || tolerations.iter().any(|it| it.tolerates(self))
    }

    /// A toleration for it, in YAML.
    pub(crate) fn toleration(&self) -> String {
        let Self { key, value, effect } = self;
        let value = if value.is_empty() { "operator: Exists".to_owned() } else { format!("value: \"{value}\"") };
        format!("{{key: {key}, {value}, effect: {effect}}}")
    }
}

impl Toleration {
    pub(super) fn texts(&self) -> [&str; 3] {
        [&self.key, &self.value, &self.effect]
    }

    fn tolerates(&self, taint: &Taint) -> bool {
        let numbers = || decimal(&taint.value).zip(decimal(&self.value));
        (self.effect.is_empty() || self.effect == taint.effect)
            && (self.key.is_empty() || self.key == taint.key)
            && match self.operator {
                Operator::Equal => self.value == taint.value,
                Operator::Exists => true,
                Operator::Gt => numbers().is_some_and(|(taint, own)| taint > own),
                Operator::Lt => numbers().is_some_and(|(taint, own)| taint < own),
            }
    }
}

/// Unlike an affinity, a toleration takes no plus and no leading zero.
fn decimal(text: &str) -> Option<i64> {
    text.parse().ok().filter(|number: &i64| number.to_string() == text)
}
