//! Karpenter's NodePools.

pub(crate) mod budget_ceiling;
pub(crate) mod budgets;
pub(crate) mod labels;
pub(crate) mod limits;
pub(crate) mod node_age;
pub(crate) mod node_count;
pub(crate) mod requirements;
pub(crate) mod taints;
