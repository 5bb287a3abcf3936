//! `${VAR}` placeholders in a template that clusterctl has not rendered.
//!
//! Their braces and defaults are not always valid YAML, as in `[${A}]` or `${B:=x: y}`. A document
//! that does not parse is tried again with each one masked by plain text of the same length, which
//! keeps every position true.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

/// A default stays on its line, and this bound keeps unclosed braces from being slow.
const MAX_DEFAULT_BYTES: usize = 1024;

pub fn is_in(text: &str) -> bool {
    text.contains("${")
}

/// Whether some key or string in the value has one.
pub fn is_in_value(value: &Value) -> bool {
    match value {
        Value::String(text) => is_in(text),
        Value::Array(items) => items.iter().any(is_in_value),
        Value::Object(members) => members.iter().any(|(key, value)| is_in(key) || is_in_value(value)),
        _ => false,
    }
}

/// The variable after each `${`, also where that is in another's default.
pub fn names(text: &str) -> impl Iterator<Item = &str> {
    let is_outside_name = |it: char| !it.is_ascii_alphanumeric() && it != '_';
    text.split("${").skip(1).filter_map(move |rest| rest.split(is_outside_name).next()).filter(|name| !name.is_empty())
}

/// Each placeholder whole, and each other character by itself. [`is_in`] tells the two apart.
pub fn pieces(text: &str) -> Vec<&str> {
    let (mut pieces, mut end) = (Vec::new(), 0);
    for (range, _) in placeholders(text) {
        pieces.extend(text[end..range.start].split_inclusive(|_| true));
        end = range.end;
        pieces.push(&text[range]);
    }
    pieces.extend(text[end..].split_inclusive(|_| true));
    pieces
}

/// `${VAR:=x}` becomes `$<VAR~~~>`.
pub fn mask(text: &str) -> Cow<'_, str> {
    replace_each(text, masked)
}

/// Puts the placeholders back into a parsed value, from the text that it was parsed from.
pub fn unmask(value: &str, written: &str) -> String {
    let mut result = String::with_capacity(value.len());
    let mut rest = value;
    for (range, name) in placeholders(written) {
        let Some((before, after)) = rest.split_once(&masked(name, range.len())) else { break };
        result.extend([before, &written[range]]);
        rest = after;
    }
    result + rest
}

/// `${VAR:=a,b}` becomes `${VAR}`, so that a rule which splits a value finds no piece of a default.
pub fn without_defaults(text: &str) -> Cow<'_, str> {
    replace_each(text, |name, _| format!("${{{name}}}"))
}

fn masked(name: &str, length: usize) -> String {
    format!("$<{name}{}>", "~".repeat(length - name.len() - "${}".len()))
}

/// `replacement` is given a placeholder's variable and its whole length.
fn replace_each(text: &str, replacement: impl Fn(&str, usize) -> String) -> Cow<'_, str> {
    if !is_in(text) {
        return text.into();
    }
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, name) in placeholders(text) {
        result.extend([&text[copied..range.start], &replacement(name, range.len())]);
        copied = range.end;
    }
    (result + &text[copied..]).into()
}

/// The place and the variable of each.
fn placeholders(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut end = 0;
    text.match_indices("${").filter_map(move |(start, opener)| {
        let inside = Some(&text[start + opener.len()..]).filter(|_| start >= end)?;
        let (name, tail) =
            inside.split_at(inside.bytes().take_while(|it| it.is_ascii_alphanumeric() || *it == b'_').count());
        if name.is_empty() || !tail.starts_with(['}', ':', '=', '-', '/', '#', '%', '^', ',']) {
            return None;
        }
        end = start + opener.len() + name.len() + closing_brace(tail)? + 1;
        Some((start..end, name))
    })
}

/// A default may hold placeholders of its own, as in `${A:-${B}}`.
fn closing_brace(tail: &str) -> Option<usize> {
    let mut depth = 1;
    let line = tail.bytes().take(MAX_DEFAULT_BYTES).take_while(|byte| !matches!(byte, b'\n' | b'\r'));
    line.enumerate().position(|(at, byte)| {
        depth += i32::from(tail.as_bytes()[at..].starts_with(b"${")) - i32::from(byte == b'}');
        depth == 0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a: [${A}, ${B_1:=[\"x: y\"]}] ${} ${C ${D\n} $<E";

    #[test]
    fn masking_keeps_positions_and_can_be_undone() {
        assert_eq!(mask(TEXT), "a: [$<A>, $<B_1~~~~~~~~~~>] ${} ${C ${D\n} $<E");
        assert_eq!(unmask(&mask(TEXT), TEXT), TEXT);
    }

    #[test]
    fn a_placeholder_is_one_piece_with_all_of_its_default() {
        assert_eq!(pieces("a${B:-${C}}$d"), ["a", "${B:-${C}}", "$", "d"]);
    }

    #[test]
    fn a_variable_in_a_default_is_named_too() {
        assert_eq!(Vec::from_iter(names("${A_1:-${B}} ${} $C")), ["A_1", "B"]);
    }

    #[test]
    fn defaults_are_dropped() {
        assert_eq!(without_defaults(TEXT), "a: [${A}, ${B_1}] ${} ${C ${D\n} $<E");
        assert_eq!(without_defaults("${A:-${B}}/${C}"), "${A}/${C}");
    }
}
