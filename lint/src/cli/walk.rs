//! Takes a folder as it is: with charts, kustomize patches and links that lead nowhere.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use globset::{Glob, GlobMatcher};
use node_autoscaling_lint::{InputError, Kinds, Kustomization, Manifests, PassedOver};
use walkdir::WalkDir;

use crate::input::read_file;

const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// What a walk leaves out.
pub(crate) struct Bounds<'a> {
    pub exclude: &'a [Glob],
    pub base: &'a [PathBuf],
    /// The absolute paths that are read in their own right.
    pub named: HashSet<PathBuf>,
}

pub(crate) fn add_folder(folder: &Path, bounds: &Bounds<'_>, kinds: &Kinds, manifests: &mut Manifests) {
    let files = files_below(folder, bounds, manifests);
    let patches = patches(folder, &files);
    for file in files.iter().filter(|file| is_yaml_or_json(file)) {
        if !patches.is_empty() && patches.contains(&real(file)) {
            manifests.pass_over(PassedOver::Patch);
            continue;
        }
        match read_file(file) {
            // Many of a chart's templates parse as they are, with an action in place of each value.
            Ok(source) if source.text().contains("{{") && (is_in_chart(file) || is_in_chart(&real(file))) => {
                manifests.pass_over(PassedOver::Template);
            }
            Ok(source) => manifests.add_found(source, kinds),
            Err(error) => manifests.errors.push(error),
        }
    }
}

/// Hidden files and folders are left out, and not counted.
fn files_below(folder: &Path, bounds: &Bounds<'_>, manifests: &mut Manifests) -> Vec<PathBuf> {
    let exclude: Vec<GlobMatcher> = bounds.exclude.iter().map(Glob::compile_matcher).collect();
    let base: Vec<_> = bounds.base.iter().map(|path| real(path)).collect();
    let base_has_files = base.iter().any(|path| path.is_file());
    let mut files = Vec::new();
    let mut entries = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        let path = entry.as_ref().map_or_else(|error| error.path().unwrap_or(folder), |entry| entry.path()).to_owned();
        let is_folder = entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir());
        let is_hidden = path != folder && path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
        match entry {
            _ if is_hidden => {}
            Ok(_) if bounds.named.len() > 1 && bounds.named.contains(&absolute(&path)) => {}
            _ if exclude.iter().any(|glob| glob.is_match(&path)) => manifests.pass_over(PassedOver::Excluded),
            Ok(_) if (is_folder || base_has_files) && !base.is_empty() && base.contains(&real(&path)) => {
                manifests.pass_over(PassedOver::Previous);
            }
            Ok(entry) => {
                files.extend(entry.file_type().is_file().then_some(path));
                continue;
            }
            Err(error) if error.loop_ancestor().is_some() || (path.is_symlink() && !path.exists()) => {
                manifests.pass_over(PassedOver::BrokenLink);
            }
            Err(error) => manifests.errors.push(InputError::in_file(&path.display().to_string(), error)),
        }
        if is_folder {
            entries.skip_current_dir();
        }
    }
    files
}

/// What the kustomizations in the folder, or above it, list as patches. A file that is also a resource is a whole object.
fn patches(folder: &Path, files: &[PathBuf]) -> HashSet<PathBuf> {
    let folder = real(folder);
    let above = folder.ancestors().skip(1).flat_map(|parent| KUSTOMIZATIONS.map(|name| parent.join(name)));
    let below = files.iter().filter(|file| KUSTOMIZATIONS.iter().any(|name| file.ends_with(name))).cloned();
    let (mut patches, mut resources) = (HashSet::new(), HashSet::new());
    for kustomization in above.filter(|path| path.is_file()).chain(below) {
        let listed = read_file(&kustomization).map(Kustomization::read).unwrap_or_default();
        let beside = |path: &String| real(&kustomization.with_file_name(path));
        patches.extend(listed.patches.iter().map(beside));
        resources.extend(listed.resources.iter().map(beside));
    }
    &patches - &resources
}

fn is_yaml_or_json(file: &Path) -> bool {
    file.extension()
        .is_some_and(|ending| ["yaml", "yml", "json"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

fn is_in_chart(file: &Path) -> bool {
    file.ancestors().any(|folder| folder.ends_with("templates") && folder.with_file_name("Chart.yaml").is_file())
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Links are kept, since a file that two environments link to is in both.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
