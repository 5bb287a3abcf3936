//! `--each GLOB --render COMMAND`: the matches, and the files that the command is taken to read.

use std::collections::{BTreeSet, HashSet};

use fleet::Side;
use globset::GlobMatcher;
use model::Change;

use super::deployers::{Definition, Identity};
use super::files::CHART;
use super::recipe::Recipe;
use super::tree::{Sides, Tree};
use super::{mentions, path};

pub struct Each {
    pub glob: GlobMatcher,
    pub command: String,
}

#[derive(Default)]
pub(super) struct Matches {
    /// Each with its path.
    definitions: Change<Vec<(String, Definition)>>,
    /// The files in a match, and the charts that a match or its command names.
    rendered: HashSet<String>,
    /// Those, and the other files that they name.
    read: HashSet<String>,
}

impl Matches {
    pub(super) fn find(each: &[Each], sides: &Sides, is_excluded: &dyn Fn(&str) -> bool) -> Result<Self, String> {
        let mut matches = Self::default();
        for (position, Each { glob, command }) in each.iter().enumerate() {
            let found = sides.trees.as_ref().map(|tree| matching(glob, tree));
            if found.as_ref().all(BTreeSet::is_empty) {
                let glob = glob.glob().glob();
                return Err(format!(
                    "--each {glob:?} matches nothing on either side. It starts at the repository's top"
                ));
            }
            let mut add = |side: Side| {
                let define = |source: &&str| matches.define(source, command, position, side.of(&sides.trees));
                side.of(&found).iter().map(define).collect::<Vec<_>>()
            };
            let (before, after) = (add(Side::Base), add(Side::Head));
            matches.definitions.before.extend(before);
            matches.definitions.after.extend(after);
        }
        // A command may read anything, so only a file that lies in one match is taken not to reach the others.
        let Change { before, after } = &mut matches.definitions;
        let sources: HashSet<_> = before.iter().chain(&*after).map(|(source, _)| source.as_str()).collect();
        let is_in_match = |file: &str| sources.contains(file) || path::ancestors(file).any(|it| sources.contains(it));
        let shared: Vec<_> = sides
            .changed
            .iter()
            .filter(|it| !path::is_for_people(it) && !it.starts_with(".git") && !is_excluded(it) && !is_in_match(it))
            .collect();
        for (_, definition) in before.iter_mut().chain(after) {
            definition.also_reads.retain(|file| sides.changed.contains(file) && !shared.contains(&file));
            definition.also_reads.extend(shared.iter().copied().cloned());
        }
        Ok(matches)
    }

    fn define(&mut self, source: &str, command: &str, position: usize, tree: &Tree) -> (String, Definition) {
        let filled = command.replace("${SOURCE}", source).replace("$SOURCE", source);
        // In a command, a plain word may be a chart's folder too.
        let charts =
            filled.split_whitespace().filter(|word| tree.has_file(&path::child(word, CHART))).map(str::to_owned);
        let named: Vec<_> = charts.chain(mentions::in_text(&filled, "", tree)).collect();
        let reached = mentions::reached_from(named.into_iter().chain([source.to_owned()]), tree);
        let is_in_chart = |file: &&String| path::ancestors(file).any(|it| reached.contains(&path::child(it, CHART)));
        self.rendered.extend(tree.at_or_below(source).iter().chain(reached.iter().filter(is_in_chart)).cloned());
        self.read.extend(reached.iter().cloned());
        let recipe = Recipe::Command { command: command.to_owned(), source: source.to_owned() };
        let identity = Identity { name: "--each".to_owned(), position, ..Identity::default() };
        let also_reads = reached.into_iter().filter(|file| !path::is_within(source, file)).collect();
        (source.to_owned(), Definition { also_reads, ..Definition::new(identity, recipe) })
    }

    pub(super) fn definitions(&self, side: Side) -> &[(String, Definition)] {
        side.of(&self.definitions).as_slice()
    }

    /// Whether a command stands in for whatever else would render the file.
    pub(super) fn renders(&self, file: &str) -> bool {
        self.rendered.contains(file)
    }

    pub(super) fn may_read(&self, file: &str) -> bool {
        self.read.contains(file)
    }
}

/// Files and folders alike.
fn matching<'t>(glob: &GlobMatcher, tree: &'t Tree) -> BTreeSet<&'t str> {
    let paths = tree.paths().iter().flat_map(|file| path::ancestors(file).chain([file.as_str()]));
    // As in a shell, a wildcard leaves hidden names alone.
    let is_hidden = |path: &str| path.split('/').any(|part| part.starts_with('.'));
    let wants_hidden = is_hidden(glob.glob().glob());
    paths.filter(|it| !it.is_empty() && (wants_hidden || !is_hidden(it)) && glob.is_match(it)).collect()
}
