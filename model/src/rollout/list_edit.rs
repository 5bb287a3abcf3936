//! The items that a list gains and loses, with no more of them than may be printed.

use serde_json::Value;

use super::harmless::shown_key;
use super::value_change::{HarmlessValue, ValueChange};
use crate::Change;
use crate::document::{is_same, pointer};
use crate::manifest::items;
use crate::text::Escaped;

/// It keeps the comparison of each item with each quick.
const LONGEST_COMPARED: usize = 1000;
/// More would not fit in a sentence.
const MOST_SHOWN: usize = 20;
const LONGEST_KEY: usize = 64;
const HIDDEN: &str = "...";

/// `pointer` leads to the list. `None` if only its order changes, or if nothing of those items may be printed.
pub(super) fn of(pointer: &str, lists: Change<&Value>) -> Option<ValueChange> {
    if !lists.all(|list| list.is_null() || list.as_array().is_some_and(|items| items.len() <= LONGEST_COMPARED)) {
        return None;
    }
    let only_in = |list, other| {
        let left = items(list).iter().filter(|item| !items(other).iter().any(|other| is_same(item, other)));
        left.map(|item| shown(pointer, item)).collect::<Vec<_>>()
    };
    let (gained, lost) = (only_in(lists.after, lists.before), only_in(lists.before, lists.after));
    let shows_something = gained.iter().chain(&lost).any(Option::is_some);
    shows_something.then(|| ValueChange::Items { gained: joined(gained), lost: joined(lost) })
}

/// As YAML writes it on one line. `None` if no part of it is harmless.
pub(super) fn shown(pointer: &str, value: &Value) -> Option<String> {
    let enclosed = |open: char, parts: Vec<Option<String>>, close: char| {
        parts.iter().any(Option::is_some).then(|| format!("{open}{}{close}", joined(parts)))
    };
    match value {
        Value::Array(items) => enclosed('[', items.iter().map(|item| shown(pointer, item)).collect(), ']'),
        Value::Object(members) => {
            let member = |(key, value): (&String, &Value)| {
                let value = shown(&pointer::join(pointer, key), value)?;
                Some(format!("{}: {value}", Escaped(shown_key(key), LONGEST_KEY)))
            };
            enclosed('{', members.iter().filter(|(_, value)| !value.is_null()).map(member).collect(), '}')
        }
        scalar => HarmlessValue::new(pointer, scalar).map(|value| value.to_string()),
    }
}

fn joined(parts: Vec<Option<String>>) -> String {
    let more = (parts.len() > MOST_SHOWN).then(|| format!("and {} more", parts.len() - MOST_SHOWN));
    let shown = parts.into_iter().take(MOST_SHOWN).map(|part| part.unwrap_or_else(|| HIDDEN.to_owned()));
    shown.chain(more).collect::<Vec<_>>().join(", ")
}
