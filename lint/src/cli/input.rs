//! Files, folders and standard input.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use node_autoscaling_lint::{InputError, Kinds, Manifests, Settings, Source};

use crate::arguments::{Arguments, is_stdin};
use crate::files::{absolute, read, read_file, real};
use crate::{flux, walk};

pub(crate) fn settings(arguments: &Arguments) -> Result<Settings, InputError> {
    let Some(path) = &arguments.settings else { return Ok(Settings::default()) };
    let mut settings = Settings::read(read_named(path, arguments)?, arguments.policy.as_deref())?;
    let note = "this file is empty, so the default settings are used. Did the command that wrote it fail? \
                If the defaults are meant, write {}";
    settings.notes.extend(settings.is_empty.then(|| InputError::in_file(&path.display().to_string(), note)));
    Ok(settings)
}

/// A file that is named must be readable. In a folder, what is no manifest of ours is passed over, as is `base`.
pub(crate) fn add(
    paths: &[PathBuf],
    base: &[PathBuf],
    arguments: &Arguments,
    kinds: &Kinds,
    manifests: &mut Manifests,
) {
    add_or_stream(paths, base, arguments, kinds, manifests, &mut |_, _| false);
}

pub(crate) fn add_or_stream(
    paths: &[PathBuf],
    base: &[PathBuf],
    arguments: &Arguments,
    kinds: &Kinds,
    manifests: &mut Manifests,
    stream: &mut walk::Stream<'_>,
) {
    manifests.keeps_templates = arguments.plan;
    let named = paths.iter().map(|path| absolute(path)).collect();
    let bounds = walk::Bounds { exclude: &arguments.exclude, base, named };
    // A file that was read twice would pass for a copy of itself.
    let mut seen = HashSet::new();
    for path in paths.iter().filter(|path| seen.insert(absolute(path))) {
        if path.is_dir() && !is_stdin(path) {
            walk::add_folder(path, &bounds, kinds, manifests, stream);
        } else if !stream(path, manifests) {
            match read_named(path, arguments) {
                Ok(source) => manifests.add_source(source),
                Err(error) => manifests.errors.push(error),
            }
        }
    }
    flux::apply_target_namespaces(manifests);
}

/// As its own base, a file would have every fault "already", and no change.
pub(crate) fn refuse_own_base(manifests: &Manifests, base: &Manifests) -> Result<(), InputError> {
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

fn read_named(path: &Path, arguments: &Arguments) -> Result<Source, InputError> {
    if !is_stdin(path) {
        return read_file(path);
    }
    let name = arguments.stdin_name.as_deref();
    let source = read(name.unwrap_or("<stdin>".as_ref()), Ok(io::stdin()))?;
    Ok(source.piped(name.filter(|name| name.is_dir()).map(Path::to_owned)))
}
