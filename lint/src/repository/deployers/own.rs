//! Tells this repository from others. A deployer names both by an address.

use model::Change;

use crate::repository::path;
use crate::repository::tree::Tree;

pub(in crate::repository) struct OwnRepository<'o> {
    /// The addresses of its remotes. There may be none.
    pub urls: &'o [String],
    pub trees: Change<&'o Tree>,
}

/// The owner and the name in an address, which stay the same between https and ssh.
pub(super) fn short_name(url: &str) -> String {
    let parts: Vec<_> = url.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']).take(2).collect();
    parts.join(" of ").to_lowercase()
}

impl OwnRepository<'_> {
    /// By the last part of the address, so that a fork and a mirror count.
    pub(super) fn may_be(&self, url: &str) -> bool {
        let name = |url: &str| path::name_of(url.trim_end_matches('/').trim_end_matches(".git")).to_lowercase();
        self.urls.is_empty()
            || url.is_empty()
            || url.contains("${")
            || self.urls.iter().any(|own| name(own) == name(url))
    }

    /// Where a source's path lies here, if it does. `url` is empty if it is not known, or is known to be this one.
    pub(super) fn locate(&self, url: &str, written: &str, defined_in: &str) -> Option<String> {
        let from_top = path::from_top(written).filter(|_| self.may_be(url))?;
        let is_named = !url.is_empty() && !self.urls.is_empty();
        // Every repository has a top, so that path says nothing of which one is meant.
        if from_top.is_empty() {
            return (is_named || url.is_empty()).then_some(from_top);
        }
        // A source may be a part of the repository, as an OCI artifact often is.
        let tops = std::iter::once("").chain(path::ancestors(defined_in));
        let exists = |path: &String| self.trees.any(|tree| !tree.at_or_below(path).is_empty());
        let found = tops.map(|top| path::child(top, &from_top)).find(exists);
        found.or(is_named.then_some(from_top))
    }
}
