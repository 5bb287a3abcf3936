//! Files, folders and standard input.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use globset::Glob;

use super::file::{STDIN_NAME, absolute, is_stdin, read_named, real};
use super::{ObjectSource, dump, flux, walk};
use crate::read::{InputError, WHOLE_FILE_BYTES};
use crate::store::{Kinds, Manifests, Store, Wants};

/// A file that is named must be readable. In a folder, what is no manifest of ours is passed over.
#[derive(Clone, Copy)]
pub struct Paths<'p> {
    pub paths: &'p [PathBuf],
    pub exclude: &'p [Glob],
    /// Those of the base, which may lie inside these folders.
    pub base: &'p [PathBuf],
    /// What standard input was rendered from.
    pub stdin_name: Option<&'p Path>,
    /// Those to keep from a folder.
    pub kinds: &'p Kinds,
    /// Whether to keep the templates and NodeClasses of any API group too. A plan needs them.
    pub keeps_templates: bool,
    /// If set, standard input and large files are read as dumps, of which only these objects are kept.
    pub streams: Option<Wants<'p>>,
}

impl ObjectSource for Paths<'_> {
    fn add_to(&self, side: &mut Manifests) {
        side.keeps_templates = self.keeps_templates;
        let bounds = self.bounds();
        // A file that was read twice would pass for a copy of itself.
        let mut seen = HashSet::new();
        for path in self.paths.iter().filter(|path| seen.insert(absolute(path))) {
            if path.is_dir() && !is_stdin(path) {
                walk::add_folder(path, &bounds, self.kinds, side, &mut |file, side| self.stream(file, side));
            } else if !self.stream(path, side) {
                match read_named(path, self.stdin_name) {
                    Ok(source) => side.add_source(source),
                    Err(error) => side.errors.push(error),
                }
            }
        }
        flux::apply_target_namespaces(side);
    }
}

impl Paths<'_> {
    /// With the hidden files, which a kustomization may read. What cannot be read is reported with the manifests.
    pub(crate) fn all_files_below(&self, folder: &Path) -> Vec<PathBuf> {
        let bounds = walk::Bounds { takes_hidden_files: true, ..self.bounds() };
        walk::files_below(folder, &bounds, &mut Store::default().head)
    }

    /// As a report names a file that was given.
    pub(crate) fn name_of(&self, path: &Path) -> String {
        if is_stdin(path) { self.stdin_name.unwrap_or(STDIN_NAME.as_ref()) } else { path }.display().to_string()
    }

    fn bounds(&self) -> walk::Bounds<'_> {
        let named = self.paths.iter().map(|path| absolute(path)).collect();
        walk::Bounds { exclude: self.exclude, base: self.base, named, takes_hidden_files: false }
    }

    /// Returns whether it has read the file.
    fn stream(&self, path: &Path, side: &mut Manifests) -> bool {
        let is_small =
            || !is_stdin(path) && path.metadata().is_ok_and(|it| it.is_file() && it.len() <= WHOLE_FILE_BYTES as u64);
        let Some(wants) = self.streams.filter(|_| !is_small()) else { return false };
        match dump::open(path, self.stdin_name) {
            Ok(dump) => _ = side.add_dump(dump, wants),
            Err(error) => side.errors.push(error),
        }
        true
    }
}

/// As its own base, a file would have every fault "already", and no change.
pub fn refuse_own_base(manifests: &Manifests, base: &Manifests) -> Result<(), InputError> {
    let mut in_base: Vec<_> = base.iter().filter_map(|it| it.file()).collect();
    in_base.dedup();
    let in_base: HashMap<_, _> = in_base.into_iter().map(|file| (real(file), file)).collect();
    let mut files = manifests.iter().filter_map(|it| it.file()).filter(|_| !in_base.is_empty());
    let Some((file, as_base)) = files.find_map(|file| Some((file, *in_base.get(&real(file))?))) else { return Ok(()) };
    let other_path = if file == as_base { String::new() } else { format!(", as {}", as_base.display()) };
    let message = format!(
        "a file is not its own base, but --previous has this one too{other_path}. Give --previous a separate copy of \
         the older files, such as a second checkout"
    );
    Err(InputError::in_file(&file.display().to_string(), message))
}
