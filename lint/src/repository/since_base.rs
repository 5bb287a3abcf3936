//! `--base`: both sides from git, rendered as far as the change reaches.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use fleet::Side;
use globset::{Glob, GlobSet};
use model::Change;

use super::build::{BuildId, Pair};
use super::comparison::Comparison;
use super::deployers::OwnRepository;
use super::discovery::Discovery;
use super::each::{Each, Matches};
use super::evidence::Evidence;
use super::facts::Named;
use super::files::Files;
use super::filling::{Filler, add_plain};
use super::outputs::Outputs;
use super::render::{Limits, Renderer};
use super::roots::{Deployed, Roots};
use super::selection::{self, Plain, Selection};
use super::tree::{Checkout, Sides};
use super::{kinds, path};
use crate::read::InputError;
use crate::report::PassedOver;
use crate::store::{Kinds, Store};

/// Each round renders one more level of deployers, so this is far above real use.
const MOST_ROUNDS: usize = 50;

pub struct SinceBase<'s> {
    pub revision: &'s str,
    /// The parts of the repository that are asked about.
    pub paths: &'s [PathBuf],
    pub exclude: &'s [Glob],
    pub each: &'s [Each],
    pub limits: Limits,
    pub kinds: &'s Kinds,
    /// Dumps of the cluster, which may lie in the checkout. One can be matched only to a name that is unique, so beside
    /// them every build with machines is rendered.
    pub dumps: &'s [PathBuf],
    /// Whether a total is set. It counts the groups that have not changed too, so again every build is rendered.
    pub has_totals: bool,
}

/// What is known of the change, while it is rendered.
struct Run<'r> {
    sides: &'r Sides,
    files: Change<&'r Files<'r>>,
    matches: &'r Matches,
    is_excluded: &'r dyn Fn(&str) -> bool,
    /// The folders and the files that are asked about.
    scope: Vec<String>,
    /// What their objects refer to. It is read wherever it lies.
    referred: BTreeSet<Named>,
    wants_whole_fleet: bool,
}

/// Whether `--exclude` takes a file, or a folder above it. A dump is left out too.
fn exclusions(globs: &[Glob], dumps: Vec<String>) -> impl Fn(&str) -> bool {
    let globs = GlobSet::new(globs).expect("each glob was checked");
    move |file| {
        dumps.iter().any(|it| it == file)
            || (!globs.is_empty() && path::ancestors(file).chain([file]).any(|it| globs.is_match(it)))
    }
}

impl SinceBase<'_> {
    pub fn add_to(&self, store: &mut Store) -> Result<(), InputError> {
        let refuse = |message| InputError::in_file(self.revision, message);
        let first = self.paths.first().map_or(Path::new("."), PathBuf::as_path);
        let around = first.ancestors().find(|it| it.is_dir()).unwrap_or(".".as_ref());
        let checkout = Checkout::around(around, self.limits.may_fetch).map_err(refuse)?;
        let (sides, submodules) = checkout.sides(self.revision).map_err(refuse)?;
        let scope: Vec<_> =
            self.paths.iter().map(|it| in_repository(it, &checkout.top, &sides)).collect::<Result<_, _>>()?;

        let dumps = self.dumps.iter().filter_map(|it| in_repository(it, &checkout.top, &sides).ok());

        let head = Files::new(&sides.trees.after);
        let base = Files::beside(&head, &sides.trees.before, &sides.changed);
        let files = Change { before: &base, after: &head };
        let own = OwnRepository { urls: &checkout.remote_urls(), trees: sides.trees.as_ref() };
        let is_excluded = &exclusions(self.exclude, dumps.collect());
        let matches = &Matches::find(self.each, &sides, is_excluded).map_err(refuse)?;
        let discoveries = Side::OF_CHANGE
            .zip_with(files, |side, files| Discovery::new(side, files, &own, &sides.changed, is_excluded));
        let roots = Roots { discoveries: discoveries.as_ref(), matches, is_excluded };
        let asked = scope.iter().filter(|it| !it.is_empty()).flat_map(|it| sides.trees.after.at_or_below(it));
        let referred =
            asked.filter(|file| path::is_yaml_or_json(file)).flat_map(|file| head.facts(file).refers.clone()).collect();
        let run = Run {
            sides: &sides,
            files,
            matches,
            is_excluded,
            scope,
            referred,
            wants_whole_fleet: !self.dumps.is_empty() || self.has_totals,
        };

        let (renderer, mut outputs) = (Renderer::new(sides.trees.as_ref(), self.limits), Outputs::default());
        for _ in 0..MOST_ROUNDS {
            let deployed = roots.deployed(&outputs);
            let pairs = Deployed::pairs(&deployed);
            let is_in_scope = run.pairs_in_scope(&pairs);
            let selection = run.select(&deployed, &pairs, &is_in_scope, &outputs);
            if !render_next(&selection, &renderer, &mut outputs) {
                run.fill(store, &deployed, &selection, &outputs, self.kinds);
                run.weigh(store, &selection, &outputs, &submodules);
                store.has_unrendered_groups = run.sees_groups(&deployed, &pairs, &is_in_scope, &outputs);
                return Ok(());
            }
        }
        Err(refuse(format!("deployers are nested more than {MOST_ROUNDS} deep")))
    }
}

