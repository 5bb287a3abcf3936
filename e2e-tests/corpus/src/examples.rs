//! The manifests in `examples/`.

use std::path::{Path, PathBuf};

use crate::{files_below, project_path};

/// Paths are relative to the top of the repository.
pub struct Example {
    pub manifest: PathBuf,
    /// The file of the same name in `examples/settings/`.
    pub settings: Option<PathBuf>,
}

pub fn examples() -> Vec<Example> {
    let settings_folder = Path::new("examples/settings");
    let example = |manifest: PathBuf| {
        let settings = manifest.file_name().map(|name| settings_folder.join(name));
        Example { manifest, settings: settings.filter(|path| project_path(path).exists()) }
    };
    let is_manifest =
        |path: &PathBuf| path.parent() == Some("examples".as_ref()) && path.extension() == Some("yaml".as_ref());
    files_below("examples").into_iter().filter(is_manifest).map(example).collect()
}
