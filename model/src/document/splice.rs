//! Edits JSON text. Only the maps on the way to an edit are opened; the rest is copied as it came,
//! so unknown fields and numbers of any size survive.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

/// A map whose values are still text.
pub type Members<'a> = BTreeMap<String, &'a RawValue>;

/// The names that lead to a member, and its new value; `None` removes it.
pub(super) type Splice<'a> = (&'a [&'a str], Option<&'a Value>);

/// Applies the edits in order, creating maps where they are absent or null.
pub fn splice(map: Members<'_>, edits: &[Splice<'_>]) -> serde_json::Result<Box<RawValue>> {
    let mut members = map;
    let mut edits_by_member: BTreeMap<&str, Vec<Splice<'_>>> = BTreeMap::new();
    for (names, value) in edits {
        if let [name, rest @ ..] = names {
            edits_by_member.entry(name).or_default().push((rest, *value));
        }
    }
    let mut replacements = Vec::new();
    for (name, edits) in edits_by_member {
        let before = members.remove(name).unwrap_or(RawValue::NULL);
        match edits.last() {
            Some(([], None)) => {}
            Some(([], Some(value))) => replacements.push((name, to_raw_value(value)?)),
            _ => {
                let inner: Option<Members<'_>> = serde_json::from_str(before.get())?;
                replacements.push((name, splice(inner.unwrap_or_default(), &edits)?));
            }
        }
    }
    members.extend(replacements.iter().map(|(name, value)| ((*name).to_owned(), &**value)));
    to_raw_value(&members)
}
