//! Objects of one name that are in several files of a folder, where those files are renamed.
//!
//! The paths then say nothing of which old object a new one follows, but the same content does.

use std::collections::{HashMap, HashSet};

use model::Change;

use crate::Object;

type Pair<'a> = Change<Option<Object<'a>>>;

/// The same pairs, but that an object in a renamed file follows the old one that it equals.
pub(super) fn paired_by_content<'a>(pairs: &[Pair<'a>]) -> Vec<Pair<'a>> {
    let mut guesses: HashMap<_, Vec<usize>> = HashMap::new();
    for (position, pair) in pairs.iter().enumerate() {
        if let Some(objects) = pair.both()
            && objects.map(|object| object.origin().file_name()).differs()
        {
            guesses.entry((objects.after.key(), objects.map(Object::environment))).or_default().push(position);
        }
    }
    let mut paired = pairs.to_vec();
    for positions in guesses.into_values().filter(|positions| positions.len() > 1) {
        let content = |object: Option<Object<'_>>| object.map(|object| object.as_written());
        let mut old_by_content: HashMap<_, Vec<usize>> = HashMap::new();
        for &position in positions.iter().rev() {
            old_by_content.entry(content(pairs[position].before)).or_default().push(position);
        }
        let mut equal_to = |position: &usize| old_by_content.get_mut(&content(pairs[*position].after))?.pop();
        let equals: Vec<_> = positions.iter().map(&mut equal_to).collect();
        let taken: HashSet<_> = equals.iter().flatten().collect();
        let mut others = positions.iter().filter(|position| !taken.contains(position));
        for (position, equal) in positions.iter().zip(&equals) {
            paired[*position].before = equal.as_ref().or_else(|| others.next()).and_then(|old| pairs[*old].before);
        }
    }
    paired
}
