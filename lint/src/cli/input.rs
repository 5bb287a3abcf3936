//! Files, folders and standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use node_autoscaling_lint::{InputError, MAX_FILE_BYTES, Manifests, read_policy};
use node_autoscaling_policy::Policy;
use walkdir::{DirEntry, WalkDir};

#[derive(Default)]
pub(crate) struct Reader {
    has_read_stdin: bool,
}

impl Reader {
    pub(crate) fn policy(&mut self, settings: Option<&Path>) -> Result<Policy, InputError> {
        let (name, text) = settings.map(|path| self.read(path)).transpose()?.unwrap_or_default();
        read_policy(&name, &text)
    }

    pub(crate) fn manifests(&mut self, paths: &[PathBuf]) -> Manifests {
        let mut manifests = Manifests::default();
        for file in paths.iter().flat_map(|path| files(path)) {
            match file.and_then(|file| self.read(&file)) {
                Ok((name, text)) => manifests.add(&name, &text),
                Err(error) => manifests.errors.push(error),
            }
        }
        manifests
    }

    /// The name to report, and the text.
    fn read(&mut self, path: &Path) -> Result<(String, String), InputError> {
        let (name, input): (String, io::Result<Box<dyn Read>>) = if path != Path::new("-") {
            (path.display().to_string(), File::open(path).map(|file| Box::new(file) as _))
        } else if std::mem::replace(&mut self.has_read_stdin, true) {
            ("<stdin>".to_owned(), Err(io::Error::other("- may be given only once")))
        } else {
            ("<stdin>".to_owned(), Ok(Box::new(io::stdin())))
        };
        // One byte past the limit is enough for the parser to refuse the file.
        match input.and_then(|input| io::read_to_string(input.take(MAX_FILE_BYTES as u64 + 1))) {
            Ok(text) => Ok((name, text)),
            Err(error) => Err(InputError::in_file(&name, error)),
        }
    }
}

/// The path itself, or for a folder the manifests below it that are not hidden.
fn files(path: &Path) -> Vec<Result<PathBuf, InputError>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_manifest = |entry: &DirEntry| {
        let ending = entry.path().extension().unwrap_or_default();
        entry.file_type().is_file() && ["yaml", "yml", "json"].iter().any(|known| ending.eq_ignore_ascii_case(known))
    };
    let unreadable =
        |error: walkdir::Error| InputError::in_file(&error.path().unwrap_or(path).display().to_string(), &error);
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible);
    let entries = entries.filter(|entry| entry.as_ref().map_or(true, is_manifest));
    entries.map(|entry| entry.map(DirEntry::into_path).map_err(unreadable)).collect()
}
