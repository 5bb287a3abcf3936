//! Generates the files that follow from the code: from the rules, the settings, the providers and the metadata.
//!
//! A generator returns its files, and writes nothing. [`Generated`] compares them with those on disk.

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

/// Every generated file, as it should be.
pub struct Generated {
    files: Vec<File>,
}

impl Generated {
    pub fn from_the_code() -> Result<Self> {
        let metadata = Metadata::read()?;
        let covers = covers::all();
        let mut files = vec![settings::schema_file()];
        files.extend(catalog::files(&metadata)?);
        files.extend(chart::files(&covers, &metadata)?);
        files.extend(deploy::files(&covers, &metadata));
        files.extend(docs::files()?);
        Ok(Self { files })
    }

    /// Fails if a file below `root` is out of date.
    pub fn check(&self, root: &Path) -> Result<()> {
        let stale: Vec<&str> = self.stale_in(root).map(|file| file.path.as_str()).collect();
        ensure!(stale.is_empty(), "these are out of date; run `make generate`:\n{}", stale.join("\n"));
        Ok(())
    }

    /// Rewrites the files that are out of date, and returns their paths. The others stay, as a test may be reading them.
    pub fn write(&self, root: &Path) -> Result<Vec<&str>> {
        let mut written = Vec::new();
        for file in self.stale_in(root) {
            file.write_in(root)?;
            written.push(file.path.as_str());
        }
        Ok(written)
    }

    fn stale_in(&self, root: &Path) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| !file.is_current_in(root))
    }
}
