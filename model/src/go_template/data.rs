//! The data that a template reads, with its numbers as Go has them.

use serde_json::Value;

/// Every number in it is a float, since Go decodes the variables from JSON. A template's own `3` is an integer.
pub struct TemplateData(pub(super) Value);

impl TemplateData {
    pub fn new(mut variables: Value) -> Self {
        convert_numbers(&mut variables, Value::from);
        Self(variables)
    }
}

/// As Go writes JSON: a whole float has no point.
pub(super) fn to_json(mut value: Value) -> String {
    convert_numbers(&mut value, |number| {
        let whole = number as i64;
        if whole as f64 == number { whole.into() } else { number.into() }
    });
    value.to_string()
}

fn convert_numbers(value: &mut Value, convert: fn(f64) -> Value) {
    match value {
        Value::Number(number) => *value = number.as_f64().map_or(Value::Null, convert),
        Value::Array(items) => items.iter_mut().for_each(|item| convert_numbers(item, convert)),
        Value::Object(members) => members.values_mut().for_each(|member| convert_numbers(member, convert)),
        Value::Null | Value::Bool(_) | Value::String(_) => {}
    }
}
