//! The parts of a value that Terraform marks as sensitive, or as not known until it applies.

use serde_json::Value;

use crate::gitops::digest::digest;
use crate::gitops::json::{items, members, scalar_text};

const UNKNOWN: &str = "${KNOWN_AFTER_APPLY}";
/// A digest and a brace follow.
const SENSITIVE: &str = "${SENSITIVE_";
/// With one of these unknown, an object or an entry would pass for another.
const IDENTIFYING_KEYS: [&str; 4] = ["apiVersion", "kind", "name", "namespace"];

/// Puts a placeholder for each marked value. It differs when the value does.
pub(super) fn hide_sensitive(value: &mut Value, marks: &Value) {
    match (value, marks) {
        (value, Value::Bool(true)) => hide(value),
        (Value::Object(members), Value::Object(_)) => {
            members.iter_mut().for_each(|(key, member)| hide_sensitive(member, &marks[key]));
        }
        (Value::Array(items), Value::Array(marks)) => {
            items.iter_mut().zip(marks).for_each(|(item, marks)| hide_sensitive(item, marks));
        }
        _ => {}
    }
}

pub(super) fn hide(value: &mut Value) {
    match value {
        Value::Null => {}
        Value::String(text) if text.starts_with(SENSITIVE) || text == UNKNOWN => {}
        Value::Object(members) => members.values_mut().for_each(hide),
        Value::Array(items) => items.iter_mut().for_each(hide),
        scalar => *scalar = format!("{SENSITIVE}{:08x}}}", digest(&scalar_text(scalar))).into(),
    }
}

/// Puts a placeholder for each marked value, which Terraform has left out.
pub(super) fn fill_unknown(value: &mut Value, marks: &Value) {
    match (value, marks) {
        (value, Value::Bool(true)) => *value = UNKNOWN.into(),
        (Value::Object(members), Value::Object(marks)) => {
            for (key, marks) in marks {
                fill_unknown(members.entry(key).or_insert(Value::Null), marks);
            }
        }
        (Value::Array(items), Value::Array(marks)) => {
            items.iter_mut().zip(marks).for_each(|(item, marks)| fill_unknown(item, marks));
        }
        _ => {}
    }
}

/// Whether a placeholder can stand for each unknown part of an object that was `before`. It cannot for a name, a map or
/// a list, which would be read as gone.
pub(super) fn are_plain_values(marks: &Value, before: &Value) -> bool {
    let is_plain_member = |(key, marks): (&String, &Value)| {
        !(*marks == true && IDENTIFYING_KEYS.contains(&key.as_str())) && are_plain_values(marks, &before[key])
    };
    !(*marks == true && (before.is_object() || before.is_array()))
        && members(marks).all(is_plain_member)
        && items(marks).iter().enumerate().all(|(at, marks)| are_plain_values(marks, &before[at]))
}

/// Whether some value that is known on both sides differs.
pub(super) fn differs_where_known(before: &Value, after: &Value, unknown: &Value) -> bool {
    match (before, after) {
        _ if *unknown == true => false,
        (Value::Object(_), Value::Object(members)) => {
            members.iter().any(|(key, after)| differs_where_known(&before[key], after, &unknown[key]))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            new.iter().enumerate().any(|(at, after)| differs_where_known(&old[at], after, &unknown[at]))
        }
        _ => before != after,
    }
}
