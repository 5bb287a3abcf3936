//! The files of one side of a change, and which of them differ.

mod folders;
mod git;
mod links;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) use git::{Checkout, git_command, limit_git};
use model::Change;

use super::path;
use crate::read::Source;

/// It holds no links, so nothing that is read through it lies outside it.
#[derive(Default)]
pub(super) struct Tree {
    /// Sorted.
    paths: Vec<String>,
    /// One for each path.
    contents: Vec<Content>,
    /// What reports call a file, where that is not its path.
    shown_names: BTreeMap<String, String>,
}

#[derive(Clone, PartialEq)]
enum Content {
    OnDisk(PathBuf),
    InMemory {
        bytes: Arc<[u8]>,
        is_executable: bool,
    },
    /// A link that leads out of the repository, or nowhere.
    Unreachable,
}

pub(super) struct Sides {
    pub trees: Change<Tree>,
    /// The files that come, go or differ. Line endings do not count.
    pub changed: BTreeSet<String>,
}

impl Sides {
    pub(super) fn new(trees: Change<Tree>) -> Self {
        let Change { before, after } = &trees;
        let is_same = |path: &str| match (before.content(path), after.content(path)) {
            (Some(old), Some(new)) => old == new || are_equal_but_for_line_endings(old, new),
            _ => false,
        };
        let only_old = before.paths.iter().filter(|path| !after.has_file(path));
        let changed = after.paths.iter().filter(|path| !is_same(path)).chain(only_old).cloned().collect();
        Self { trees, changed }
    }
}

fn are_equal_but_for_line_endings(old: &Content, new: &Content) -> bool {
    let (Ok(old), Ok(new)) = (old.bytes(), new.bytes()) else { return false };
    let is_kept = |byte: &&u8| **byte != b'\r';
    old == new || old.iter().filter(is_kept).eq(new.iter().filter(is_kept))
}

impl Content {
    fn bytes(&self) -> io::Result<Vec<u8>> {
        match self {
            Self::OnDisk(file) => fs::read(file),
            Self::InMemory { bytes, .. } => Ok(bytes.to_vec()),
            Self::Unreachable => Err(io::Error::other("this link leads out of the repository, or nowhere")),
        }
    }
}

impl Tree {
    fn new(files: BTreeMap<String, Content>) -> Self {
        let (paths, contents) = files.into_iter().unzip();
        Self { paths, contents, shown_names: BTreeMap::new() }
    }

    fn content(&self, path: &str) -> Option<&Content> {
        self.paths.binary_search_by(|known| known.as_str().cmp(path)).ok().map(|at| &self.contents[at])
    }

    pub(super) fn paths(&self) -> &[String] {
        &self.paths
    }

    pub(super) fn has_file(&self, path: &str) -> bool {
        self.content(path).is_some()
    }

    pub(super) fn has_folder(&self, path: &str) -> bool {
        !self.below(path).is_empty()
    }

    pub(super) fn is_broken_link(&self, path: &str) -> bool {
        self.content(path) == Some(&Content::Unreachable)
    }

    /// The files in a folder, at any depth.
    pub(super) fn below(&self, folder: &str) -> &[String] {
        let start = path::child(folder, "");
        let rest = &self.paths[self.paths.partition_point(|path| *path < start)..];
        &rest[..rest.partition_point(|path| path.starts_with(&start))]
    }

    /// A file itself, or the files in a folder.
    pub(super) fn at_or_below(&self, path: &str) -> &[String] {
        match self.paths.binary_search_by(|known| known.as_str().cmp(path)) {
            Ok(at) => &self.paths[at..=at],
            Err(_) => self.below(path),
        }
    }

    pub(super) fn shown_name<'t>(&'t self, path: &'t str) -> &'t str {
        self.shown_names.get(path).map_or(path, String::as_str)
    }

    pub(super) fn source(&self, path: &str) -> io::Result<Source> {
        let content = self.content(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(Source::decode(self.shown_name(path), &content.bytes()?))
    }

    /// Empty if it cannot be read.
    pub(super) fn text(&self, path: &str) -> String {
        self.source(path).map(|source| source.text).unwrap_or_default()
    }

    pub(super) fn copy(&self, path: &str, to: &Path) -> io::Result<()> {
        let content = self.content(path).ok_or(io::ErrorKind::NotFound)?;
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        match content {
            Content::OnDisk(file) => fs::copy(file, to).map(drop),
            Content::InMemory { bytes, is_executable: true } => {
                fs::write(to, bytes).and_then(|()| fs::set_permissions(to, Permissions::from_mode(0o755)))
            }
            other => fs::write(to, other.bytes()?),
        }
    }
}
