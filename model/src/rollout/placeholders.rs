//! Compares values that hold a `${VAR}`. One variable is taken to have one value, before and after.

use serde_json::Value;

use crate::Change;
use crate::manifest::text;
use crate::syntax::placeholder::{is_in, pieces};

/// Whether two values that are written differently might be filled in alike.
pub(super) fn could_be_equal(values: Change<&Value>) -> bool {
    if !values.any(|value| is_in(text(value))) {
        return false;
    }
    let pieces = values.map(|value| pieces(text(value)));
    if !values.all(Value::is_string) {
        // A placeholder that stands alone can become a value of any type.
        return are_placeholders(&pieces.before) && are_placeholders(&pieces.after);
    }
    let Change { before, after } = without_common_ends(pieces.as_ref().map(Vec::as_slice));
    if before.is_empty() || after.is_empty() {
        return are_placeholders(before) && are_placeholders(after);
    }
    // What is left differs at both ends, and it takes a placeholder at each to make up for that.
    let starts_with_one = is_in(before[0]) || is_in(after[0]);
    let ends_with_one = is_in(before[before.len() - 1]) || is_in(after[after.len() - 1]);
    starts_with_one && ends_with_one
}

fn are_placeholders(pieces: &[&str]) -> bool {
    pieces.iter().all(|piece| is_in(piece))
}

fn without_common_ends<'p>(pieces: Change<&'p [&'p str]>) -> Change<&'p [&'p str]> {
    let at_start = pieces.before.iter().zip(pieces.after).take_while(|(old, new)| old == new).count();
    let rest = pieces.map(|pieces| &pieces[at_start..]);
    let at_end = rest.before.iter().rev().zip(rest.after.iter().rev()).take_while(|(old, new)| old == new).count();
    rest.map(|pieces| &pieces[..pieces.len() - at_end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_placeholder_where_the_texts_differ_leaves_a_doubt() {
        let is_unsure = |old: &str, new: &str| could_be_equal(Change { before: &old.into(), after: &new.into() });
        assert!(is_unsure("v1.33.0", "${VERSION}") && is_unsure("${A:=1}", "${A:=2}") && is_unsure("a", "a${B}"));
        assert!(!is_unsure("${NAME}-1", "${NAME}-2") && !is_unsure("a", "a; echo ${B}") && !is_unsure("a", "b"));
        let could_be_three = |text: &str| could_be_equal(Change { before: &3.into(), after: &text.into() });
        assert!(could_be_three("${COUNT}") && !could_be_three(""));
    }
}
