//! Takes a folder as it is: with charts, kustomize patches and links that lead nowhere.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use globset::{Glob, GlobMatcher};
use walkdir::{DirEntry, WalkDir};

use super::file::{absolute, read_file, real};
use super::kustomize;
use crate::read::InputError;
use crate::report::PassedOver;
use crate::store::{Kinds, Manifests};

const MANIFEST_ENDINGS: [&str; 3] = ["yaml", "yml", "json"];
/// Of files that another program makes manifests from.
const TEMPLATE_ENDINGS: [&str; 12] =
    ["j2", "jinja", "jinja2", "tmpl", "tpl", "gotmpl", "tftpl", "erb", "template", "jsonnet", "libsonnet", "cue"];

/// Is offered each file first, and says whether it has read it.
pub(super) type Stream<'s> = dyn FnMut(&Path, &mut Manifests) -> bool + 's;

/// What a walk leaves out.
pub(super) struct Bounds<'a> {
    pub exclude: &'a [Glob],
    pub base: &'a [PathBuf],
    /// The absolute paths that are read in their own right.
    pub named: HashSet<PathBuf>,
    pub takes_hidden_files: bool,
}

pub(super) fn add_folder(
    folder: &Path,
    bounds: &Bounds<'_>,
    kinds: &Kinds,
    manifests: &mut Manifests,
    stream: &mut Stream<'_>,
) {
    let files = files_below(folder, bounds, manifests);
    let patches = kustomize::patches(folder, &files);
    for file in &files {
        if has_template_ending(file) {
            manifests.pass_over(PassedOver::Template);
        } else if !ends_in(file, &MANIFEST_ENDINGS) {
            manifests.pass_over(PassedOver::OtherFile);
        } else if !patches.is_empty() && patches.contains(&real(file)) {
            manifests.pass_over(PassedOver::Patch);
        } else if !stream(file, manifests) {
            match read_file(file) {
                Ok(source) => {
                    let is_template = source.text().contains("{{") && (is_in_chart(file) || is_in_chart(&real(file)));
                    manifests.add_found(source, kinds, is_template);
                }
                Err(error) => manifests.errors.push(error),
            }
        }
    }
}

pub(super) fn files_below(folder: &Path, bounds: &Bounds<'_>, manifests: &mut Manifests) -> Vec<PathBuf> {
    let exclude: Vec<GlobMatcher> = bounds.exclude.iter().map(Glob::compile_matcher).collect();
    let base: Vec<_> = bounds.base.iter().map(|path| real(path)).collect();
    let base_has_files = base.iter().any(|path| path.is_file());
    let (mut files, mut links) = (Vec::new(), Links::default());
    let mut entries = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        let path = entry.as_ref().map_or_else(|error| error.path().unwrap_or(folder), |entry| entry.path()).to_owned();
        let is_folder = entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir());
        let is_hidden = path != folder && path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
        match entry {
            Ok(_) if bounds.named.len() > 1 && bounds.named.contains(&absolute(&path)) => {}
            _ if is_hidden && (is_folder || !bounds.takes_hidden_files) => manifests.pass_over(PassedOver::Hidden),
            _ if exclude.iter().any(|glob| glob.is_match(&path)) => manifests.pass_over(PassedOver::Excluded),
            Ok(_) if (is_folder || base_has_files) && !base.is_empty() && base.contains(&real(&path)) => {
                manifests.pass_over(PassedOver::Previous);
            }
            Ok(entry) if is_folder && links.is_reached_again(&entry) => manifests.pass_over(PassedOver::ReachedAgain),
            Ok(_) if is_folder => continue,
            Ok(entry) if entry.file_type().is_file() => files.push(path),
            Ok(_) => manifests.pass_over(PassedOver::OtherFile),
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

/// Each link in the tree itself is followed, since a folder that two environments link to is in both. Behind one such
/// link a folder is entered once, or links that fork and join again would double the walk at each step.
#[derive(Default)]
struct Links {
    /// The depth of the outermost link on the current path.
    outermost: Option<usize>,
    entered: HashSet<PathBuf>,
}

impl Links {
    fn is_reached_again(&mut self, folder: &DirEntry) -> bool {
        if self.outermost.is_none_or(|depth| folder.depth() <= depth) {
            *self = Self { outermost: folder.path_is_symlink().then(|| folder.depth()), entered: HashSet::new() };
        }
        self.outermost.is_some() && !self.entered.insert(real(folder.path()))
    }
}

fn has_template_ending(file: &Path) -> bool {
    ends_in(file, &TEMPLATE_ENDINGS)
}

fn ends_in(file: &Path, endings: &[&str]) -> bool {
    file.extension().is_some_and(|ending| endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

fn is_in_chart(file: &Path) -> bool {
    file.ancestors().any(|folder| folder.ends_with("templates") && folder.with_file_name("Chart.yaml").is_file())
}