fn in_repository(given: &Path, top: &Path, sides: &Sides) -> Result<String, InputError> {
    let refuse = |message| InputError::in_file(&given.display().to_string(), message);
    // The change may have removed it.
    let absolute = std::path::absolute(given).map_err(|_| refuse("this is no path"))?;
    let real = absolute.ancestors().find_map(|it| Some(it.canonicalize().ok()?.join(absolute.strip_prefix(it).ok()?)));
    let inside = real.and_then(|it| path::join("", it.strip_prefix(top).ok()?.to_str()?));
    let inside = inside.ok_or_else(|| refuse("with --base, each path must lie in the same repository"))?;
    let exists = inside.is_empty() || sides.trees.as_ref().any(|tree| !tree.at_or_below(&inside).is_empty());
    if exists { Ok(inside) } else { Err(refuse("neither side has this path")) }
}

/// Returns whether anything is new. What a build holds may change which others there are, so parents go first.
fn render_next(selection: &Selection<'_>, renderer: &Renderer<'_>, outputs: &mut Outputs) -> bool {
    let with_sides = |is_wanted: &dyn Fn(Pair<'_>) -> bool| -> Vec<_> {
        selection.selected().filter(|(pair, _)| is_wanted(*pair)).flat_map(|(pair, _)| pair.with_sides()).collect()
    };
    let has_deployers = |pair: Pair<'_>| pair.builds().any(|it| it.survey.has_deployers);
    outputs.add(&with_sides(&has_deployers), renderer) || outputs.add(&with_sides(&|_| true), renderer)
}

