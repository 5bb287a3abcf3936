//! A temporary folder that holds what one renderer may read.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::repository::inputs::Inputs;
use crate::repository::tree::Tree;

pub(super) struct Stage(TempDir);

impl Stage {
    pub(super) fn new() -> Result<Self, String> {
        let folder = TempDir::with_prefix("node-autoscaling-lint-").map_err(cannot_write)?;
        fs::create_dir(folder.path().join("repository")).map_err(cannot_write)?;
        Ok(Self(folder))
    }

    pub(super) fn with_all_of(tree: &Tree) -> Result<Self, String> {
        let stage = Self::new()?;
        let mut readable = tree.paths().iter().filter(|file| !tree.is_broken_link(file));
        readable.try_for_each(|file| copy(tree, file, &stage.path(file)))?;
        Ok(stage)
    }

    /// A path of the repository.
    pub(super) fn path(&self, path: &str) -> PathBuf {
        self.own("repository").join(path)
    }

    /// A path that no file of the repository can have.
    pub(super) fn own(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(super) fn add_inputs(&self, inputs: &Inputs, tree: &Tree) -> Result<(), String> {
        let as_they_are = inputs.files.keys().filter(|file| !inputs.as_parsed.contains_key(*file)).map(|it| (it, it));
        for (from, to) in as_they_are.chain(inputs.copies.iter().map(|(from, to)| (from, to))) {
            copy(tree, from, &self.path(to))?;
        }
        for (file, documents) in &inputs.as_parsed {
            let texts: Vec<_> = documents.iter().map(|it| it.to_string()).collect();
            write(&self.path(file), &texts.join("\n---\n"))?;
        }
        Ok(())
    }

    /// Names files as the repository does.
    pub(super) fn tidy(&self, message: &str) -> String {
        let top = self.0.path();
        let real = top.canonicalize().unwrap_or_else(|_| top.to_owned());
        [&real, top].iter().fold(message.to_owned(), |message, top| {
            let top = top.display();
            message.replace(&format!("{top}/repository/"), "").replace(&format!("{top}/"), "")
        })
    }
}

pub(super) fn copy(tree: &Tree, from: &str, to: &Path) -> Result<(), String> {
    tree.copy(from, to).map_err(|error| format!("{from} cannot be read: {error}"))
}

pub(super) fn write(file: &Path, text: &str) -> Result<(), String> {
    file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(file, text)).map_err(cannot_write)
}

pub(super) fn cannot_write(error: std::io::Error) -> String {
    format!("a temporary file cannot be written: {error}")
}
