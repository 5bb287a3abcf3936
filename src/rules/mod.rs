//! The rules. Each is a pure function that reports what it finds, and knows nothing of its action,
//! of exemptions or of old faults.

mod annotation_keys;
mod capacity;
mod disruption;
mod fields;
mod karpenter;
mod kubelet;
mod labels;
mod limits;
mod options;
mod prediction;
mod replica_checks;
mod replica_fixes;
mod report;
mod scale_from_zero;

pub(crate) use report::{Observation, Report};

use crate::objects::Object;
use crate::objects::keys::Keys;
use crate::objects::node_group::NodeGroup;
use crate::settings::Settings;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Action {
    Fix,
    Deny,
    Warn,
    Ignore,
}

pub(crate) struct Rule {
    pub id: &'static str,
    pub default: Action,
    pub run: fn(&Context<'_, '_>, &mut Report<'_>),
}

pub(crate) struct Context<'c, 'a> {
    pub object: &'c Object<'a>,
    /// The stored object, on an UPDATE.
    pub old: Option<&'c Object<'a>>,
    pub settings: &'c Settings,
    pub keys: &'c Keys,
}

// The engine treats these by name.
pub(crate) const LIMITS_INVALID: &str = "limits-invalid";
pub(crate) const REPLICAS_OUTSIDE_LIMITS: &str = "replicas-outside-limits";
pub(crate) const SCALE_FROM_ZERO_SYNC: &str = "scale-from-zero-sync";
pub(crate) const SCALE_FROM_ZERO_STALE: &str = "scale-from-zero-stale";

/// In the order in which they run and report. Fixes come first, so that checks see their result.
#[rustfmt::skip]
pub(crate) const RULES: &[Rule] = {
    use Action::{Deny, Fix, Warn};
    const fn rule(id: &'static str, default: Action, run: fn(&Context<'_, '_>, &mut Report<'_>)) -> Rule {
        Rule { id, default, run }
    }
    &[
        rule("replicas-default",             Fix,  replica_fixes::default),
        rule("replicas-follow-limits",       Fix,  replica_fixes::follow_limits),
        rule(SCALE_FROM_ZERO_SYNC,           Fix,  scale_from_zero::sync),
        rule("disruption-align",             Fix,  disruption::align),
        rule("field-invalid",                Deny, fields::invalid),
        rule(REPLICAS_OUTSIDE_LIMITS,        Warn, replica_checks::outside_limits),
        rule("replicas-shrunk",              Warn, replica_checks::shrunk),
        rule("replicas-overwritten",         Warn, replica_checks::overwritten),
        rule("replicas-pinned",              Deny, replica_checks::pinned),
        rule("default-replicas-invalid",     Deny, replica_checks::default_invalid),
        rule(LIMITS_INVALID,                 Deny, limits::invalid),
        rule("limits-zero",                  Deny, limits::zero),
        rule("limits-incomplete",            Warn, limits::incomplete),
        rule("limits-ceiling",               Deny, limits::ceiling),
        rule("annotation-misspelled",        Deny, annotation_keys::misspelled),
        rule("annotation-misplaced",         Warn, annotation_keys::misplaced),
        rule("label-not-synced",             Deny, labels::not_synced),
        rule("label-domain-denied",          Deny, labels::domain_denied),
        rule("kubelet-label-refused",        Deny, kubelet::label_refused),
        rule("kubelet-taint-refused",        Deny, kubelet::taint_refused),
        rule("karpenter-label-restricted",   Deny, karpenter::restricted),
        rule("karpenter-label-unselectable", Warn, karpenter::unselectable),
        rule(SCALE_FROM_ZERO_STALE,          Warn, scale_from_zero::stale),
        rule("capacity-invalid",             Deny, capacity::invalid),
        rule("capacity-doubtful",            Warn, capacity::doubtful),
        rule("capacity-missing",             Warn, capacity::missing),
        rule("options-invalid",              Deny, options::invalid),
        rule("disruption-conflict",          Warn, disruption::conflict),
        rule("disruption-ineffective",       Warn, disruption::ineffective),
    ]
};

impl Action {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Fix => "fix",
            Self::Deny => "deny",
            Self::Warn => "warn",
            Self::Ignore => "ignore",
        }
    }
}

impl Rule {
    pub(crate) fn is_fix(&self) -> bool {
        self.default == Action::Fix
    }

    /// The actions that settings may choose.
    pub(crate) fn actions(&self) -> [Action; 3] {
        [if self.is_fix() { Action::Fix } else { Action::Deny }, Action::Warn, Action::Ignore]
    }
}

impl<'c, 'a> Context<'c, 'a> {
    fn old_group(&self) -> Option<&'c NodeGroup<'a>> {
        self.old?.group.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_unique_and_fixes_come_first() {
        let ids: std::collections::HashSet<_> = RULES.iter().map(|rule| rule.id).collect();
        assert_eq!(ids.len(), RULES.len());
        assert!(RULES.is_sorted_by_key(|rule| !rule.is_fix()));
    }
}
