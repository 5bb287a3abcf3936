//! Files, folders and standard input.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use node_autoscaling_lint::{InputError, Kinds, MAX_FILE_BYTES, Manifests, Source, read_named_policy};
use node_autoscaling_policy::Policy;

use crate::arguments::{Arguments, is_stdin};
use crate::walk;

pub(crate) fn policy(arguments: &Arguments) -> Result<Policy, InputError> {
    let source = arguments.settings.as_ref().map(|path| read_named(path, arguments)).transpose()?;
    read_named_policy(source.unwrap_or_else(|| Source::file("", "")), arguments.policy.as_deref())
}

/// A file that is named must be readable. In a folder, what is no manifest of ours is passed over, as is `base`.
pub(crate) fn manifests(paths: &[PathBuf], base: &[PathBuf], arguments: &Arguments, kinds: &Kinds) -> Manifests {
    let mut manifests = Manifests::in_namespace(&arguments.namespace);
    let named = paths.iter().map(|path| walk::absolute(path)).collect();
    let bounds = walk::Bounds { exclude: &arguments.exclude, base, named };
    // A file that was read twice would pass for a copy of itself.
    let mut seen = HashSet::new();
    for path in paths.iter().filter(|path| seen.insert(walk::absolute(path))) {
        if path.is_dir() && !is_stdin(path) {
            walk::add_folder(path, &bounds, kinds, &mut manifests);
            continue;
        }
        match read_named(path, arguments) {
            Ok(source) => manifests.add_source(source),
            Err(error) => manifests.errors.push(error),
        }
    }
    manifests
}

fn read_named(path: &Path, arguments: &Arguments) -> Result<Source, InputError> {
    if !is_stdin(path) {
        return read_file(path);
    }
    let name = arguments.stdin_name.as_deref();
    let source = read(name.unwrap_or("<stdin>".as_ref()), Ok(io::stdin()))?;
    Ok(source.piped(name.filter(|name| name.is_dir()).map(Path::to_owned)))
}

pub(crate) fn read_file(path: &Path) -> Result<Source, InputError> {
    read(path, File::open(path))
}

fn read(name: &Path, input: io::Result<impl Read>) -> Result<Source, InputError> {
    let (name, mut bytes) = (name.display().to_string(), Vec::new());
    match input.and_then(|input| input.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)) {
        Ok(_) => Ok(Source::decode(&name, &bytes)),
        Err(error) => Err(InputError::in_file(&name, error)),
    }
}
