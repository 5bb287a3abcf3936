//! What kustomizations say of the files around them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::file::{read_file, real};
use crate::store::Kustomization;

pub(crate) const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// What the kustomizations in the folder, or above it, list as patches. A file that is also a resource is a whole object.
pub(super) fn patches(folder: &Path, files: &[PathBuf]) -> HashSet<PathBuf> {
    let folder = real(folder);
    let above = folder.ancestors().skip(1).filter_map(kustomization_in);
    let below = files.iter().filter(|file| is_kustomization(file)).cloned();
    let (mut patches, mut resources) = (HashSet::new(), HashSet::new());
    for kustomization in above.chain(below) {
        let listed = read(&kustomization);
        let beside = |path: &String| real(&kustomization.with_file_name(path));
        patches.extend(listed.patches.iter().map(beside));
        resources.extend(listed.resources.iter().map(beside));
    }
    &patches - &resources
}

/// The real paths of what a folder builds. Where it has no kustomization, Flux takes all that is in it.
pub(super) fn built_from(folder: &Path) -> HashSet<PathBuf> {
    let (mut reached, mut waiting) = (HashSet::new(), vec![real(folder)]);
    while let Some(path) = waiting.pop() {
        if !reached.insert(path.clone()) || !path.is_dir() {
            continue;
        }
        match kustomization_in(&path) {
            Some(file) => waiting.extend(read(&file).resources.iter().map(|it| real(&path.join(it)))),
            None => waiting.extend(path.read_dir().into_iter().flatten().flatten().map(|it| real(&it.path()))),
        }
    }
    reached
}

fn is_kustomization(file: &Path) -> bool {
    KUSTOMIZATIONS.iter().any(|name| file.ends_with(name))
}

fn kustomization_in(folder: &Path) -> Option<PathBuf> {
    KUSTOMIZATIONS.iter().map(|name| folder.join(name)).find(|file| file.is_file())
}

fn read(file: &Path) -> Kustomization {
    read_file(file).map(Kustomization::read).unwrap_or_default()
}
