//! The manifests in `examples/`.

use std::path::{Path, PathBuf};

use crate::project_path;

/// Paths are relative to the top of the repository.
pub struct Example {
    pub manifest: PathBuf,
    /// The file of the same name in `examples/settings/`.
    pub settings: Option<PathBuf>,
}

pub fn examples() -> Vec<Example> {
    let files = project_path("examples").read_dir().expect("examples/ is readable");
    let mut names: Vec<_> = files.map(|file| file.expect("examples/ is readable").file_name()).collect();
    names.retain(|name| Path::new(name).extension().is_some_and(|ending| ending == "yaml"));
    names.sort();
    let example = |name| Example {
        manifest: Path::new("examples").join(name),
        settings: Some(Path::new("examples/settings").join(name)).filter(|path| project_path(path).exists()),
    };
    names.iter().map(example).collect()
}
