//! The starting points: whatever could be rendered by itself, less what something else includes.

use std::collections::{BTreeSet, HashMap, HashSet};

use fleet::Environment;
use model::Change;

use super::build::{Build, Pair};
use super::deployers::{Definition, Identity};
use super::discovery::Discovery;
use super::each::Matches;
use super::files::CHART;
use super::kinds::Deployer;
use super::outputs::Outputs;
use super::path;
use super::recipe::{Kustomize, Overlay, Recipe};

/// What one side deploys.
pub(super) struct Deployed {
    pub builds: Vec<Build>,
    /// The files that are not plain manifests: each is a part of a build, or has been taken out of one.
    pub claimed: HashSet<String>,
}

/// Of two that include each other, the earlier kind is the starting point.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Match,
    /// A file with deployers.
    GitOps,
    Kustomization,
    Chart,
}

struct Candidate {
    kind: Kind,
    /// The file or the match by which another would include it.
    key: String,
    builds: Vec<Build>,
    claims: HashSet<String>,
}

struct Candidates {
    all: Vec<Candidate>,
    keys: HashSet<String>,
    /// The keys of those that nothing includes.
    free: BTreeSet<String>,
    /// For each file, the first free candidate that includes it.
    claimers: HashMap<String, (Kind, String)>,
}

pub(super) struct Roots<'r> {
    pub discoveries: Change<&'r Discovery<'r>>,
    pub matches: &'r Matches,
    pub is_excluded: &'r dyn Fn(&str) -> bool,
}

impl Roots<'_> {
    pub(super) fn deployed(&self, outputs: &Outputs) -> Change<Deployed> {
        let mut sides = self.discoveries.map(|discovery| Candidates::new(self.candidates(discovery, outputs)));
        let Change { before: old, after: new } = sides.as_ref();

        // A file that was taken out of a build is no longer applied, though it is still there. One that an old build
        // now takes in was not applied before. But a kustomization may go, and leave its plain files to another tool.
        let stays_plain = |(kind, root): &(Kind, String)| *kind == Kind::Kustomization && !new.has(root);
        let taken_out = old.claimers.iter().filter(|(file, claimer)| !stays_plain(claimer) || new.free.contains(*file));
        let taken_in = new.claimers.iter().filter(|(_, (_, root))| old.free.contains(root));
        let not_applied = Change {
            before: taken_in.map(|it| it.0.clone()).collect::<HashSet<_>>(),
            after: taken_out.map(|it| it.0.clone()).collect(),
        };
        // Neither says that a starting point which a new one builds on is no longer deployed itself.
        let is_built_on = |key: &&String| {
            new.claimers.get(*key).is_some_and(|(kind, root)| *kind == Kind::Kustomization && !old.has(root))
        };
        let still_free: Vec<_> = old.free.iter().filter(is_built_on).cloned().collect();
        // A new deployer may take over what was applied in some other way.
        let is_adopted = |key: &&String| new.claimers.get(*key).is_some_and(|(kind, _)| *kind <= Kind::GitOps);
        let adopted: HashSet<_> = old.free.iter().filter(is_adopted).cloned().collect();

        sides.after.free.extend(still_free);
        for candidate in sides.before.all.iter_mut().filter(|it| adopted.contains(&it.key) && !it.applies_itself()) {
            candidate.builds.iter_mut().for_each(|build| build.environment = None);
        }
        // Each starting point is a part of itself, so that says nothing of one that both sides have.
        let on_both_sides = &sides.before.free & &sides.after.free;
        let mut deployed =
            sides.zip_with(not_applied, |side, not_applied| side.into_deployed(not_applied, &on_both_sides));
        describe_environments(&mut deployed);
        deployed
    }

    fn candidates(&self, discovery: &Discovery<'_>, outputs: &Outputs) -> Vec<Candidate> {
        let (files, mut candidates) = (discovery.files, Vec::new());
        let mut add = |kind, key: &str, root: &str, definition: Definition| {
            let environment = Some(Environment { name: path::shown(root).to_owned(), ..Environment::default() });
            let start =
                || Build { environment: environment.clone(), ..discovery.build(key, root, key, definition.clone()) };
            let mut candidate = Candidate::new(kind, key, discovery.follow(start, outputs));
            // Only a deployer that applies itself marks off a cluster. Others may lie anywhere, and move.
            if kind == Kind::GitOps && !candidate.applies_itself() {
                let in_own_cluster = candidate.builds.iter_mut().filter(|it| it.environment == environment);
                in_own_cluster.for_each(|build| build.environment = Some(Environment::default()));
            }
            candidates.push(candidate);
        };
        let mut commands_so_far: HashMap<&String, usize> = HashMap::new();
        for (source, definition) in self.matches.definitions(discovery.side) {
            // Each command makes an environment of its own, even of the same match.
            let count = *commands_so_far.entry(source).and_modify(|count| *count += 1).or_insert(1);
            let name = if count == 1 { source.clone() } else { format!("{source} ({count})") };
            add(Kind::Match, source, &name, definition.clone());
        }
        let is_left_out = |file: &str| path::is_hidden(file) || (self.is_excluded)(file) || self.matches.renders(file);
        for file in files.tree.paths().iter().filter(|file| !is_left_out(file)) {
            let folder = path::folder_of(file);
            let own =
                |name: &str, recipe| Definition::new(Identity { name: name.to_owned(), ..Identity::default() }, recipe);
            if files.kustomization_in(folder).as_ref() == Some(file) {
                let kustomize = Kustomize { repository: None, folder: folder.to_owned(), overlay: Overlay::None };
                add(Kind::Kustomization, file, folder, own("", Recipe::Kustomize(kustomize)));
            } else if path::name_of(file) == CHART && files.value(file).is_none_or(|it| it["type"] != "library") {
                add(Kind::Chart, file, folder, own(CHART, Recipe::of_chart(folder)));
            }
            // Flux's Kustomization is often in a file of kustomize's name.
            if path::is_yaml_or_json(file)
                && files.facts(file).gitops.iter().any(|it| Deployer::of(&it.value).is_some())
            {
                let recipe = Recipe::Directory { folder: folder.to_owned(), files: vec![file.clone()] };
                // `flux bootstrap` writes into a folder below the cluster's.
                let stem = file.rsplit_once('.').map_or(&**file, |(stem, _)| stem);
                let root = if path::name_of(folder) == "flux-system" { path::folder_of(folder) } else { stem };
                add(Kind::GitOps, file, root, own(file, recipe));
            }
        }
        candidates.sort_by_key(|it| it.kind);
        candidates
    }
}

