//! The two sides of a change, build by build.

use model::Change;

use super::build::Pair;
use super::facts::values_in;
use super::files::Files;
use super::path;
use super::tree::{Sides, Tree};

#[derive(Clone, Copy)]
pub(super) struct Comparison<'c> {
    pub sides: &'c Sides,
    pub files: Change<&'c Files<'c>>,
    pub pairs: &'c [Pair<'c>],
}

impl<'c> Comparison<'c> {
    /// The head, unless only the base has the file.
    pub(super) fn tree_with(&self, file: &str) -> &'c Tree {
        let Change { before, after } = &self.sides.trees;
        if before.has_file(file) && !after.has_file(file) { before } else { after }
    }

    /// Whether more than its comments and its layout has changed.
    pub(super) fn says_something_new(&self, file: &str) -> bool {
        let parsed = self.files.map(|files| {
            let is_plain = path::is_yaml_or_json(file) && files.tree.has_file(file) && !files.is_chart_template(file);
            is_plain.then(|| values_in(&files.tree.text(file)))?
        });
        parsed.both().is_none_or(|it| it.differs())
    }

    /// The changed files that make a build differ: its own, and those that its deployer comes from. If there are none,
    /// the file that defines it.
    pub(super) fn causes(&self, pair: Pair<'_>) -> Vec<String> {
        let mut found: Vec<_> = pair.builds().flat_map(|build| &build.changed).cloned().collect();
        if pair.0.map_present(|it| &it.definition).differs() {
            found.extend(self.behind_deployer(pair));
        }
        found.sort();
        found.dedup();
        if found.is_empty() { vec![pair.latest().defined_in.clone()] } else { found }
    }

    fn behind_deployer(&self, pair: Pair<'_>) -> Vec<String> {
        let (definition, changed) = (&pair.latest().definition, &self.sides.changed);
        let is_needed = |file: &&String| {
            self.files.any(|files| files.facts(file).declares.iter().any(|it| definition.needs.contains(&it.object)))
        };
        let own = pair.builds().map(|it| &it.defined_in).filter(|file| changed.contains(*file));
        let config_maps = changed.iter().filter(|_| !definition.needs.is_empty()).filter(is_needed);
        let direct: Vec<_> = own.chain(config_maps).cloned().collect();
        if !direct.is_empty() || !definition.has_deployer() {
            return direct;
        }
        // A patch or a generator of its parent's, or else its source.
        let is_parent = |it: &&Pair<'_>| pair.latest().parent.as_ref() == Some(&it.latest().id);
        let depth = |it: Pair<'_>| it.latest().depth;
        match self.pairs.iter().find(is_parent).filter(|parent| parent.differs() && depth(**parent) < depth(pair)) {
            Some(parent) => self.causes(*parent),
            None => {
                let is_for_deployers = |file: &&String| self.files.any(|files| !files.facts(file).gitops.is_empty());
                changed.iter().filter(is_for_deployers).cloned().collect()
            }
        }
    }
}
