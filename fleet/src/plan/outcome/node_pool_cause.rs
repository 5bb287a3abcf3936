//! The causes that only Karpenter has. `node_pool_wording.rs` has the words for each.

use model::rollout::Doubt;
use model::rollout::requirement_edits::RequirementEdit;

use super::effect::Effect;
use super::subject::{FieldEdit, KindAndName};

#[derive(Clone, Debug, PartialEq)]
pub enum NodePoolCause {
    Requirement {
        edit: RequirementEdit,
        drift: RequirementDrift,
    },
    /// The requirements have another order, or another name for a label.
    RequirementsRespelled,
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
    /// An edit to a field that a NodePool does not have.
    NoSuchField(FieldEdit),
    /// An edit to a NodeClass that drifts the Nodes of its pools, none of which is in sight.
    InClassWithoutPools(FieldEdit),
    RemovedClassWithoutPools,
}

/// Which Nodes drift when a requirement is edited.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RequirementDrift {
    /// It allows all that it did.
    Widened,
    /// It allows less, and no Node fails it.
    Met,
    /// Some Nodes of the dump fail it.
    Failing,
    /// Without a dump, it is not known whether any Node fails it.
    FailingIfAny,
    All,
    InDoubt(Doubt),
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
            Self::Requirement { drift, .. } => drift.effect(),
            Self::DriftReleased(_) => Effect::Replace,
            Self::InClassWithoutPools(_)
            | Self::RemovedClassWithoutPools
            | Self::DriftMayBeReleased(_)
            | Self::MoreConsolidation => Effect::Unknown,
            Self::Limit(_) => Effect::Limits,
            Self::RequirementsRespelled | Self::NoSuchField(_) | Self::InNodeClass { .. } => Effect::InPlace,
        }
    }
}

impl RequirementDrift {
    fn effect(self) -> Effect {
        match self {
            Self::Widened | Self::Met => Effect::InPlace,
            Self::Failing | Self::FailingIfAny | Self::All => Effect::Replace,
            Self::InDoubt(_) => Effect::Unknown,
        }
    }
}
