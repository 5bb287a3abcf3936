//! Pairs each object with the older one that it replaces. An old object is paired once at most, so a
//! copy in a new environment is new.

use std::collections::{HashMap, HashSet};
use std::path::Component;

use model::Change;

use super::Snapshot;
use super::key::Key;
use super::object::Object;

/// Each object after the change, in order, with its old version. Then the old objects that have no successor.
pub fn pair<'s>(snapshots: Change<&'s Snapshot<'s>>) -> Vec<Change<Option<Object<'s>>>> {
    let Change { before: old, after: new } = snapshots.map(|snapshot| snapshot.objects().collect::<Vec<_>>());
    let mut by_key: HashMap<&Key, Change<Vec<Candidate<'_>>>> = HashMap::new();
    for (position, object) in old.iter().enumerate().filter(|(_, object)| !object.key().name.is_empty()) {
        by_key.entry(object.key()).or_default().before.push(Candidate::new(position, *object));
    }
    for (position, object) in new.iter().enumerate() {
        if let Some(namesakes) = by_key.get_mut(object.key()) {
            namesakes.after.push(Candidate::new(position, *object));
        }
    }

    let mut pairs: Vec<_> = new.iter().map(|object| Change { before: None, after: Some(*object) }).collect();
    let mut paired = HashSet::new();
    for namesakes in by_key.into_values() {
        pair_namesakes(namesakes, |positions| {
            pairs[positions.after].before = Some(old[positions.before]);
            paired.insert(positions.before);
        });
    }
    let removed = old.iter().enumerate().filter(|(position, _)| !paired.contains(position));
    pairs.extend(removed.map(|(_, object)| Change { before: Some(*object), after: None }));
    pairs
}

struct Candidate<'m> {
    position: usize,
    folder: Vec<Component<'m>>,
    file: Option<Component<'m>>,
}

impl<'m> Candidate<'m> {
    fn new(position: usize, object: Object<'m>) -> Self {
        let mut folder: Vec<_> = object.origin().components().collect();
        Self { position, file: folder.pop(), folder }
    }

    /// The last folders of its path, and perhaps the file.
    fn path_end(&self, folders: usize, with_file: bool) -> Option<Vec<Component<'m>>> {
        let end = &self.folder[self.folder.len().checked_sub(folders)?..];
        Some(end.iter().copied().chain(self.file.filter(|_| with_file)).collect())
    }
}

/// Those whose folders end most alike are paired first, then those with one file name, then the least deep.
fn pair_namesakes(namesakes: Change<Vec<Candidate<'_>>>, mut join: impl FnMut(Change<usize>)) {
    let Change { before: mut old_ones, after: mut new_ones } = namesakes;
    new_ones.sort_by_key(|it| it.folder.len());
    old_ones.sort_by_key(|it| it.folder.len());
    let mut is_taken = vec![false; old_ones.len()];
    let depths = (0..=old_ones.last().map_or(0, |it| it.folder.len())).rev();
    for (folders, with_file) in depths.flat_map(|depth| [(depth, true), (depth, false)]) {
        let mut free: HashMap<_, Vec<usize>> = HashMap::new();
        for (at, old_one) in old_ones.iter().enumerate().rev().filter(|(at, _)| !is_taken[*at]) {
            free.entry(old_one.path_end(folders, with_file)).or_default().push(at);
        }
        new_ones.retain(|new_one| {
            let found = new_one.path_end(folders, with_file).and_then(|end| free.get_mut(&Some(end))?.pop());
            if let Some(at) = found {
                is_taken[at] = true;
                join(Change { before: old_ones[at].position, after: new_one.position });
            }
            found.is_none()
        });
    }
}
