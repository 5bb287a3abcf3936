//! The parameters that a generator gives for one Application.

use serde_json::{Map, Value};

use crate::gitops::json::{items, members, text};

pub(super) type Parameters = Map<String, Value>;

/// Each leaf as text, under a key such as `cluster.zones.0`.
pub(super) fn flattened(parameters: &Parameters) -> Parameters {
    let mut flat = Parameters::new();
    for (key, value) in parameters {
        add_leaves(key.clone(), value, &mut flat);
    }
    flat
}

fn add_leaves(key: String, value: &Value, flat: &mut Parameters) {
    let leaf = match value {
        Value::Object(members) => {
            return members.iter().for_each(|(name, it)| add_leaves(format!("{key}.{name}"), it, flat));
        }
        Value::Array(items) => {
            return items.iter().enumerate().for_each(|(at, it)| add_leaves(format!("{key}.{at}"), it, flat));
        }
        Value::Null => "<nil>".to_owned(),
        Value::Bool(value) => value.to_string(),
        Value::Number(number) => as_go_prints(number.as_f64().unwrap_or_default()),
        Value::String(text) => text.clone(),
    };
    flat.insert(key, leaf.into());
}

/// Every number is a float to Argo CD, so an account's ID without quotes gets an exponent.
fn as_go_prints(number: f64) -> String {
    let scientific = format!("{number:e}");
    match scientific.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) if !(-4..6).contains(&exponent) => format!("{digits}e{exponent:+03}"),
        _ => number.to_string(),
    }
}

/// Whether a generator's label selector keeps these parameters.
pub(super) fn are_selected(parameters: &Parameters, selector: &Value) -> Result<bool, String> {
    if selector.is_null() {
        return Ok(true);
    }
    let flat = flattened(parameters);
    let mut is_selected = members(&selector["matchLabels"]).all(|(key, value)| flat.get(key) == Some(value));
    for expression in items(&selector["matchExpressions"]) {
        let value = flat.get(text(&expression["key"]));
        let is_listed = value.is_some_and(|it| items(&expression["values"]).contains(it));
        is_selected &= match text(&expression["operator"]) {
            "In" => is_listed,
            "NotIn" => !is_listed,
            "Exists" => value.is_some(),
            "DoesNotExist" => value.is_none(),
            _ => return Err("a generator's selector has an operator that Argo CD does not know".to_owned()),
        };
    }
    Ok(is_selected)
}
