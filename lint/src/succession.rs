//! Pairs each object with the older one that it replaces. An old object has one successor at most, so a
//! copy in a new environment is new.

use std::collections::HashMap;
use std::path::Component;

use crate::manifest::{Identity, Manifest};

/// For each of `new`, its older self.
pub(crate) fn predecessors<'m>(new: &[Manifest], old: &'m [Manifest]) -> Vec<Option<&'m Manifest>> {
    let mut namesakes: HashMap<Identity, (Vec<Candidate<'_>>, Vec<Candidate<'_>>)> = HashMap::new();
    for (position, manifest) in old.iter().enumerate().filter(|(_, manifest)| !manifest.name().is_empty()) {
        namesakes.entry(manifest.identity()).or_default().1.push(Candidate::new(position, manifest));
    }
    for (position, manifest) in new.iter().enumerate() {
        if let Some((successors, _)) = namesakes.get_mut(&manifest.identity()) {
            successors.push(Candidate::new(position, manifest));
        }
    }
    let mut predecessors = vec![None; new.len()];
    for (successors, elders) in namesakes.into_values() {
        pair(successors, elders, |successor, elder| predecessors[successor] = Some(&old[elder]));
    }
    predecessors
}

struct Candidate<'m> {
    position: usize,
    folder: Vec<Component<'m>>,
    file: Option<Component<'m>>,
}

impl<'m> Candidate<'m> {
    fn new(position: usize, manifest: &'m Manifest) -> Self {
        let mut folder: Vec<_> = manifest.path().components().collect();
        Self { position, file: folder.pop(), folder }
    }

    /// The last folders of its path, and perhaps the file.
    fn path_end(&self, folders: usize, with_file: bool) -> Option<Vec<Component<'m>>> {
        let end = &self.folder[self.folder.len().checked_sub(folders)?..];
        Some(end.iter().copied().chain(self.file.filter(|_| with_file)).collect())
    }
}

/// Those whose folders end most alike are paired first, then those with one file name, then the least deep.
fn pair<'m>(mut successors: Vec<Candidate<'m>>, mut elders: Vec<Candidate<'m>>, mut join: impl FnMut(usize, usize)) {
    successors.sort_by_key(|it| it.folder.len());
    elders.sort_by_key(|it| it.folder.len());
    let mut is_taken = vec![false; elders.len()];
    let depths = (0..=elders.last().map_or(0, |it| it.folder.len())).rev();
    for (folders, with_file) in depths.flat_map(|depth| [(depth, true), (depth, false)]) {
        let mut free: HashMap<_, Vec<usize>> = HashMap::new();
        for (at, elder) in elders.iter().enumerate().rev().filter(|(at, _)| !is_taken[*at]) {
            free.entry(elder.path_end(folders, with_file)).or_default().push(at);
        }
        successors.retain(|successor| {
            let found = successor.path_end(folders, with_file).and_then(|end| free.get_mut(&Some(end))?.pop());
            if let Some(at) = found {
                is_taken[at] = true;
                join(successor.position, elders[at].position);
            }
            found.is_none()
        });
    }
}
