//! Amounts of CPU, memory and other resources.

use std::collections::BTreeMap;
use std::iter::Sum;

use model::syntax::quantity::Quantity;
use model::syntax::template::is_templated;
use serde::de::{Deserialize, Deserializer, Error};
use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Resources {
    amounts: BTreeMap<String, Quantity>,
    /// Whether an amount is a placeholder, and was left out.
    pub is_partial: bool,
}

impl Resources {
    pub(crate) fn get(&self, name: &str) -> Option<Quantity> {
        self.amounts.get(name).copied()
    }

    /// The amount, or 0 if it has none.
    pub(crate) fn of(&self, name: &str) -> Quantity {
        self.get(name).unwrap_or_default()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, Quantity)> {
        self.amounts.iter().map(|(name, amount)| (name.as_str(), *amount))
    }

    /// Those of which there is more than 0.
    pub(crate) fn positive(&self) -> impl Iterator<Item = (&str, Quantity)> {
        self.iter().filter(|(_, amount)| *amount > Quantity::ZERO)
    }

    pub(crate) fn set(&mut self, name: &str, amount: Quantity) {
        self.update(name, |_| amount);
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.merge(other, |own, other| own.unwrap_or_default() + other);
    }

    /// A negative count takes away.
    pub(crate) fn add_times(&mut self, other: &Self, count: i64) {
        self.merge(other, |own, other| own.unwrap_or_default() + other.times(count));
    }

    /// Takes the larger of each two amounts.
    pub(crate) fn raise_to(&mut self, other: &Self) {
        self.merge(other, |own, other| own.unwrap_or_default().max(other));
    }

    /// Takes the other's amount where it has none.
    pub(crate) fn fill_from(&mut self, other: &Self) {
        self.merge(other, |own, other| own.unwrap_or(other));
    }

    fn merge(&mut self, other: &Self, merged: impl Fn(Option<Quantity>, Quantity) -> Quantity) {
        self.is_partial |= other.is_partial;
        for (name, amount) in other.iter() {
            self.update(name, |own| merged(own, amount));
        }
    }

    /// Copies the name only if it is new, as this runs for every pod of a cluster.
    fn update(&mut self, name: &str, new: impl FnOnce(Option<Quantity>) -> Quantity) {
        match self.amounts.get_mut(name) {
            Some(own) => *own = new(Some(*own)),
            None => _ = self.amounts.insert(name.to_owned(), new(None)),
        }
    }
}

impl<'r> Sum<&'r Self> for Resources {
    fn sum<I: Iterator<Item = &'r Self>>(parts: I) -> Self {
        let mut sum = Self::default();
        parts.for_each(|part| sum.add(part));
        sum
    }
}

impl<'n> FromIterator<(&'n str, Quantity)> for Resources {
    fn from_iter<I: IntoIterator<Item = (&'n str, Quantity)>>(amounts: I) -> Self {
        let amounts = amounts.into_iter().map(|(name, amount)| (name.to_owned(), amount)).collect();
        Self { amounts, is_partial: false }
    }
}

impl<'de> Deserialize<'de> for Resources {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut resources = Self::default();
        for (name, written) in BTreeMap::<String, Value>::deserialize(deserializer)? {
            match amount_as_written(&written) {
                Some(amount) => _ = resources.amounts.insert(name, amount),
                None if written.as_str().is_some_and(is_templated) => resources.is_partial = true,
                None => return Err(D::Error::custom(format_args!("{name} is not a quantity, such as 500m or 4Gi"))),
            }
        }
        Ok(resources)
    }
}

/// The quantity in a JSON string or number.
pub(crate) fn amount_as_written(written: &Value) -> Option<Quantity> {
    match written {
        Value::String(text) => Quantity::parse_as_go(text.trim()),
        Value::Number(number) => Quantity::parse_as_go(&number.to_string()),
        _ => None,
    }
}

/// Whether the resource is a device plugin's, as those with a domain are.
pub(crate) fn is_device(resource: &str) -> bool {
    resource.contains('/')
}
