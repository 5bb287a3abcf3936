//! Counts and lists, in words.

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// The first names, and how many are left out.
pub fn some_of(names: impl ExactSizeIterator<Item = String>, limit: usize) -> String {
    let more = names.len().checked_sub(limit).filter(|more| *more > 0).map(|more| format!("and {more} more"));
    names.take(limit).chain(more).collect::<Vec<_>>().join(", ")
}
