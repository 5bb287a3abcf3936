//! Generates the files that follow from the code: from the rules, the settings, the providers and the metadata.
//!
//! A generator returns its files, and writes nothing. [`generate`] compares them with those on disk.

// Each module uses only those above it.
mod file;

mod metadata;

mod settings;

pub mod covers;

mod catalog;

mod chart;

mod deploy;

mod docs;

use std::path::Path;

use anyhow::{Result, ensure};

pub use crate::deploy::folder as deploy_folder;
use crate::file::File;
use crate::metadata::Metadata;

#[derive(Clone, Copy)]
pub enum Mode {
    /// Rewrite each file that is out of date.
    Write,
    /// Write nothing, and fail if a file is out of date.
    Check,
}

/// Brings the generated files below `root` up to date, or only checks them. Returns the paths that it wrote.
pub fn generate(root: &Path, mode: Mode) -> Result<Vec<String>> {
    let mut stale = all_files()?;
    // A current file is not written, as a test may be reading it.
    stale.retain(|file| !file.is_current_in(root));
    let paths: Vec<String> = stale.iter().map(|file| file.path.clone()).collect();
    match mode {
        Mode::Write => stale.iter().try_for_each(|file| file.write_in(root))?,
        Mode::Check => ensure!(paths.is_empty(), "these are out of date; run `make generate`:\n{}", paths.join("\n")),
    }
    Ok(paths)
}

fn all_files() -> Result<Vec<File>> {
    let metadata = Metadata::read()?;
    let covers = covers::all();
    let mut files = vec![settings::schema_file()];
    files.extend(catalog::files(&metadata)?);
    files.extend(chart::files(&covers, &metadata)?);
    files.extend(deploy::files(&covers, &metadata));
    files.extend(docs::files()?);
    Ok(files)
}
