//! Reasons to turn a denial into a warning.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::policy::Policy;
use super::related::Related;
use super::request::Request;
use crate::objects::Object;
use crate::rules::{self, Action, Observation, Report, Rule};

pub(super) struct Excuses<'e> {
    policy: &'e Policy,
    request: &'e Request<'e>,
    related: &'e Related<'e>,
    is_exempt: bool,
    is_controller: bool,
    /// Worked out at the first denial, so that a sound update never pays for it.
    old_faults: OnceCell<HashSet<u64>>,
}

impl<'e> Excuses<'e> {
    pub(super) fn new(policy: &'e Policy, request: &'e Request<'e>, related: &'e Related<'e>) -> Self {
        let exempt = &policy.settings.exempt;
        let is_user_in = |users: &[String]| users.iter().any(|user| user == request.user);
        let is_in_group = exempt.groups.iter().any(|group| request.user_groups.contains(&group.as_str()));
        Self {
            policy,
            request,
            related,
            is_exempt: is_user_in(&exempt.users) || is_in_group,
            is_controller: is_user_in(&exempt.controllers),
            old_faults: OnceCell::new(),
        }
    }

    pub(super) fn find(&self, rule: &Rule, seen: &Observation<'_>) -> Option<&'static str> {
        // One denial stalls a controller's whole Cluster. Only a bad limit is worse: it stalls all autoscaling.
        if self.is_exempt || (self.is_controller && rule.id != rules::LIMITS_INVALID) {
            return Some("exempt account");
        }
        let old_faults = self.old_faults.get_or_init(|| self.judge_old_object());
        (!old_faults.is_empty() && old_faults.contains(&fingerprint(rule, seen))).then_some("already stored")
    }

    /// The old object is judged even if it would be skipped, or orphaning a MachineSet would hang its owner's deletion.
    fn judge_old_object(&self) -> HashSet<u64> {
        let mut faults = HashSet::new();
        let Some(json) = self.request.old_object else { return faults };
        let mut old = Object::read(self.request.kind, json, &self.policy.keys);
        self.related.attach_to_old(&mut old);
        for (rule, _) in self.policy.active_rules().filter(|(_, action)| *action == Action::Deny) {
            let mut remember = |seen: Observation<'_>| _ = faults.insert(fingerprint(rule, &seen));
            (rule.run)(&self.policy.context(&old, None), &mut Report(&mut remember));
        }
        faults
    }
}

/// A hash, so that a request full of faults does not have to be held twice.
fn fingerprint(rule: &Rule, seen: &Observation<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    (rule.id, seen.path, seen.judged).hash(&mut hasher);
    hasher.finish()
}
