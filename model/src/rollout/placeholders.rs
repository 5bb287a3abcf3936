//! Values that hold a `${VAR}`. One variable is taken to have one value, before and after.

use serde_json::Value;

pub const PLACEHOLDER: &str = "it rests on a ${VAR}, whose value is not known";

pub fn has_placeholder(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains("${"),
        Value::Array(items) => items.iter().any(has_placeholder),
        Value::Object(members) => members.iter().any(|(key, value)| key.contains("${") || has_placeholder(value)),
        _ => false,
    }
}

/// Whether two values that are written differently might be filled in alike.
pub(super) fn could_be_equal(old: &Value, new: &Value) -> bool {
    let is_whole_placeholder =
        |value: &Value| value.as_str().is_some_and(|it| pieces(it).all(is_placeholder) && !it.is_empty());
    let (Some(old_text), Some(new_text)) = (old.as_str(), new.as_str()) else {
        return is_whole_placeholder(old) || is_whole_placeholder(new);
    };
    if !has_placeholder(old) && !has_placeholder(new) {
        return false;
    }
    let (old, new): (Vec<_>, Vec<_>) = (pieces(old_text).collect(), pieces(new_text).collect());
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    match (&old[..old.len() - end], &new[..new.len() - end]) {
        ([], rest) | (rest, []) => rest.iter().copied().all(is_placeholder),
        (old, new) => {
            let ends = [(old[0], new[0]), (old[old.len() - 1], new[new.len() - 1])];
            ends.into_iter().all(|(a, b)| is_placeholder(a) || is_placeholder(b))
        }
    }
}

fn is_placeholder(piece: &str) -> bool {
    piece.starts_with("${")
}

/// Each placeholder whole, and each other character by itself.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let one_character = text.chars().next()?.len_utf8();
        let length =
            if is_placeholder(text) { text.find('}').map_or(text.len(), |end| end + 1) } else { one_character };
        text.split_at_checked(length).map(|(piece, rest)| {
            text = rest;
            piece
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_placeholder_where_the_texts_differ_leaves_a_doubt() {
        let is_unsure = |old: &str, new: &str| could_be_equal(&old.into(), &new.into());
        assert!(is_unsure("v1.33.0", "${VERSION}") && is_unsure("${A:=1}", "${A:=2}") && is_unsure("a", "a${B}"));
        assert!(!is_unsure("${NAME}-1", "${NAME}-2") && !is_unsure("a", "a; echo ${B}") && !is_unsure("a", "b"));
        assert!(could_be_equal(&3.into(), &"${COUNT}".into()) && !could_be_equal(&3.into(), &"".into()));
    }
}
