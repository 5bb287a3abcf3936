//! Reads one file, and names its path.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::read::{InputError, MAX_FILE_BYTES, Source};

pub(super) const STDIN_NAME: &str = "<stdin>";

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// A file, or with `-` standard input.
pub fn read_named(path: &Path, stdin_name: Option<&Path>) -> Result<Source, InputError> {
    if !is_stdin(path) {
        return read_file(path);
    }
    let source = read(stdin_name.unwrap_or(STDIN_NAME.as_ref()), Ok(io::stdin()))?;
    Ok(source.piped(stdin_name.filter(|name| name.is_dir()).map(Path::to_owned)))
}

pub(super) fn read_file(path: &Path) -> Result<Source, InputError> {
    read(path, File::open(path))
}

fn read(name: &Path, input: io::Result<impl Read>) -> Result<Source, InputError> {
    let (name, mut bytes) = (name.display().to_string(), Vec::new());
    match input.and_then(|input| input.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)) {
        Ok(_) => Ok(Source::decode(&name, &bytes)),
        Err(error) => Err(InputError::in_file(&name, error)),
    }
}

pub(super) fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// One spelling for each way to a file. Links are kept, since a file that two environments link to is in both.
pub(super) fn absolute(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    // Only the file system knows where `..` leads after a link.
    match path.ancestors().find(|part| part.components().next_back() == Some(Component::ParentDir)) {
        Some(part) => real(part).components().chain(path.components().skip(part.components().count())).collect(),
        None => path,
    }
}
