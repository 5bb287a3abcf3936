//! The functions that a template may call, and how Go prints and tests a value.

use std::cmp::Ordering;
use std::mem::discriminant;

use serde_json::Value::{self, Array, Bool, Null, Number, Object, String as Text};

use super::data::to_json;
use super::function_names::known_function;
use super::not_understood::NotUnderstood;

/// More than etcd would store.
pub(super) const MAX_BYTES: usize = 2 << 20;

const MAX_DEPTH: usize = 32;

fn is_deeper_than(value: &Value, levels: usize) -> bool {
    value.as_array().is_some_and(|items| levels == 0 || items.iter().any(|item| is_deeper_than(item, levels - 1)))
}

pub(super) fn is_true(value: &Value) -> bool {
    match value {
        Null => false,
        Bool(value) => *value,
        Number(number) => number.as_f64() != Some(0.0),
        Text(text) => !text.is_empty(),
        Array(items) => !items.is_empty(),
        Object(members) => !members.is_empty(),
    }
}

pub(super) fn printed(value: &Value) -> Result<String, NotUnderstood> {
    if value.is_null() { Ok("<no value>".to_owned()) } else { text(value).ok_or(NotUnderstood::Unprintable) }
}

/// A variable's numbers are floats to Go, which writes large and small ones with an exponent.
fn text(value: &Value) -> Option<String> {
    match value {
        Text(text) => Some(text.clone()),
        Bool(value) => Some(value.to_string()),
        Number(number) => {
            number.as_f64().filter(|it| *it == 0.0 || (1e-4..1e6).contains(&it.abs())).map(|it| it.to_string())
        }
        _ => None,
    }
}

pub(super) fn call(name: &str, arguments: &[Value]) -> Result<Value, NotUnderstood> {
    if compares_two_types(name, arguments) {
        return Err(NotUnderstood::Incomparable);
    }
    let result = on_any(name, arguments).or_else(|| on_text(name, arguments));
    // Doubling a value in a loop would fill memory.
    let is_bounded = |value: &Value| value.as_str().map_or_else(|| value.to_string().len(), str::len) <= MAX_BYTES;
    result.filter(is_bounded).ok_or_else(|| not_understood(name))
}

pub(super) fn not_understood(function: &str) -> NotUnderstood {
    known_function(function).map_or(NotUnderstood::OtherFunction, NotUnderstood::Function)
}

/// The result of a function that only looks at its arguments, so that they need no copy. `None` for any other.
pub(super) fn inspect(name: &str, arguments: &[&Value]) -> Option<Value> {
    Some(match (name, arguments) {
        ("not" | "empty", [value]) => (!is_true(value)).into(),
        ("len", [Array(items)]) => items.len().into(),
        ("len", [Object(members)]) => members.len().into(),
        ("len", [Text(text)]) => text.len().into(),
        ("hasKey", [Object(members), Text(key)]) => members.contains_key(key).into(),
        _ => return None,
    })
}

/// Go compares a value that is missing with any other, and `eq` stops at the first that is equal.
fn compares_two_types(name: &str, arguments: &[Value]) -> bool {
    let ("eq" | "ne" | "lt" | "le" | "gt" | "ge", [first, others @ ..]) = (name, arguments) else { return false };
    let has_other_type = |other: &Value| discriminant(first) != discriminant(other) || first.is_f64() != other.is_f64();
    let mut compared = others.iter().take_while(|other| *other != first);
    !first.is_null() && compared.any(|other| !other.is_null() && has_other_type(other))
}

