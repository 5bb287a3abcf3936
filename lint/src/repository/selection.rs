//! Which builds a change reaches. The others are the same on both sides, and are not rendered.

use std::collections::{BTreeSet, HashMap};

use model::Change;

use super::build::{BuildId, Pair};
use super::facts::{Declared, Named};
use super::kinds;
use super::outputs::Outputs;

/// Why a build is rendered.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// Only to see what it holds.
    Context,
    /// It may use something that has changed.
    Reached,
    Changed,
}

/// What the plain manifests have to do with the builds.
#[derive(Default)]
pub(super) struct Plain {
    pub changed: BTreeSet<Named>,
    /// What they refer to, and do not hold themselves.
    pub refers: BTreeSet<Named>,
}

pub(super) struct Selection<'s> {
    pub pairs: &'s [Pair<'s>],
    /// One for each pair.
    pub needs: Vec<Option<Need>>,
}

/// The objects that come, go or differ. A Namespace matters only if it goes.
pub(super) fn differences(declared: Change<&[Declared]>) -> BTreeSet<Named> {
    let digests = declared.map(|side| side.iter().map(|it| it.digest).collect::<BTreeSet<_>>());
    let is_gone = |old: &Declared| !declared.after.iter().any(|new| new.object == old.object);
    let matters = |it: &&Declared| it.object.is_of_machines() || (it.object.kind == "Namespace" && is_gone(it));
    let old = declared.before.iter().filter(|it| !digests.after.contains(&it.digest));
    let new = declared.after.iter().filter(|it| !digests.before.contains(&it.digest));
    old.chain(new).filter(matters).map(|it| it.object.clone()).collect()
}

fn overlap<'n>(some: impl IntoIterator<Item = &'n Named>, others: &BTreeSet<Named>) -> bool {
    some.into_iter().any(|one| others.iter().any(|other| one.may_be(other)))
}

impl<'s> Selection<'s> {
    /// `is_in_scope` says which pairs the user has asked about.
    pub(super) fn new(pairs: &'s [Pair<'s>], is_in_scope: &[bool], plain: &Plain, outputs: &Outputs) -> Self {
        let need = |(pair, is_in_scope): (&Pair<'_>, &bool)| (*is_in_scope && pair.differs()).then_some(Need::Changed);
        let mut selection = Self { pairs, needs: pairs.iter().zip(is_in_scope).map(need).collect() };
        selection.add_users(plain, is_in_scope, outputs);
        selection.add_providers(plain);
        selection.add_parents();
        selection
    }

    pub(super) fn selected(&self) -> impl Iterator<Item = (Pair<'s>, Need)> {
        self.pairs.iter().zip(&self.needs).filter_map(|(pair, need)| Some((*pair, (*need)?)))
    }

    pub(super) fn add_for_context(&mut self, is_wanted: impl Fn(usize) -> bool) {
        for (position, need) in self.needs.iter_mut().enumerate() {
            *need = need.or(is_wanted(position).then_some(Need::Context));
        }
        self.add_parents();
    }

    /// A class reaches its users in other builds, and a template those of its class.
    fn add_users(&mut self, plain: &Plain, is_in_scope: &[bool], outputs: &Outputs) {
        let mut changed = plain.changed.clone();
        for (pair, _) in self.selected() {
            let declared =
                pair.0.map(|build| build.and_then(|it| outputs.usable(it)).map_or(&[][..], |it| &it.facts.declares));
            changed.extend(differences(declared));
            if pair.0.map_present(|it| &it.definition.variables).differs() {
                changed.extend(declared.after.iter().map(|it| it.object.clone()).filter(Named::is_of_machines));
            }
        }
        let loses_namespace = changed.iter().any(|it| it.kind == "Namespace");
        while !changed.is_empty() {
            let mut passed_on = BTreeSet::new();
            for (position, pair) in self.pairs.iter().enumerate().filter(|(position, _)| is_in_scope[*position]) {
                let survey = &pair.latest().survey;
                let is_user = overlap(&survey.refers, &changed) || (loses_namespace && survey.has_groups());
                if is_user && self.needs[position].is_none() {
                    self.needs[position] = Some(Need::Reached);
                    let shared = survey.declares.iter().filter(|it| it.is_of_machines() && !kinds::is_group(&it.kind));
                    passed_on.extend(shared.cloned());
                }
            }
            changed = passed_on;
        }
    }

    /// The builds that may hold what the selected ones refer to.
    fn add_providers(&mut self, plain: &Plain) {
        loop {
            // What each environment's builds ask for. The plain manifests may ask any.
            let (mut by_root, mut by_any) = (HashMap::<&str, BTreeSet<Named>>::new(), plain.refers.clone());
            let mut by_loose = plain.refers.clone();
            for build in self.selected().flat_map(|(pair, _)| pair.builds()) {
                let refers = &build.survey.refers;
                by_root
                    .entry(&build.id.root)
                    .or_default()
                    .extend(refers.iter().chain(&build.definition.needs).cloned());
                by_any.extend(refers.iter().cloned());
                by_loose.extend(refers.iter().filter(|_| build.is_loose()).cloned());
            }
            let is_provider = |pair: Pair<'_>| {
                let (build, declares) = (pair.latest(), &pair.latest().survey.declares);
                let is_shared = !build.survey.has_groups() || build.is_loose();
                overlap(declares, if is_shared { &by_any } else { &by_loose })
                    || by_root.get(&*build.id.root).is_some_and(|asked| overlap(declares, asked))
            };
            let new: Vec<_> =
                (0..self.pairs.len()).filter(|at| self.needs[*at].is_none() && is_provider(self.pairs[*at])).collect();
            if new.is_empty() {
                return;
            }
            new.into_iter().for_each(|position| self.needs[position] = Some(Need::Context));
        }
    }

    /// A build's deployer is known for sure only once its parent is rendered.
    fn add_parents(&mut self) {
        let positions: HashMap<&BuildId, usize> =
            self.pairs.iter().enumerate().map(|(at, it)| (&it.latest().id, at)).collect();
        let mut waiting: Vec<_> = (0..self.pairs.len()).filter(|position| self.needs[*position].is_some()).collect();
        while let Some(child) = waiting.pop() {
            for parent in self.pairs[child].builds().filter_map(|it| positions.get(it.parent.as_ref()?).copied()) {
                let is_decisive =
                    self.needs[child] > Some(Need::Context) && self.pairs[parent].latest().survey.hides_deployers;
                let need = Some(if is_decisive { Need::Reached } else { Need::Context });
                if need > self.needs[parent] {
                    self.needs[parent] = need;
                    waiting.push(parent);
                }
            }
        }
    }
}
