//! The sentences about a NodePool.

use model::objects::node_pool::cloud::POOL_LABEL;
use model::objects::node_pool::{Constraint, DisruptionReason, Flaw};
use model::syntax::resource::CPU;
use model::text::counted;

use super::Sentences;
use super::phrases::{self, see_events};
use crate::scheduling::Expression;
use crate::why::answer::Code;
use crate::why::reasons::NodePoolReason;

const CHANGE_THE_POD: &str = "To use this NodePool, change what the pod asks for.";
const SEE_CLAIMS: &str = "See: kubectl get nodeclaims";

pub(super) fn node_pool(reason: &NodePoolReason<'_>) -> Sentences {
    match *reason {
        NodePoolReason::StaticDoesNotGrow => Sentences::new(
            Code::NotAutoscaled,
            "It is static: it keeps spec.replicas Nodes, whatever pods wait.",
            "Raise spec.replicas.",
        ),
        NodePoolReason::NotReady { cause, node_class } => Sentences::new(
            Code::Broken,
            format!("It is not Ready ({cause}), so Karpenter passes it over."),
            format!("Check that its NodeClass {node_class} exists and is Ready."),
        ),
        NodePoolReason::HasPlaceholder => {
            Sentences::unknown("It holds a placeholder, or a limit that is not a quantity.", "Render it.")
        }
        NodePoolReason::Flawed { key, flaw } => Sentences::new(
            Code::Broken,
            format!("Its requirements {}, so it can launch nothing.", what_requirements_do(key, flaw)),
            "Correct or remove that requirement.",
        ),

        NodePoolReason::PodSelectsByName { asked } => Sentences::wrong_label(
            asked,
            format!("The pod asks for {asked}, and Karpenter passes over a pod that selects Nodes by name."),
            "Select by a label instead.",
        ),
        NodePoolReason::PodSelectsOtherPool { asked, name } => Sentences::wrong_label(
            asked,
            format!("It allows only {POOL_LABEL} In [{name}], and the pod asks for {asked}."),
            CHANGE_THE_POD,
        ),
        NodePoolReason::LabelNotAllowed { asked, constraint } => label_not_allowed(asked, constraint),
        NodePoolReason::NoInstanceTypeHasLabel { asked } => Sentences::wrong_label(
            asked,
            format!("The pod asks for {asked}, which no instance type has."),
            "Correct the value in the pod.",
        ),
        NodePoolReason::LabelReadDifferently { asked } => Sentences::unknown(
            format!("Karpenter and the scheduler may read {asked} differently for this NodePool."),
            format!("List the values of {} with In, in the NodePool's requirements.", asked.key),
        ),
        NodePoolReason::TooFewCpus { key, wanted, needed, ref daemon_sets } => {
            let wanted = wanted.text_for(CPU);
            let with_daemon_sets = phrases::daemon_sets(daemon_sets)
                .map_or_else(String::new, |named| format!(" With {named} that takes {needed} CPUs."));
            Sentences::new(
                Code::TooSmall,
                format!(
                    "The pod asks for {wanted} cpu, and {key} allows no instance type with that much.{with_daemon_sets}"
                ),
                format!("Let {key} allow more than {needed}, or lower the pod's requests."),
            )
        }
        NodePoolReason::CatalogueUnknown { pod } => Sentences::unknown(
            "Whether an instance type suits the pod depends on Karpenter's catalogue, \
             and no Node in the input shows one.",
            see_events(pod),
        ),
        NodePoolReason::PastLimit { resource, limit, used, needed } => Sentences::new(
            Code::AtMax,
            format!(
                "Its limit is {} {resource}, and its Nodes have {}. One for this pod would pass that.",
                limit.text_for(resource),
                used.text_for(resource)
            ),
            format!("Raise spec.limits.{resource} by a whole Node, to {} at the least.", needed.text_for(resource)),
        ),
        NodePoolReason::NodesNotShown { count } => Sentences::unknown(
            format!("It has {} that the input does not show, with room perhaps.", counted(count, "Node")),
            SEE_CLAIMS,
        ),

        NodePoolReason::StaticDoesNotShrink => Sentences::new(
            Code::NotAutoscaled,
            "Its NodePool is static, and keeps spec.replicas Nodes.",
            "Lower spec.replicas.",
        ),
        NodePoolReason::NeverConsolidates => {
            Sentences::new(Code::Disabled, "Its NodePool has consolidateAfter: Never.", "Write a duration, such as 5m.")
        }
        NodePoolReason::RemovesOnlyEmpty { occupant } => Sentences::new(
            Code::Disabled,
            format!("Its NodePool removes only empty Nodes, and Pod {} is on it.", occupant.metadata.full_name()),
            "Write consolidationPolicy: WhenEmptyOrUnderutilized.",
        ),
        NodePoolReason::BudgetUnparsable { schedule } => Sentences::new(
            Code::Budget,
            format!("Karpenter cannot parse the schedule \"{schedule}\" in its NodePool, and so disrupts nothing."),
            "Correct it; --explain karpenter-budget-invalid says how.",
        ),
        NodePoolReason::BudgetAllowsNone { disruption } => Sentences::new(
            Code::Budget,
            format!("A budget of its NodePool lets no {} Node go.", state_of_node(disruption)),
            "Write nodes: \"1\", or more.",
        ),
        NodePoolReason::BudgetsLeaveNoGap { disruption } => Sentences::new(
            Code::Budget,
            format!("The budgets of its NodePool leave no time at which an {} Node may go.", state_of_node(disruption)),
            "Shorten the duration of a budget of 0.",
        ),
        NodePoolReason::BudgetAllowsNoneAtTimes { disruption, schedule } => Sentences::unknown(
            format!(
                "A budget of its NodePool lets no {} Node go for a time, from \"{schedule}\" in UTC.",
                state_of_node(disruption)
            ),
            "Wait for that time to end, or shorten it.",
        ),
        NodePoolReason::NodeHasDrifted => {
            Sentences::unknown("It has drifted from its NodePool, so Karpenter may replace it.", SEE_CLAIMS)
        }
    }
}

