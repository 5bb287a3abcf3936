//! Finds the setting that an error is about, by parsing ever smaller parts of the settings.
//!
//! Tracking the path while parsing would slow every request, and a second parser for that would add a tenth to the module.

use serde_json::{Value, json};

use super::Settings;

enum Step<'s> {
    Key(&'s str),
    Item,
}

/// The error, without its position in JSON that nobody wrote by hand.
pub(super) fn cause(settings: &str) -> Option<String> {
    let error = Settings::parse_plainly(settings).err()?;
    Some(error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), ""))
}

/// The path of the smallest part that fails as the whole does, with a dot before each key.
pub(super) fn path(settings: &Value, error: &str) -> String {
    let (mut steps, mut path, mut part) = (Vec::new(), String::new(), settings);
    loop {
        let fails_alone = |steps: &[Step<'_>], part: Value| {
            let alone = steps.iter().rev().fold(part, |inner, step| match step {
                Step::Key(key) => map_of(key, inner),
                Step::Item => Value::Array(vec![inner]),
            });
            cause(&alone.to_string()).is_some_and(|cause| cause == error)
        };
        // If it fails even when empty, the fault is its own, and none of its members'.
        let found = match part {
            Value::Object(members) if !fails_alone(&steps, json!({})) => members
                .iter()
                .find(|(key, value)| fails_alone(&steps, map_of(key, (*value).clone())))
                .map(|(key, value)| (Step::Key(key), format!(".{key}"), value)),
            Value::Array(items) if !fails_alone(&steps, json!([])) => items
                .iter()
                .position(|item| fails_alone(&steps, Value::Array(vec![item.clone()])))
                .map(|position| (Step::Item, format!("[{position}]"), &items[position])),
            _ => None,
        };
        let Some((step, name, inner)) = found else { return path };
        steps.push(step);
        path += &name;
        part = inner;
    }
}

pub(super) fn map_of(key: &str, value: Value) -> Value {
    let mut map = serde_json::Map::new();
    map.insert(key.to_owned(), value);
    map.into()
}
