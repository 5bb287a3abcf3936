//! The causes that only Karpenter has. `node_pool_wording.rs` has the words for each.

use model::rollout::{Doubt, ValueChange};

use super::effect::Effect;
use super::subject::{FieldEdit, KindAndName};

#[derive(Clone, Debug, PartialEq)]
pub enum NodePoolCause {
    /// A requirement allows less. The Nodes that fail it drift, unless there is a doubt.
    Requirement {
        change: ValueChange,
        doubt: Option<Doubt>,
    },
    /// A requirement allows less, and no Node of the dump fails it.
    RequirementMet(ValueChange),
    /// The Nodes that have drifted are no longer held back.
    DriftReleased(DriftBlock),
    /// Drift is no longer held back, and nothing says whether a Node has drifted.
    DriftMayBeReleased(DriftBlock),
    MoreConsolidation,
    /// An entry of `limits`.
    Limit(FieldEdit),
    /// An edit to the NodeClass that drifts no Node.
    InNodeClass {
        class: KindAndName,
        edit: FieldEdit,
    },
}

/// What keeps a change to a NodePool from taking effect.
#[derive(Clone, Debug, PartialEq)]
pub enum NodePoolBlocker {
    Budget(DriftBlock),
    MissingNodeClass(KindAndName),
    OtherTypeOfNodeClass,
    /// The pool gains or loses `replicas`.
    StaticOrDynamic,
}

/// What in a NodePool's budgets keeps its drifted Nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DriftBlock {
    BudgetOfZero,
    UnparsableSchedule,
}

impl NodePoolCause {
    pub(super) fn effect(&self) -> Effect {
        match self {
            Self::Requirement { doubt: None, .. } | Self::DriftReleased(_) => Effect::Replace,
            Self::Requirement { doubt: Some(_), .. } | Self::DriftMayBeReleased(_) | Self::MoreConsolidation => {
                Effect::Unknown
            }
            Self::Limit(_) => Effect::Limits,
            Self::RequirementMet(_) | Self::InNodeClass { .. } => Effect::InPlace,
        }
    }
}
