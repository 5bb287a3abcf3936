//! Trees of folders on the disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::links::Listing;
use super::{Content, Tree};
use crate::read::Source;

impl Tree {
    /// A repository that was fetched. Its links are trusted no more than a pull request's.
    pub(in crate::repository) fn of_fetched(top: &Path) -> Self {
        let mut listing = Listing::default();
        for entry in WalkDir::new(top).into_iter().filter_entry(|entry| entry.file_name() != ".git").flatten() {
            listing.add_from_disk(top, &entry.path().strip_prefix(top).unwrap_or(top).to_string_lossy());
        }
        listing.into_tree()
    }

    /// Files that the user gave, and text that was read already. Each comes with its path in the tree.
    pub(in crate::repository) fn of_given(files: Vec<(String, PathBuf)>, texts: Vec<(String, &Source)>) -> Self {
        let (mut contents, mut shown_names) = (BTreeMap::new(), BTreeMap::new());
        for (path, file) in files {
            shown_names.insert(path.clone(), file.display().to_string());
            contents.insert(path, Content::OnDisk(file));
        }
        for (path, source) in texts {
            shown_names.insert(path.clone(), source.name().to_owned());
            contents.insert(path, Content::InMemory { bytes: source.text().as_bytes().into(), is_executable: false });
        }
        Self { shown_names, ..Self::new(contents) }
    }
}
