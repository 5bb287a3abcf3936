//! The files that a file names. That is all that can be known of a tool that is not understood.

use std::collections::BTreeSet;

use super::path;
use super::tree::Tree;

/// The files and the folders that text names, from `folder` or from the top. A path with a variable stands for the
/// folder that it lies in.
pub(super) fn in_text(text: &str, folder: &str, tree: &Tree) -> BTreeSet<String> {
    let code = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let words = code.flat_map(|line| line.split(|c: char| c.is_whitespace() || "\"'`=,;:()[]<>|".contains(c)));
    let mut found = BTreeSet::new();
    for word in words.filter(|word| word.contains(['/', '.'])) {
        // As in Terraform's `${path.module}/a.tpl`.
        let word = word.rsplit_once("}/").filter(|_| word.starts_with('$')).map_or(word, |(_, rest)| rest);
        let fixed = path::fixed_part(word);
        let is_there = |it: &String| !path::is_within(it, folder) && !tree.at_or_below(it).is_empty();
        found.extend([folder, ""].iter().filter_map(|start| path::join(start, fixed)).find(is_there));
    }
    found
}

pub(super) fn in_file(file: &str, tree: &Tree) -> BTreeSet<String> {
    if path::is_for_people(file) { BTreeSet::new() } else { in_text(&tree.text(file), path::folder_of(file), tree) }
}

/// The files at these paths, and all that those name in turn.
pub(super) fn reached_from(start: impl IntoIterator<Item = String>, tree: &Tree) -> BTreeSet<String> {
    let (mut reached, mut waiting) = (BTreeSet::new(), Vec::from_iter(start));
    while let Some(path) = waiting.pop() {
        for file in tree.at_or_below(&path) {
            if reached.insert(file.clone()) {
                waiting.extend(in_file(file, tree));
            }
        }
    }
    reached
}
