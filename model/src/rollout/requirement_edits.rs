//! What a NodePool's requirements said of each label, and what they say now. Their order means nothing.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::Value;

use super::list_edit;
use super::requirements::{FIELD, ListedRequirement, list};
use super::value_change::ValueChange;
use crate::Change;
use crate::manifest::{items, text};
use crate::objects::node_pool::NodePool;
use crate::sort::sorted;
use crate::text::{Escaped, Quoted};

/// Of a longer list of values, only those that come and go are named.
const MOST_REPEATED: usize = 4;
const LONGEST_OPERATOR: usize = 20;

/// The change to all the requirements on one label.
#[derive(Clone, Debug, PartialEq)]
pub struct RequirementEdit {
    /// As [`Requirements::current_key`](crate::objects::node_pool::Requirements::current_key) gives it.
    pub key: String,
    /// That of the first new requirement on the label, or else of the list, from the NodePool's `spec`.
    pub pointer: String,
    shown: Shown,
}

#[derive(Clone, Debug, PartialEq)]
enum Shown {
    /// As in `In ["a", "b"]`. Empty on a side that has no requirement on the label.
    Whole(Change<String>),
    Values {
        operator: String,
        change: ValueChange,
    },
}

/// One for each label whose requirements differ, in the order of the keys. `specs` are those of the two pools.
pub fn edits(pools: Change<&NodePool<'_>>, specs: Change<&Value>) -> Vec<RequirementEdit> {
    let provider = &pools.after.requirements;
    let lists = pools.zip_with(specs, |pool, spec| list(&pool.requirements, spec, provider));
    let mut by_key: BTreeMap<&str, Change<Vec<&ListedRequirement<'_, '_>>>> = BTreeMap::new();
    lists.before.iter().for_each(|old| by_key.entry(old.key).or_default().before.push(old));
    lists.after.iter().for_each(|new| by_key.entry(new.key).or_default().after.push(new));

    let mut found = Vec::new();
    for (key, listed) in by_key {
        let written = listed.as_ref().map(|side| side.iter().map(|listed| listed.json).collect::<Vec<_>>());
        let written = written.as_ref().map(Vec::as_slice);
        if written.map(without_order).differs() {
            let pointer = listed.after.first().map_or(FIELD.to_owned(), |new| format!("{FIELD}/{}", new.position));
            let shown = Shown::of_long_list(written).unwrap_or_else(|| Shown::Whole(written.map(in_full)));
            found.push(RequirementEdit { key: key.to_owned(), pointer, shown });
        }
    }
    found
}

fn without_order(requirements: &[&Value]) -> Vec<String> {
    let as_text = |requirement: &&Value| {
        let values = &requirement["values"];
        let listed = sorted(items(values).iter().map(Value::to_string).collect());
        format!("{} {listed:?} {} {}", requirement["operator"], text(values), requirement["minValues"])
    };
    sorted(requirements.iter().map(as_text).collect())
}

fn in_full(requirements: &[&Value]) -> String {
    let as_text = |requirement: &&Value| {
        let field = |name: &str, label: &str| Some(format!(" {label}{}", list_edit::shown(FIELD, &requirement[name])?));
        let (values, min_values) = (field("values", ""), field("minValues", "with minValues "));
        [operator(requirement), values.unwrap_or_default(), min_values.unwrap_or_default()].concat()
    };
    requirements.iter().map(as_text).collect::<Vec<_>>().join(" and ")
}

fn operator(requirement: &Value) -> String {
    Escaped(text(&requirement["operator"]), LONGEST_OPERATOR).to_string()
}

impl Shown {
    /// `None` unless the label has one requirement, of which only the many values change.
    fn of_long_list(requirements: Change<&[&Value]>) -> Option<Self> {
        let Change { before: &[before], after: &[after] } = requirements else { return None };
        let both = Change { before, after };
        let is_long = both.at("/values").any(|values| items(values).len() > MOST_REPEATED);
        if !is_long || both.at("/operator").differs() || both.at("/minValues").differs() {
            return None;
        }
        Some(Self::Values { operator: operator(after), change: list_edit::of(FIELD, both.at("/values"))? })
    }
}

/// As in `the requirement on "team" changes from In ["a"] to Exists`.
impl fmt::Display for RequirementEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the requirement on {} ", Quoted(&self.key))?;
        match &self.shown {
            Shown::Whole(Change { before, after }) if before.is_empty() => write!(f, "is set to {after}"),
            Shown::Whole(Change { before, after }) if after.is_empty() => write!(f, "is removed, and was {before}"),
            Shown::Whole(Change { before, after }) => write!(f, "changes from {before} to {after}"),
            Shown::Values { operator, change } => write!(f, "({operator}) {change}"),
        }
    }
}