fn what_requirements_do(key: &str, flaw: Flaw) -> String {
    match flaw {
        Flaw::Unreadable => format!("on {key} cannot be read"),
        Flaw::MinValuesOfNoInstanceType => format!("have minValues for {key}, which no instance type has"),
        Flaw::TooFewValues { left } => format!("leave {} for {key}, fewer than its minValues", counted(left, "value")),
        Flaw::NoValue | Flaw::NoRealValue | Flaw::BelowZero | Flaw::NodesLackLabel | Flaw::NodesDrift => {
            format!("leave no real value for {key}")
        }
    }
}

fn label_not_allowed(asked: &Expression, constraint: &Constraint<'_, '_>) -> Sentences {
    let requirements = constraint.requirements.iter().map(|requirement| match &requirement.values[..] {
        [] => requirement.operator.to_owned(),
        values => format!("{} [{}]", requirement.operator, values.join(", ")),
    });
    let labels = constraint.labels.iter().map(|(_, value)| format!("In [{value}]"));
    let allowed: Vec<_> = requirements.chain(labels).collect();
    Sentences::wrong_label(
        asked,
        format!("It allows only {} {}, and the pod asks for {asked}.", constraint.key, allowed.join(" and ")),
        match asked.example() {
            Some(example) => format!("Widen that so that it allows {example}, or change what the pod asks for."),
            None => CHANGE_THE_POD.to_owned(),
        },
    )
}

fn state_of_node(disruption: DisruptionReason) -> &'static str {
    match disruption {
        DisruptionReason::Empty => "empty",
        DisruptionReason::Underutilized => "underused",
        DisruptionReason::Drifted => "outdated",
    }
}
