//! A `targetPath`, which Flux reads with the parser of Helm's `--set`.

use serde_json::{Map, Value};

/// Helm's own bounds.
const MAX_INDEX: usize = 65_536;
const MAX_DEPTH: usize = 30;

/// The value at a path such as `pools[0].labels.example\.com/tier`, which is made if it is not there.
pub(super) fn slot<'v>(values: &'v mut Value, path: &str) -> Option<&'v mut Value> {
    let segments = Some(split_unescaped(path, '.')).filter(|it| it.len() <= MAX_DEPTH)?;
    let mut slot = values;
    for segment in &segments {
        let mut parts = segment.split('[');
        if slot.is_null() {
            *slot = Map::new().into();
        }
        slot = slot.as_object_mut()?.entry(parts.next().filter(|key| !key.is_empty())?).or_insert(Value::Null);
        for (depth, index) in parts.enumerate() {
            let index =
                index.strip_suffix(']')?.parse::<usize>().ok().filter(|it| *it <= MAX_INDEX && depth < MAX_DEPTH)?;
            if slot.is_null() {
                *slot = Value::Array(Vec::new());
            }
            let list = slot.as_array_mut()?;
            list.resize(list.len().max(index + 1), Value::Null);
            slot = &mut list[index];
        }
    }
    Some(slot)
}

/// `None` if a bare comma ends the value, after which Helm looks for another path.
pub(super) fn value(written: &str) -> Option<Value> {
    let is_quoted = ['\'', '"'].iter().any(|quote| written.starts_with(*quote) && written.ends_with(*quote));
    let written = if is_quoted { written.trim_matches(['\'', '"']) } else { written };
    let scalar = |text: &String| if is_quoted { text.as_str().into() } else { typed(text) };
    if let Some(list) = written.strip_prefix('{') {
        return Some(split_unescaped(list.strip_suffix('}')?, ',').iter().map(scalar).collect());
    }
    match &split_unescaped(written, ',')[..] {
        [only] => Some(scalar(only)),
        _ => None,
    }
}

fn typed(text: &str) -> Value {
    match text.to_ascii_lowercase().as_str() {
        "true" => true.into(),
        "false" => false.into(),
        "null" => Value::Null,
        _ if text.starts_with('0') && text != "0" => text.into(),
        _ => text.parse::<i64>().map_or_else(|_| text.into(), Value::from),
    }
}

/// A backslash makes the next character plain text.
fn split_unescaped(text: &str, separator: char) -> Vec<String> {
    let (mut parts, mut part, mut characters) = (Vec::new(), String::new(), text.chars());
    while let Some(character) = characters.next() {
        match character {
            '\\' => part.extend(characters.next()),
            _ if character == separator => parts.push(std::mem::take(&mut part)),
            _ => part.push(character),
        }
    }
    parts.push(part);
    parts
}
