//! Which overrides apply to an object, or to one of its pool entries.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::policy::{Policy, Profile};
use crate::objects::identity::Identity;
use crate::rules::Rule;

/// Some overrides, by position, and the settings that they give.
pub(super) struct Layers {
    pub overrides: Vec<usize>,
    pub profile: Profile,
}

#[derive(Clone)]
pub(super) struct Scope {
    for_checks: Rc<Layers>,
    /// Without the overrides that match on the user, since a fix that varied with the writer would flap.
    pub for_fixes: Rc<Layers>,
}

impl Scope {
    pub(super) fn layers_for(&self, rule: &Rule) -> &Layers {
        if rule.is_fix() { &self.for_fixes } else { &self.for_checks }
    }
}

pub(super) struct Scopes<'s> {
    policy: &'s Policy,
    /// The overrides that match if their pools do.
    candidates: Vec<usize>,
    /// Most of a Cluster's entries match the same overrides.
    known: BTreeMap<Vec<usize>, Scope>,
}

impl<'s> Scopes<'s> {
    pub(super) fn new(policy: &'s Policy, identity: &Identity<'_>, user_groups: &[&str]) -> Self {
        let overrides = &policy.settings().overrides;
        let matches = |at: &usize| overrides[*at].selector.matches_request(identity, user_groups);
        Self { policy, candidates: (0..overrides.len()).filter(matches).collect(), known: BTreeMap::new() }
    }

    pub(super) fn of_pool(&mut self, pool: Option<&str>) -> Scope {
        let policy = self.policy;
        let selector = |at: &usize| &policy.settings().overrides[*at].selector;
        let layers = |overrides: Vec<usize>| Rc::new(Layers { profile: policy.profile(&overrides), overrides });
        let matching = self.candidates.iter().copied().filter(|at| selector(at).matches_pool(pool)).collect();
        let scope = self.known.entry(matching).or_insert_with_key(|matching| {
            let for_checks = layers(matching.clone());
            let for_anyone: Vec<_> = matching.iter().copied().filter(|at| !selector(at).depends_on_user()).collect();
            let for_fixes = if for_anyone == *matching { Rc::clone(&for_checks) } else { layers(for_anyone) };
            Scope { for_checks, for_fixes }
        });
        scope.clone()
    }
}