/// Sets what only both sides together can tell.
fn describe_environments(sides: &mut Change<Deployed>) {
    let name = |build: &Build| build.environment.as_ref().map(|it| it.name.clone());
    let names = sides.as_ref().map(|side| side.builds.iter().filter_map(name).collect::<HashSet<_>>());
    for builds in [&mut sides.before.builds, &mut sides.after.builds] {
        let is_match = |build: &&Build| matches!(build.definition.recipe, Recipe::Command { .. });
        let matches: HashSet<_> = builds.iter().filter(is_match).filter_map(name).collect();
        for build in builds {
            if let Some(environment) = &mut build.environment {
                let is_lasting = names.as_ref().all(|side| side.contains(&environment.name));
                environment.may_be_renamed = !is_lasting && !matches.contains(&environment.name);
                environment.has_deployer = build.definition.has_deployer();
            }
        }
    }
}

impl Candidate {
    fn new(kind: Kind, key: &str, mut builds: Vec<Build>) -> Self {
        if kind == Kind::GitOps {
            // The file itself is a plain manifest.
            let file = builds.remove(0).id;
            builds.iter_mut().filter(|it| it.parent.as_ref() == Some(&file)).for_each(|it| it.parent = None);
        }
        let claims = builds.iter().flat_map(Build::claims).cloned().collect();
        Self { kind, key: key.to_owned(), builds, claims }
    }

    fn applies_itself(&self) -> bool {
        self.kind == Kind::GitOps && self.claims.contains(&self.key)
    }
}

impl Candidates {
    fn new(all: Vec<Candidate>) -> Self {
        let mut includers: HashMap<&String, Vec<usize>> = HashMap::new();
        for (position, candidate) in all.iter().enumerate() {
            candidate.claims.iter().for_each(|file| includers.entry(file).or_default().push(position));
        }
        let is_free = |(position, candidate): &(usize, &Candidate)| {
            let gives_way_to = |other: &usize| match candidate.claims.contains(&all[*other].key) {
                true => other < position,
                false => !candidate.applies_itself(),
            };
            let mut others = includers.get(&candidate.key).into_iter().flatten().filter(|it| *it != position);
            candidate.kind == Kind::Match || !others.any(gives_way_to)
        };
        let free: Vec<_> = all.iter().enumerate().filter(is_free).map(|(_, it)| it).collect();
        let mut claimers = HashMap::new();
        for candidate in free.iter().rev() {
            claimers
                .extend(candidate.claims.iter().map(|file| (file.clone(), (candidate.kind, candidate.key.clone()))));
        }
        Self {
            free: free.iter().map(|it| it.key.clone()).collect(),
            keys: all.iter().map(|it| it.key.clone()).collect(),
            claimers,
            all,
        }
    }

    fn has(&self, key: &str) -> bool {
        self.keys.contains(key)
    }

    fn into_deployed(self, not_applied: HashSet<String>, on_both_sides: &BTreeSet<String>) -> Deployed {
        let is_applied = |key: &String| on_both_sides.contains(key) || !not_applied.contains(key);
        let is_kept = |it: &Candidate| it.kind == Kind::Match || (self.free.contains(&it.key) && is_applied(&it.key));
        let builds: Vec<_> = self.all.into_iter().filter(is_kept).flat_map(|it| it.builds).collect();
        let mut claimed = not_applied;
        claimed.extend(builds.iter().flat_map(Build::claims).cloned());
        Deployed { builds, claimed }
    }
}

impl Deployed {
    /// Each build that either side has, the head's first.
    pub(super) fn pairs(sides: &Change<Self>) -> Vec<Pair<'_>> {
        let mut old: HashMap<_, _> = sides.before.builds.iter().map(|build| (&build.id, build)).collect();
        let new = sides.after.builds.iter();
        let mut pairs: Vec<_> = new.map(|it| Pair(Change { before: old.remove(&it.id), after: Some(it) })).collect();
        // A deployer that has only moved to another file.
        let unpaired = sides.before.builds.iter().filter(|build| old.contains_key(&build.id));
        let mut moved: HashMap<_, _> = unpaired.map(|it| ((&it.environment, &it.id.identity), it)).collect();
        for Pair(Change { before, after }) in pairs.iter_mut().filter(|pair| pair.0.before.is_none()) {
            let Some(new) = after.filter(|it| it.definition.has_deployer()) else { continue };
            let found = moved.remove(&(&new.environment, &new.id.identity));
            *before = found
                .filter(|it| it.job == new.job && it.definition == new.definition)
                .and_then(|it| old.remove(&it.id));
        }
        let removed = sides.before.builds.iter().filter(|build| old.contains_key(&build.id));
        pairs.extend(removed.map(|build| Pair(Change { before: Some(build), after: None })));
        pairs
    }
}