/// The positions of the builds to render while no group has been seen. The first few mostly show one, so each round
/// takes some times as many as were tried before.
fn next_to_search(pairs: &[Pair<'_>], is_in_scope: &[bool], outputs: &Outputs) -> Vec<usize> {
    let open_ended = (0..pairs.len()).filter(|at| is_in_scope[*at] && pairs[*at].latest().survey.inputs.is_open_ended);
    let tried = open_ended.clone().filter(|at| outputs.get(pairs[*at].latest()).is_some()).count();
    open_ended.take(4 * tried + 1).collect()
}

impl Run<'_> {
    fn is_in_scope(&self, path: &str) -> bool {
        self.scope.iter().any(|it| path::is_within(it, path))
    }

    fn is_referred(&self, object: &Named) -> bool {
        !kinds::is_group(&object.kind) && self.referred.iter().any(|it| it.may_be(object))
    }

    /// A build is asked about if its deployer or one of its files lies in a path that was given, or if it holds only
    /// classes for those that do.
    fn pairs_in_scope(&self, pairs: &[Pair<'_>]) -> Vec<bool> {
        let mut known: HashMap<&BuildId, bool> = HashMap::new();
        for build in pairs.iter().flat_map(|pair| pair.builds()) {
            let mut paths = build.definition.recipe.folder().into_iter().chain(build.claims().map(String::as_str));
            let is_inherited = build.parent.as_ref().is_some_and(|parent| known.get(parent) == Some(&true));
            let is_for_others =
                !build.survey.has_groups() && build.survey.declares.iter().any(|it| self.is_referred(it));
            let is_in_scope = is_inherited
                || is_for_others
                || self.is_in_scope(&build.defined_in)
                || paths.any(|it| self.is_in_scope(it));
            *known.entry(&build.id).or_default() |= is_in_scope;
        }
        pairs.iter().map(|pair| known[&pair.latest().id]).collect()
    }

    fn plain_files<'d>(&'d self, deployed: &'d Change<Deployed>, side: Side) -> impl Iterator<Item = &'d String> {
        let (tree, claimed) = (side.of(&self.sides.trees), &side.of(deployed).claimed);
        tree.paths().iter().filter(move |file| {
            let is_left_out = path::is_hidden(file) || (self.is_excluded)(file) || self.matches.renders(file);
            let is_for_others = || {
                let facts = side.of(&self.files).facts(file);
                !facts.has_groups() && facts.declares.iter().any(|it| self.is_referred(&it.object))
            };
            path::is_yaml_or_json(file)
                && !is_left_out
                && !claimed.contains(*file)
                && (self.is_in_scope(file) || is_for_others())
        })
    }

    fn select<'s>(
        &self,
        deployed: &Change<Deployed>,
        pairs: &'s [Pair<'s>],
        is_in_scope: &[bool],
        outputs: &Outputs,
    ) -> Selection<'s> {
        let (mut plain, mut declared) = (Plain::default(), BTreeSet::new());
        for file in [Side::Base, Side::Head].into_iter().flat_map(|side| self.plain_files(deployed, side)) {
            let facts = self.files.map(|files| files.facts(file));
            plain.refers.extend(facts.after.refers.iter().cloned());
            declared.extend(facts.after.declares.iter().map(|it| it.object.clone()));
            if self.sides.changed.contains(file) {
                plain.changed.extend(selection::differences(facts.as_ref().map(|it| &*it.declares)));
            }
        }
        plain.refers.retain(|it| !declared.contains(it));

        let mut selection = Selection::new(pairs, is_in_scope, &plain, outputs);
        let is_blind = !self.sides.changed.is_empty() && !self.sees_groups(deployed, pairs, is_in_scope, outputs);
        let searched = if is_blind { next_to_search(pairs, is_in_scope, outputs) } else { Vec::new() };
        selection.add_for_context(|position| {
            let survey = &pairs[position].latest().survey;
            let may_have_groups = survey.names_machines || survey.inputs.is_open_ended;
            let is_of_fleet = self.wants_whole_fleet && is_in_scope[position] && may_have_groups;
            survey.hides_deployers || is_of_fleet || searched.binary_search(&position).is_ok()
        });
        selection
    }

    /// Whether there is a group anywhere, rendered or not.
    fn sees_groups(
        &self,
        deployed: &Change<Deployed>,
        pairs: &[Pair<'_>],
        is_in_scope: &[bool],
        outputs: &Outputs,
    ) -> bool {
        let in_plain =
            |side| self.plain_files(deployed, side).any(|file| side.of(&self.files).facts(file).has_groups());
        let in_scope = pairs.iter().zip(is_in_scope).filter(|it| *it.1).flat_map(|it| it.0.builds());
        let mut builds = in_scope.map(|build| (build, outputs.usable(build)));
        builds.any(|(build, output)| build.survey.has_groups() || output.is_some_and(|it| it.facts.has_groups()))
            || Side::OF_CHANGE.any(in_plain)
    }

    fn comparison<'c>(&'c self, selection: &Selection<'c>) -> Comparison<'c> {
        Comparison { sides: self.sides, files: self.files, pairs: selection.pairs }
    }

    fn fill(
        &self,
        store: &mut Store,
        deployed: &Change<Deployed>,
        selection: &Selection<'_>,
        outputs: &Outputs,
        kinds: &Kinds,
    ) {
        for (side, manifests) in [(Side::Base, &mut store.base), (Side::Head, &mut store.head)] {
            manifests.keeps_templates = true;
            self.plain_files(deployed, side)
                .for_each(|file| add_plain(file, side.of(&self.sides.trees), kinds, manifests));
        }
        let mut filler = Filler { change: self.comparison(selection), outputs, kinds, edits: HashMap::new() };
        selection.selected().for_each(|(pair, _)| filler.add(pair, store));
        selection.needs.iter().filter(|need| need.is_none()).for_each(|_| store.head.pass_over(PassedOver::NotReached));
        // Each was followed, so there is nothing to note of its targetNamespace.
        store.head.flux_kustomizations.clear();
    }

    fn weigh(&self, store: &mut Store, selection: &Selection<'_>, outputs: &Outputs, submodules: &[String]) {
        let mut evidence = Evidence::new(self.comparison(selection), self.is_excluded);
        selection.selected().for_each(|(pair, need)| evidence.check_rendered(pair, need, outputs));
        evidence.check_strays(|file| self.is_in_scope(file), self.matches, "render it with --each and --render");
        submodules.iter().filter(|it| self.is_in_scope(it)).for_each(|path| evidence.add_submodule(path));
        evidence.add_to(store, |file| self.is_in_scope(file));
    }
}
