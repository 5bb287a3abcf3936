//! Which overrides apply to an object, or to one of its pool entries.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::policy::{Policy, Profile};
use crate::objects::identity::Identity;
use crate::rules::{Action, RULE_COUNT};

/// Some overrides, by position, and the settings that they give.
pub(super) struct Layers<'p> {
    pub overrides: Vec<usize>,
    pub profile: Cow<'p, Profile>,
    /// The profile's active action for each rule, worked out once for all the entries that share it.
    pub active_actions: [Option<Action>; RULE_COUNT],
}

#[derive(Clone)]
pub(super) struct Scope<'p> {
    pub for_checks: Rc<Layers<'p>>,
    /// Without the overrides that match on the user, since a fix that varied with the writer would flap.
    pub for_fixes: Rc<Layers<'p>>,
}

impl<'p> Layers<'p> {
    fn new(policy: &'p Policy, overrides: Vec<usize>) -> Self {
        let profile = policy.profile(&overrides);
        Self { active_actions: std::array::from_fn(|at| profile.active_action(at)), profile, overrides }
    }
}

pub(super) struct Scopes<'s> {
    policy: &'s Policy,
    /// The overrides that match if their pools do.
    candidates: Vec<usize>,
    /// Most of a Cluster's entries match the same overrides.
    known: BTreeMap<Vec<usize>, Scope<'s>>,
}

impl<'s> Scopes<'s> {
    pub(super) fn new(policy: &'s Policy, identity: &Identity<'_>, user_groups: &[&str]) -> Self {
        let overrides = &policy.settings().overrides;
        let matches = |at: &usize| overrides[*at].selector.matches_request(identity, user_groups);
        Self { policy, candidates: (0..overrides.len()).filter(matches).collect(), known: BTreeMap::new() }
    }

    pub(super) fn of_pool(&mut self, pool: Option<&str>) -> Scope<'s> {
        let policy = self.policy;
        let selector = |at: &usize| &policy.settings().overrides[*at].selector;
        let layers = |overrides| Rc::new(Layers::new(policy, overrides));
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