fn on_any(name: &str, arguments: &[Value]) -> Option<Value> {
    Some(match (name, arguments) {
        ("eq", [value, others @ ..]) => others.contains(value).into(),
        ("ne", [a, b]) => (a != b).into(),
        ("lt", [a, b]) => order(a, b)?.is_lt().into(),
        ("le", [a, b]) => order(a, b)?.is_le().into(),
        ("gt", [a, b]) => order(a, b)?.is_gt().into(),
        ("ge", [a, b]) => order(a, b)?.is_ge().into(),
        ("default", [fallback, value]) => if is_true(value) { value } else { fallback }.clone(),
        ("coalesce", _) => arguments.iter().find(|it| is_true(it)).cloned().unwrap_or_default(),
        ("ternary", [yes, no, Bool(condition)]) => if *condition { yes } else { no }.clone(),
        // Each level costs a frame of the stack wherever the value is copied or dropped.
        ("list", _) if !arguments.iter().any(|it| is_deeper_than(it, MAX_DEPTH)) => arguments.into(),
        ("has", [item, Array(items)]) => items.contains(item).into(),
        ("join", [Text(separator), Array(items)]) if separator.len().saturating_mul(items.len()) <= MAX_BYTES => {
            items.iter().map(text).collect::<Option<Vec<_>>>()?.join(separator).into()
        }
        ("toJson", [value]) => to_json(value.clone()).into(),
        ("toString" | "print", [value]) => text(value)?.into(),
        ("quote", [Null]) => "".into(),
        ("quote", [value]) => Text(text(value)?).to_string().into(),
        ("squote", [value]) => format!("'{}'", text(value)?).into(),
        ("printf", [Text(format), values @ ..]) => printf(format, values)?.into(),
        ("indent" | "nindent", [Number(width), Text(text)]) if text.len() <= MAX_BYTES / 16 => {
            let pad = " ".repeat(width.as_u64().filter(|it| *it < 100)? as usize);
            let start = if name == "nindent" { "\n" } else { "" };
            format!("{start}{pad}{}", text.replace('\n', &format!("\n{pad}"))).into()
        }
        _ => return None,
    })
}

fn on_text(name: &str, arguments: &[Value]) -> Option<Value> {
    let arguments = arguments.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?;
    Some(match (name, &arguments[..]) {
        // Go and Rust differ on some other letters, whose tables would add 30 KB to the module.
        ("upper", [text]) if text.is_ascii() => text.to_ascii_uppercase().into(),
        ("lower", [text]) if text.is_ascii() => text.to_ascii_lowercase().into(),
        ("trim", [text]) => text.trim().into(),
        ("trimPrefix", [prefix, text]) => text.strip_prefix(prefix).unwrap_or(text).into(),
        ("trimSuffix", [suffix, text]) => text.strip_suffix(suffix).unwrap_or(text).into(),
        ("replace", [old, new, text]) if new.len().saturating_mul(text.len()) <= 8 * MAX_BYTES => {
            text.replace(old, new).into()
        }
        ("contains", [part, text]) => text.contains(part).into(),
        ("hasPrefix", [prefix, text]) => text.starts_with(prefix).into(),
        ("hasSuffix", [suffix, text]) => text.ends_with(suffix).into(),
        ("splitList", [separator, text]) if !separator.is_empty() && text.len() <= MAX_BYTES / 32 => {
            text.split(separator).collect()
        }
        ("print", texts) => texts.concat().into(),
        _ => return None,
    })
}

/// `None` unless both are numbers, or both are strings.
fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Number(left), Number(right)) => left.as_f64()?.partial_cmp(&right.as_f64()?),
        (Text(left), Text(right)) => Some(left.cmp(right)),
        _ => None,
    }
}

/// One step of `index`.
pub(super) fn member<'v>(value: &'v Value, key: &Value) -> Option<&'v Value> {
    match (value, key) {
        (Object(_), Text(name)) => Some(&value[name]),
        (Array(items), _) => items.get(usize::try_from(key.as_u64()?).ok()?),
        _ => None,
    }
}

fn printf(format: &str, values: &[Value]) -> Option<String> {
    let mut result = String::new();
    let mut values = values.iter();
    let mut characters = format.chars();
    while let Some(character) = characters.next() {
        if character != '%' {
            result.push(character);
            continue;
        }
        match characters.next()? {
            '%' => result.push('%'),
            's' => result += values.next()?.as_str()?,
            'v' => result += &text(values.next()?)?,
            'q' => result += &values.next().filter(|it| it.is_string())?.to_string(),
            _ => return None,
        }
    }
    values.next().is_none().then_some(result)
}
