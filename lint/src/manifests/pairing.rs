//! Pairs each object with the older one that it replaces. An old object is paired once at most, so a
//! copy in a new environment is new.

use std::collections::HashMap;
use std::path::Component;

use super::manifest::{Identity, Manifest};

/// For each of `new`, its old version.
pub(crate) fn old_versions<'m>(new: &[Manifest], old: &'m [Manifest]) -> Vec<Option<&'m Manifest>> {
    let mut by_identity: HashMap<Identity, (Vec<Candidate<'_>>, Vec<Candidate<'_>>)> = HashMap::new();
    for (position, manifest) in old.iter().enumerate().filter(|(_, manifest)| !manifest.name().is_empty()) {
        by_identity.entry(manifest.identity()).or_default().1.push(Candidate::new(position, manifest));
    }
    for (position, manifest) in new.iter().enumerate() {
        if let Some((new_ones, _)) = by_identity.get_mut(&manifest.identity()) {
            new_ones.push(Candidate::new(position, manifest));
        }
    }
    let mut old_versions = vec![None; new.len()];
    for (new_ones, old_ones) in by_identity.into_values() {
        pair(new_ones, old_ones, |new_one, old_one| old_versions[new_one] = Some(&old[old_one]));
    }
    old_versions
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
fn pair<'m>(mut new_ones: Vec<Candidate<'m>>, mut old_ones: Vec<Candidate<'m>>, mut join: impl FnMut(usize, usize)) {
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
                join(new_one.position, old_ones[at].position);
            }
            found.is_none()
        });
    }
}
