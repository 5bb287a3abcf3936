//! One field that differs.

use serde_json::Value;

use super::doubt::Doubt;
use super::list_edit;
use super::placeholders::could_be_equal;
use super::value_change::{ValueChange, is_short};
use crate::Change;

#[derive(Clone, Debug)]
pub struct Difference {
    /// A JSON pointer from what was compared, which is most often a `spec`.
    pub field: &'static str,
    /// The rest of the pointer, where the user's keys begin.
    pub inside: String,
    pub change: ValueChange,
    /// Whether one short value takes the place of another, which no conversion between API versions does.
    pub is_plain_edit: bool,
    pub doubt: Option<Doubt>,
}

impl Difference {
    pub fn new(field: &'static str, values: Change<&Value>) -> Self {
        Self::below(field, "", values)
    }

    pub(super) fn below(field: &'static str, inside: &str, values: Change<&Value>) -> Self {
        Self {
            field,
            inside: inside.to_owned(),
            change: ValueChange::of(&[field, inside].concat(), values),
            is_plain_edit: values.all(is_short),
            doubt: could_be_equal(values).then_some(Doubt::Placeholder),
        }
    }

    /// Adds a doubt, unless it has one already, which is the nearer one.
    pub fn with_doubt(self, doubt: Doubt) -> Self {
        self.with_doubt_if(true, doubt)
    }

    pub fn with_doubt_if(mut self, is_in_doubt: bool, doubt: Doubt) -> Self {
        self.doubt = self.doubt.or(is_in_doubt.then_some(doubt));
        self
    }

    /// Names the items that come and go, if its `values` are lists. A plan has room for them, and a finding has not.
    pub fn with_items(self, values: Change<&Value>) -> Self {
        Self { change: list_edit::of(&self.pointer(), values).unwrap_or(self.change), ..self }
    }

    pub fn pointer(&self) -> String {
        [self.field, &self.inside].concat()
    }

    /// The first step of [`inside`](Self::inside). Where two whole specs were compared, it is a field of theirs.
    pub fn first_key(&self) -> &str {
        self.inside.split('/').nth(1).unwrap_or_default()
    }
}

/// Adds a doubt to each that has none yet.
pub fn doubt_all(differences: &mut [Difference], doubt: Option<Doubt>) {
    for difference in differences {
        difference.doubt = difference.doubt.or(doubt);
    }
}

/// The first that has no doubt, or else the first.
pub fn most_certain(differences: &[Difference]) -> Option<&Difference> {
    differences.iter().find(|difference| difference.doubt.is_none()).or(differences.first())
}

/// The [most certain](most_certain), and then each other one whose value may be printed.
pub fn worth_showing(differences: &[Difference]) -> impl Iterator<Item = &Difference> {
    let first = most_certain(differences);
    let is_other = move |difference: &&Difference| first.is_some_and(|first| !std::ptr::eq(first, *difference));
    first.into_iter().chain(differences.iter().filter(is_other).filter(|difference| difference.change.shows_value()))
}
