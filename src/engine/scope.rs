//! Which overrides apply to an object, or to one of its pool entries.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use model::objects::identity::Identity;
use model::sort::sorted;
use model::syntax::template;

use super::policy::{Policy, Profile};
use crate::rules::{Action, RULE_COUNT, RULES};
use crate::settings::PoolIndex;

/// Some overrides, by position, and the settings that they give.
pub(super) struct Layers<'p> {
    pub overrides: Vec<usize>,
    /// Those that match for some value of a placeholder in the object's names. They are not applied.
    pub undetermined: Vec<usize>,
    pub profile: Cow<'p, Profile>,
    /// The profile's active action for each rule, worked out once for all the entries that share it.
    pub active_actions: [Option<Action>; RULE_COUNT],
    pub applied_fixes: Vec<&'static str>,
}

#[derive(Clone)]
pub(super) struct Scope<'p> {
    pub for_checks: Rc<Layers<'p>>,
    /// Without the overrides that match on the user, since a fix that varied with the writer would flap.
    pub for_fixes: Rc<Layers<'p>>,
}

impl Scope<'_> {
    pub(super) fn is_frozen(&self) -> bool {
        self.for_checks.profile.settings.is_frozen
    }
}

impl<'p> Layers<'p> {
    /// Whether the rule at this position runs.
    pub(super) fn is_active(&self, rule: usize) -> bool {
        self.active_actions[rule].is_some()
    }

    fn new(policy: &'p Policy, overrides: Vec<usize>, undetermined: Vec<usize>) -> Self {
        let profile = policy.profile(&overrides);
        let applied = RULES.iter().zip(profile.actions).filter(|(_, action)| *action == Action::Fix);
        let applied_fixes = applied.map(|(rule, _)| rule.id).collect();
        Self {
            active_actions: std::array::from_fn(|at| profile.active_action(at)),
            applied_fixes,
            profile,
            overrides,
            undetermined,
        }
    }
}

pub(super) struct Scopes<'s> {
    policy: &'s Policy,
    identity: Identity<'s>,
    user_groups: &'s [&'s str],
    /// Whether a name may hold a `${VAR}`.
    is_manifest: bool,
    /// The overrides that match whatever the pool.
    for_every_pool: Vec<usize>,
    /// Those that match if their pools do.
    by_pool: PoolIndex<'s>,
    /// Most of a Cluster's entries have the same.
    known: BTreeMap<PoolOverrides, Scope<'s>>,
}

/// The positions of the overrides that name a pool.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PoolOverrides {
    matching: Vec<usize>,
    undetermined: Vec<usize>,
}

impl<'s> Scopes<'s> {
    pub(super) fn new(
        policy: &'s Policy,
        identity: Identity<'s>,
        user_groups: &'s [&'s str],
        is_manifest: bool,
    ) -> Self {
        let overrides = &policy.settings().overrides;
        let matching =
            (0..overrides.len()).filter(|at| overrides[*at].selector.matches_request(&identity, user_groups));
        let (by_pool, for_every_pool): (Vec<_>, _) = matching.partition(|at| overrides[*at].selector.names_pools());
        let by_pool = PoolIndex::new(overrides, &by_pool);
        Self { policy, identity, user_groups, is_manifest, for_every_pool, by_pool, known: BTreeMap::new() }
    }

    pub(super) fn of_pool(&mut self, pool: Option<&'s str>) -> Scope<'s> {
        let policy = self.policy;
        let key = PoolOverrides { matching: self.by_pool.matching(pool), undetermined: self.undetermined(pool) };
        let scope = self.known.entry(key).or_insert_with_key(|PoolOverrides { matching: of_pool, undetermined }| {
            let layers = |overrides| Rc::new(Layers::new(policy, overrides, undetermined.clone()));
            let matching = sorted([&*self.for_every_pool, of_pool].concat());
            let is_for_anyone = |at: &usize| !policy.settings().overrides[*at].selector.depends_on_user();
            let for_anyone: Vec<_> = matching.iter().copied().filter(is_for_anyone).collect();
            let for_checks = layers(matching);
            let for_fixes =
                if for_anyone == for_checks.overrides { Rc::clone(&for_checks) } else { layers(for_anyone) };
            Scope { for_checks, for_fixes }
        });
        scope.clone()
    }

    fn undetermined(&self, pool: Option<&'s str>) -> Vec<usize> {
        let identity = Identity { pool, ..self.identity };
        let names = [identity.namespace, identity.cluster, pool];
        if !self.is_manifest || !names.into_iter().flatten().any(template::is_templated) {
            return Vec::new();
        }
        let overrides = self.policy.settings().overrides.iter().map(|it| &it.selector).enumerate();
        let not_matching =
            overrides.filter(|(_, it)| !(it.matches_request(&identity, self.user_groups) && it.matches_pool(pool)));
        not_matching.filter(|(_, it)| it.may_match(&identity, self.user_groups)).map(|(at, _)| at).collect()
    }
}
