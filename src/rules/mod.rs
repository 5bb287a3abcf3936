//! The rules. Each is a pure function that reports what it finds in one object or pool entry, and knows nothing
//! of exemptions or of old faults.

mod context;
mod disruption;
mod fields;
pub(crate) mod karpenter;
pub(crate) mod labels;
mod limits;
mod nodes;
mod patches;
mod replacement;
pub(crate) mod replicas;
mod report;
mod rule;
pub(crate) mod scale_from_zero;

pub(crate) use context::Context;
pub(crate) use report::{Observation, Report};
use rule::rule;
pub(crate) use rule::{Action, Rule, Target};

/// The id of the rule that is a change freeze when it denies.
pub(crate) const FREEZE: &str = replacement::REPLACED.id;

/// The positions of the rules that need a group's [`NodeSources`](model::objects::node_sources::NodeSources).
pub(crate) fn node_rules() -> [usize; 2] {
    [nodes::labels::REQUIRED.id, nodes::taints::MISSING.id].map(position_of)
}

/// The position of the rule that needs the other groups of the namespace.
pub(crate) fn total_rule() -> usize {
    position_of(limits::total::CEILING.id)
}

fn position_of(id: &str) -> usize {
    RULES.iter().position(|rule| rule.id == id).expect("each rule is listed")
}

/// In the order in which they run and report. Fixes come first, so that checks see their result.
pub(crate) const DESCRIBED_RULES: &[Rule] = &[
    replicas::fixes::DEFAULT,
    replicas::fixes::FOLLOW_LIMITS,
    scale_from_zero::sync::SYNC,
    disruption::protection::ALIGN,
    fields::INVALID,
    replicas::checks::OUTSIDE_LIMITS,
    replicas::shrinking::SHRUNK,
    replicas::removed::POOL_REMOVED,
    replacement::REPLACED,
    replicas::checks::OVERWRITTEN,
    replicas::checks::DECLARED,
    replicas::checks::PINNED,
    replicas::checks::DEFAULT_INVALID,
    limits::validity::INVALID,
    limits::validity::ZERO,
    limits::validity::INCOMPLETE,
    limits::ceilings::LIMITS_CEILING,
    limits::ceilings::REPLICAS_CEILING,
    limits::resources::CEILING,
    limits::total::CEILING,
    limits::floor::FLOOR,
    limits::required::REQUIRED,
    limits::removal::LIMITS_REMOVED,
    limits::missing_class::MISSING,
    limits::infrastructure_pool::LIMITS_OUTSIDE,
    limits::annotation_keys::MISSPELLED,
    limits::annotation_keys::MISPLACED,
    labels::syncing::NOT_SYNCED,
    labels::syncing::MISPLACED,
    labels::domains::DENIED,
    labels::kubelet::LABEL_REFUSED,
    labels::kubelet::TAINT_REFUSED,
    labels::provider_values::IGNORED,
    labels::provider_values::UNREADABLE,
    nodes::labels::REQUIRED,
    nodes::taints::MISSING,
    karpenter::limits::INVALID,
    karpenter::limits::DOUBTFUL,
    karpenter::node_count::CEILING,
    karpenter::node_count::SHRUNK,
    karpenter::node_age::CEILING,
    karpenter::requirements::IMPOSSIBLE,
    karpenter::requirements::NARROWED,
    karpenter::labels::RESTRICTED,
    karpenter::labels::UNSELECTABLE,
    karpenter::labels::CAPACITY_TYPE_UNKNOWN,
    karpenter::taints::IN_NODE_POOL,
    karpenter::budgets::INVALID,
    karpenter::budgets::GAP,
    karpenter::budget_ceiling::CEILING,
    scale_from_zero::stale::STALE,
    scale_from_zero::start_up_taints::BLOCKS_SCALE_UP,
    scale_from_zero::capacity::INVALID,
    scale_from_zero::capacity::DOUBTFUL,
    scale_from_zero::capacity::MISSING,
    limits::options::INVALID,
    disruption::protection::CONFLICT,
    disruption::lost_protection::INEFFECTIVE,
    disruption::protection::RETIRED,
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
