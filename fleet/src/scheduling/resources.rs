//! Amounts of CPU, memory and other resources.

use std::collections::BTreeMap;

pub(crate) use model::syntax::resource::{CPU, MEMORY, PODS};
use model::syntax::{quantity, template};
use serde::de::{Deserialize, Deserializer, Error};
use serde_json::Value;

/// Each in thousandths, to which the API server rounds up.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Resources {
    amounts: BTreeMap<String, i64>,
    /// An amount is a placeholder, and was left out.
    pub is_partial: bool,
}

impl Resources {
    pub(crate) fn amount_of(text: &str) -> Option<i64> {
        let thousandths = quantity::parse(text)? * 1000.0;
        // 0.1 is a little more than a tenth in floating point.
        let is_whole = (thousandths - thousandths.round()).abs() <= thousandths.abs() * 1e-14;
        Some(if is_whole { thousandths.round() } else { thousandths.ceil() } as i64)
    }

    pub(crate) fn get(&self, name: &str) -> Option<i64> {
        self.amounts.get(name).copied()
    }

    /// 0 if it has none.
    pub(crate) fn of(&self, name: &str) -> i64 {
        self.get(name).unwrap_or(0)
    }

    pub(crate) fn set(&mut self, name: &str, amount: i64) {
        self.combine(name, |_| amount);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, i64)> {
        self.amounts.iter().map(|(name, amount)| (name.as_str(), *amount))
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.merge(other, |own, other| own.unwrap_or(0).saturating_add(other));
    }

    pub(crate) fn raise_to(&mut self, other: &Self) {
        self.merge(other, |own, other| own.unwrap_or(0).max(other));
    }

    pub(crate) fn fill_from(&mut self, other: &Self) {
        self.merge(other, |own, other| own.unwrap_or(other));
    }

    fn merge(&mut self, other: &Self, merged: impl Fn(Option<i64>, i64) -> i64) {
        self.is_partial |= other.is_partial;
        other.iter().for_each(|(name, amount)| self.combine(name, |own| merged(own, amount)));
    }

    fn combine(&mut self, name: &str, new: impl FnOnce(Option<i64>) -> i64) {
        match self.amounts.get_mut(name) {
            Some(own) => *own = new(Some(*own)),
            None => _ = self.amounts.insert(name.to_owned(), new(None)),
        }
    }

    /// The resources of which these requests want more than is left.
    pub(crate) fn exceeding<'r>(&'r self, allocatable: &Self, used: &Self) -> impl Iterator<Item = &'r str> {
        let is_short = move |(name, wanted): &(&str, i64)| {
            *wanted > 0 && *wanted > allocatable.of(name).saturating_sub(used.of(name))
        };
        self.iter().filter(is_short).map(|(name, _)| name)
    }
}

impl<'r> FromIterator<&'r Self> for Resources {
    fn from_iter<T: IntoIterator<Item = &'r Self>>(parts: T) -> Self {
        let mut sum = Self::default();
        parts.into_iter().for_each(|part| sum.add(part));
        sum
    }
}

impl<'de> Deserialize<'de> for Resources {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut resources = Self::default();
        for (name, written) in BTreeMap::<String, Value>::deserialize(deserializer)? {
            let text = if let Value::String(text) = written { text } else { written.to_string() };
            match Self::amount_of(text.trim()) {
                Some(amount) => _ = resources.amounts.insert(name, amount),
                None if template::is_templated(&text) => resources.is_partial = true,
                None => return Err(D::Error::custom(format_args!("{name} is not a quantity, such as 500m or 4Gi"))),
            }
        }
        Ok(resources)
    }
}

/// As one would write it in a manifest.
pub(crate) fn amount_text(resource: &str, thousandths: i64) -> String {
    let whole = thousandths / 1000;
    let is_bytes = resource == MEMORY || resource == "ephemeral-storage" || resource.starts_with("hugepages-");
    let units =
        [("Ti", 1 << 40), ("Gi", 1 << 30), ("Mi", 1 << 20), ("G", 1_000_000_000), ("M", 1_000_000), ("Ki", 1 << 10)];
    match units.iter().find(|(_, size)| is_bytes && whole != 0 && whole % size == 0) {
        _ if thousandths % 1000 != 0 => format!("{thousandths}m"),
        Some((unit, size)) => format!("{}{unit}", whole / size),
        None => whole.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_exact_and_round_up() {
        let amounts = ["0.1", "1100m", "0.3", "1e-4", "1.5Gi", "2.007", "1Ei"].map(Resources::amount_of);
        assert_eq!(amounts, [100, 1100, 300, 1, 1_610_612_736_000, 2007, i64::MAX].map(Some));
    }

    #[test]
    fn amounts_are_written_as_they_are_read() {
        for (resource, text) in [(CPU, "1500m"), (CPU, "1024"), (MEMORY, "1536Mi"), (MEMORY, "2G"), (MEMORY, "0")] {
            assert_eq!(amount_text(resource, Resources::amount_of(text).unwrap()), text);
        }
    }
}
