//! The rules. Each is a pure function that reports what it finds in one object or pool entry, and knows nothing
//! of exemptions or of old faults.

mod annotation_keys;
mod bounds;
mod budget_gaps;
mod budgets;
mod capacity;
mod counts;
mod disruption;
mod fields;
mod forecast;
mod karpenter;
mod kubelet;
mod label_domains;
mod labels;
mod limits;
mod lost_protection;
mod options;
mod outlook;
mod pools;
mod prediction;
mod provider_values;
mod replica_checks;
mod replica_fixes;
mod report;
mod rule;
mod scale_from_zero;
mod shrinking;
mod stale_predictions;
mod start_up_taints;

pub(crate) use outlook::Outlook;
pub(crate) use report::{Observation, Report};
use rule::rule;
pub(crate) use rule::{Action, Rule, Target};

use crate::objects::Object;
use crate::objects::keys::Keys;
use crate::objects::scalable::Scalable;
use crate::settings::Settings;

/// In the order in which they run and report. Fixes come first, so that checks see their result.
pub(crate) const DESCRIBED_RULES: &[Rule] = &[
    replica_fixes::DEFAULT,
    replica_fixes::FOLLOW_LIMITS,
    scale_from_zero::SYNC,
    disruption::ALIGN,
    fields::INVALID,
    replica_checks::OUTSIDE_LIMITS,
    shrinking::SHRUNK,
    replica_checks::OVERWRITTEN,
    replica_checks::DECLARED,
    replica_checks::PINNED,
    replica_checks::DEFAULT_INVALID,
    limits::INVALID,
    limits::ZERO,
    limits::INCOMPLETE,
    bounds::LIMITS_CEILING,
    bounds::REPLICAS_CEILING,
    bounds::LIMITS_FLOOR,
    bounds::LIMITS_REQUIRED,
    bounds::LIMITS_REMOVED,
    pools::LIMITS_OUTSIDE,
    annotation_keys::MISSPELLED,
    annotation_keys::MISPLACED,
    labels::NOT_SYNCED,
    labels::MISPLACED,
    label_domains::DENIED,
    kubelet::LABEL_REFUSED,
    kubelet::TAINT_REFUSED,
    provider_values::IGNORED,
    provider_values::UNREADABLE,
    karpenter::RESTRICTED,
    karpenter::UNSELECTABLE,
    karpenter::CAPACITY_TYPE_UNKNOWN,
    start_up_taints::IN_NODE_POOL,
    budgets::INVALID,
    budgets::GAP,
    stale_predictions::STALE,
    start_up_taints::BLOCKS_SCALE_UP,
    capacity::INVALID,
    capacity::DOUBTFUL,
    capacity::MISSING,
    options::INVALID,
    disruption::CONFLICT,
    lost_protection::INEFFECTIVE,
    disruption::RETIRED,
];

pub(crate) const RULE_COUNT: usize = DESCRIBED_RULES.len();

/// The same without their descriptions, which are then left out of the module.
pub(crate) static RULES: [Rule; RULE_COUNT] = {
    let mut rules = [Rule::PLAIN; RULE_COUNT];
    let mut at = 0;
    while at < RULE_COUNT {
        rules[at] = Rule { description: "", ..DESCRIBED_RULES[at] };
        at += 1;
    }
    rules
};

#[derive(Clone, Copy)]
pub(crate) struct Context<'c, 'a> {
    pub object: &'c Object<'a>,
    /// The stored object or pool entry, on an UPDATE.
    pub old: Option<&'c Object<'a>>,
    pub settings: &'c Settings,
    /// What fixes go by, which never depends on the user. The actions are in the order of [`RULES`].
    pub fix_settings: &'c Settings,
    pub fix_actions: &'c [Action],
    pub keys: &'c Keys,
    /// False if some field of the whole object has the wrong type, and so may hide something.
    pub is_readable: bool,
    pub has_failed_lookup: bool,
    /// Whether a controller stamped the object out of another.
    pub is_copy: bool,
    /// Whether the object comes from a file, which has no live count and may hold placeholders.
    pub is_manifest: bool,
    /// Whether that file was saved from a cluster.
    pub is_dump: bool,
}

impl<'c, 'a> Context<'c, 'a> {
    /// Whether a fix is applied, and not just advised.
    fn applies(&self, fix: &Rule) -> bool {
        RULES.iter().zip(self.fix_actions).any(|(rule, action)| rule.id == fix.id && *action == Action::Fix)
    }

    fn old_scalable(&self) -> Option<&'c Scalable<'a>> {
        self.old?.scalable.as_ref()
    }

    fn old_count(&self) -> Option<i32> {
        self.old_scalable()?.replicas.value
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

    #[test]
    fn no_fix_is_for_pool_entries() {
        assert!(!RULES.iter().any(|rule| rule.is_fix() && rule.judges.contains(&Target::PoolEntry)));
    }
}
