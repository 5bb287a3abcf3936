//! The two sides of a change, build by build.

use model::Change;

use super::build::{Build, Pair};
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
            is_plain.then(|| files.facts(file).content)?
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
        let build = pair.latest();
        let named =
            pair.builds().flat_map(|it| it.consulted.iter().chain(&*it.parameter_files).chain([&it.defined_in]));
        let direct: Vec<_> = named.filter(|file| self.sides.changed.contains(*file)).cloned().collect();
        if !direct.is_empty() {
            return direct;
        }
        // A patch or a generator, of a build above it or of one that makes its ConfigMaps.
        let is_parent = |other: &Build| build.parent.as_ref() == Some(&other.id) && other.depth < build.depth;
        let makes_values = |other: &Build| {
            other.id.root == build.id.root && build.definition.needs.iter().any(|it| other.survey.declares.contains(it))
        };
        let behind = |other: &Pair<'_>| match other.latest() {
            parent if is_parent(parent) && other.differs() => self.causes(*other),
            maker if makes_values(maker) => maker.changed.clone(),
            _ => Vec::new(),
        };
        self.pairs.iter().flat_map(behind).collect()
    }
}
