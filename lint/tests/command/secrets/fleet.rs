//! The objects of `files/secrets/fleet.yaml`, the places in them to fill in, and the ways to write them.

use fastrand::Rng;
use model::document::pointer::join;
use serde_json::Value;

pub(super) const SECRET: &str = "SECRET";
pub(super) const SHOWN: &str = "SHOWN";

/// `manifests` or `live`.
pub(super) fn read(part: &str) -> Value {
    corpus::read_yaml("lint/tests/files/secrets/fleet.yaml")[part].take()
}

/// The pointers of the strings that hold `word`.
pub(super) fn slots(value: &Value, word: &str) -> Vec<String> {
    let below = |step: &str, inner| {
        let start = join("", step);
        slots(inner, word).into_iter().map(move |rest| format!("{start}{rest}"))
    };
    match value {
        Value::String(text) if text.contains(word) => vec![String::new()],
        Value::Array(items) => items.iter().enumerate().flat_map(|(at, it)| below(&at.to_string(), it)).collect(),
        Value::Object(members) => members.iter().flat_map(|(key, it)| below(key, it)).collect(),
        _ => Vec::new(),
    }
}

/// Puts what `text_for` gives for its pointer in the place of each `word`.
pub(super) fn filled(objects: &Value, word: &str, mut text_for: impl FnMut(&str) -> String) -> Value {
    let mut filled = objects.clone();
    for slot in slots(objects, word) {
        let value = filled.pointer_mut(&slot).unwrap();
        *value = value.as_str().unwrap().replace(word, &text_for(&slot)).into();
    }
    filled
}

/// One file, with each object in block style, in flow style, or as JSON.
pub(super) fn in_any_style(objects: &Value, rng: &mut Rng) -> String {
    let document = |object: &Value| match rng.u8(..4) {
        0 => serde_saphyr::to_string(object).unwrap(),
        1 => in_flow_style(object),
        2 => object.to_string(),
        _ => format!("{object:#}"),
    };
    objects.as_array().unwrap().iter().map(document).map(|text| format!("---\n{text}\n")).collect()
}

fn in_flow_style(value: &Value) -> String {
    let needs_no_quotes = |text: &str| text.chars().all(|c| c.is_alphanumeric() || "“”".contains(c));
    match value {
        Value::String(text) if needs_no_quotes(text) => text.clone(),
        Value::Array(items) => format!("[{}]", items.iter().map(in_flow_style).collect::<Vec<_>>().join(", ")),
        Value::Object(members) => {
            let members: Vec<_> = members.iter().map(|(key, it)| format!("{key}: {}", in_flow_style(it))).collect();
            format!("{{{}}}", members.join(", "))
        }
        _ => value.to_string(),
    }
}
