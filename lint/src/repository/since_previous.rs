//! `--previous`: the changed files that reading the plain manifests does not account for.

use std::path::{Path, PathBuf};

use fleet::Side;
use model::Change;

use super::comparison::Comparison;
use super::deployers::OwnRepository;
use super::discovery::Discovery;
use super::each::Matches;
use super::evidence::Evidence;
use super::files::Files;
use super::outputs::Outputs;
use super::roots::{Deployed, Roots};
use super::tree::{Sides, Tree};
use super::{path, variables};
use crate::sources::Paths;
use crate::store::{Manifests, Store};

/// `store` has what was made of both sides.
pub fn add_unread(paths: Change<Paths<'_>>, store: &mut Store) {
    let places: Vec<_> = paths.after.paths.iter().map(|it| place_in_repository(it)).collect();
    let sides = Sides::new(Change {
        before: tree(paths.before, &places, &store.base),
        after: tree(paths.after, &places, &store.head),
    });
    let head = Files::new(&sides.trees.after).with_parsed(&store.head);
    let base = Files::beside(&head, &sides.trees.before, &sides.changed).with_parsed(&store.base);
    let files = Change { before: &base, after: &head };
    let own = OwnRepository { urls: &[], trees: sides.trees.as_ref() };
    // The walk has left them out.
    let (matches, is_excluded) = (&Matches::default(), &|_: &str| false);
    let discoveries =
        Side::OF_CHANGE.zip_with(files, |side, files| Discovery::new(side, files, &own, &sides.changed, is_excluded));
    let deployed = Roots { discoveries: discoveries.as_ref(), matches, is_excluded }.deployed(&Outputs::default());
    let pairs = Deployed::pairs(&deployed);

    let filled = Change {
        before: variables::fill_in(&deployed.before.builds, &base, &mut store.base),
        after: variables::fill_in(&deployed.after.builds, &head, &mut store.head),
    };
    let is_filled_in = |file: &str| filled.as_ref().all(|files| files.contains(file));

    let mut evidence = Evidence::new(Comparison { sides: &sides, files, pairs: &pairs }, is_excluded);
    pairs.iter().filter(|pair| pair.differs()).for_each(|pair| evidence.check_unrendered(*pair, &is_filled_in));
    evidence.check_strays(|_| true, matches, "render both sides and plan the output");
    evidence.add_to(store, |_| true);
}

/// A deployer's paths start at the top of its repository. Empty if there is none.
fn place_in_repository(folder: &Path) -> String {
    let real = folder.canonicalize().unwrap_or_default();
    let inside = real.ancestors().find(|it| it.join(".git").exists()).and_then(|top| real.strip_prefix(top).ok());
    inside.map(|it| it.display().to_string()).unwrap_or_default()
}

/// Each of the base's paths takes the place of the head's at the same position.
fn tree(paths: Paths<'_>, places: &[String], read: &Manifests) -> Tree {
    let (mut files, mut texts): (Vec<(String, PathBuf)>, _) = (Vec::new(), Vec::new());
    for (position, given) in paths.paths.iter().enumerate() {
        let place = places.get(position).filter(|it| places.len() == 1 || !it.is_empty()).cloned();
        if given.is_dir() {
            let place = place.filter(|it| !path::is_hidden(it)).unwrap_or_else(|| format!("path-{position}"));
            let in_tree =
                |file: &Path| path::child(&place, &file.strip_prefix(given).unwrap_or(file).to_string_lossy());
            files.extend(paths.all_files_below(given).into_iter().map(|file| (in_tree(&file), file)));
        } else {
            texts.extend(read.source_named(&paths.name_of(given)).map(|it| (format!("path-{position}.yaml"), it)));
        }
    }
    Tree::of_given(files, texts)
}
