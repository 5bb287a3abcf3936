//! The lines that a change has written, so that a cause in rendered text can be traced to one.

use std::collections::HashMap;

use super::tree::Sides;
use crate::store::Edit;

/// Past this, a file was rewritten, and one line is as good as another.
const MOST_LINES: usize = 2_000;

/// The head's new lines, and then the base's lost ones.
pub(super) fn in_file(file: &str, sides: &Sides) -> Vec<Edit> {
    let texts = sides.trees.as_ref().map(|tree| tree.text(file));
    let new = lines_only_in(&texts.after, &texts.before).map(|line| (line, false));
    let lost = lines_only_in(&texts.before, &texts.after).map(|line| (line, true));
    let edit = |((line, text), is_in_base): ((u32, &str), bool)| Edit {
        file: file.to_owned(),
        line,
        text: text.to_owned(),
        is_in_base,
    };
    let mut edits: Vec<_> = new.take(MOST_LINES).chain(lost.take(MOST_LINES)).map(edit).collect();
    // The lines only changed their order.
    let moved = texts.after.lines().zip(texts.before.lines()).zip(1..).find(|((new, old), _)| new != old);
    if let Some(((text, _), line)) = moved.filter(|_| edits.is_empty()) {
        edits.push(edit(((line, text), false)));
    }
    edits
}

fn lines_only_in<'t>(text: &'t str, other: &'t str) -> impl Iterator<Item = (u32, &'t str)> {
    let mut unmatched: HashMap<&str, usize> = HashMap::new();
    other.lines().for_each(|line| *unmatched.entry(line).or_default() += 1);
    (1..).zip(text.lines()).filter(move |(_, line)| match unmatched.get_mut(line).filter(|count| **count > 0) {
        Some(count) => {
            *count -= 1;
            false
        }
        None => !line.trim().is_empty() && !line.trim_start().starts_with('#'),
    })
}
