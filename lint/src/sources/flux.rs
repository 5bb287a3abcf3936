//! Applies the `targetNamespace` of Flux's Kustomizations, where the files leave no doubt.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use super::file::real;
use super::kustomize;
use crate::store::{FluxKustomization, Manifests};

pub(super) fn apply_target_namespaces(manifests: &mut Manifests) {
    if manifests.flux_kustomizations.iter().all(|it| it.target_namespace.is_none()) {
        return;
    }
    let given: HashSet<_> = manifests.iter().filter_map(|it| it.file()).map(real).collect();
    let mut by_folder: HashMap<PathBuf, Vec<PathBuf>> = HashMap::new();
    let mut files_of = |it: &FluxKustomization| {
        let built = |folder: &PathBuf| kustomize::built_from(folder).intersection(&given).cloned().collect();
        folder_of(it).map(|folder| by_folder.entry(folder).or_insert_with_key(built).clone()).unwrap_or_default()
    };
    let built: Vec<_> = manifests.flux_kustomizations.iter().map(&mut files_of).collect();

    // Tenants often share a base. Its objects are then in several namespaces, and no one verdict is right.
    let mut targets: HashMap<&Path, HashSet<Option<String>>> = HashMap::new();
    for (kustomization, files) in manifests.flux_kustomizations.iter().zip(&built) {
        files
            .iter()
            .for_each(|file| _ = targets.entry(file).or_default().insert(kustomization.target_namespace.clone()));
    }
    let mut namespaces: HashMap<&Path, String> = HashMap::new();
    for (kustomization, files) in manifests.flux_kustomizations.iter_mut().zip(&built) {
        kustomization.is_applied = !files.is_empty() && files.iter().all(|file| targets[&**file].len() == 1);
        if let Some(namespace) = kustomization.target_namespace.as_ref().filter(|_| kustomization.is_applied) {
            namespaces.extend(files.iter().map(|file| (&**file, namespace.clone())));
        }
    }
    manifests.move_to_namespaces(|file| namespaces.get(&*real(file)).map(String::as_str));
}

/// Its path starts at the top of a source, which is taken to be the nearest folder above it that has such a path.
fn folder_of(kustomization: &FluxKustomization) -> Option<PathBuf> {
    let path = Path::new(kustomization.path.trim_start_matches('/'));
    // Every source has a top, so that path says nothing of which one is meant.
    let is_below_top = path.file_name().is_some() && path.components().all(|part| part != Component::ParentDir);
    if kustomization.place.is_piped || !is_below_top {
        return None;
    }
    let file = real(kustomization.place.file.as_ref());
    let top = file.ancestors().skip(1).find(|top| top.join(path).is_dir() || top.join(".git").exists())?;
    Some(top.join(path)).filter(|folder| folder.is_dir())
}
