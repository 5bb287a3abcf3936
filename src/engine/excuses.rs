//! Reasons to turn a denial into a warning.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::request::Request;
use crate::decision::Excuse;
use crate::rules::{Observation, Report, Rule};
use crate::settings::Exempt;

/// How the settings regard the requesting user.
#[derive(Clone, Copy)]
pub(super) struct Writer {
    is_exempt: bool,
    is_controller: bool,
}

impl Writer {
    pub(super) fn of(request: &Request<'_>, exempt: &Exempt) -> Self {
        let is_user_in = |users: &[String]| users.iter().any(|user| user == request.user);
        let is_in_group = exempt.groups.iter().any(|group| request.user_groups.contains(&group.as_str()));
        Self { is_exempt: is_user_in(&exempt.users) || is_in_group, is_controller: is_user_in(&exempt.controllers) }
    }

    pub(super) fn excuse(self, rule: &Rule) -> Option<Excuse> {
        (self.is_exempt || (self.is_controller && !rule.binds_controllers)).then_some(Excuse::ExemptAccount)
    }
}

/// What one rule finds in the stored object. It is worked out at the first denial, so a sound update never pays for it.
#[derive(Default)]
pub(super) struct OldFaults(OnceCell<HashSet<u64>>);

impl OldFaults {
    pub(super) fn excuse(&self, seen: &Observation<'_>, judge_stored: impl FnOnce(&mut Report<'_>)) -> Option<Excuse> {
        let faults = self.0.get_or_init(|| {
            let mut faults = HashSet::new();
            judge_stored(&mut Report(&mut |old| _ = faults.insert(fingerprint(&old))));
            faults
        });
        (!faults.is_empty() && faults.contains(&fingerprint(seen))).then_some(Excuse::AlreadyStored)
    }
}

/// A hash, so that a request full of faults does not have to be held twice.
fn fingerprint(seen: &Observation<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    (seen.path, seen.judged, seen.details).hash(&mut hasher);
    hasher.finish()
}
