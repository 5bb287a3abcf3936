//! Replaces each symbolic link by the files that it leads to, without asking the file system.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::{Content, Tree};
use crate::repository::path;

/// How many links may lead through each other.
const MOST_HOPS: usize = 8;
/// Links to folders that hold links multiply.
const MOST_LINKED_FILES: usize = 200_000;

#[derive(Clone, Default)]
pub(super) struct Listing {
    pub files: BTreeMap<String, Content>,
    /// Each with its target as it is written.
    pub links: BTreeMap<String, String>,
}

impl Listing {
    /// Returns whether a file or a link is there.
    pub(super) fn add_from_disk(&mut self, top: &Path, path: &str) -> bool {
        let file = top.join(path);
        match (file.symlink_metadata(), fs::read_link(&file)) {
            (_, Ok(target)) => _ = self.links.insert(path.to_owned(), target.to_string_lossy().into_owned()),
            (Ok(metadata), _) if metadata.is_file() => _ = self.files.insert(path.to_owned(), Content::OnDisk(file)),
            _ => return false,
        }
        true
    }

    pub(super) fn into_tree(self) -> Tree {
        let Self { mut files, links } = self;
        let most = files.len() + MOST_LINKED_FILES;
        let targets =
            links.iter().filter_map(|(link, target)| Some((link, path::join(path::folder_of(link), target)?)));
        // A link to a folder above it would never end.
        let targets: Vec<_> = targets.filter(|(link, target)| !path::is_within(target, link)).collect();
        let mut unfinished = Vec::new();
        for _ in 0..MOST_HOPS {
            let known = files.len();
            for (link, target) in &targets {
                let from_target = files.range(target.clone()..).take_while(|(file, _)| file.starts_with(target));
                let reached = from_target.filter_map(|(file, content)| {
                    Some((path::join(link, path::below(target, file)?)?, content.clone()))
                });
                let reached: Vec<_> = reached.collect();
                if files.len() + reached.len() > most {
                    unfinished.push(*link);
                } else {
                    files.extend(reached);
                }
            }
            if files.len() == known {
                break;
            }
        }
        for link in links.keys() {
            let is_folder = files.range(format!("{link}/")..).next().is_some_and(|it| path::is_within(link, it.0));
            if !is_folder || unfinished.contains(&link) {
                files.entry(link.clone()).or_insert(Content::Unreachable);
            }
        }
        Tree::new(files)
    }
}
