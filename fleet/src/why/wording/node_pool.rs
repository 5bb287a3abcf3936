//! The sentences about a NodePool.

use model::objects::node_pool::cloud::POOL_LABEL;
use model::objects::node_pool::{Constraint, DisruptionReason, Flaw};
use model::syntax::resource::CPU;
use model::text::counted;

use super::Sentences;
use super::phrases::{self, see_events};
use crate::cluster::Event;
use crate::scheduling::Expression;
use crate::why::answer::Code;
use crate::why::reasons::NodePoolReason;

const CHANGE_THE_POD: &str = "To use this NodePool, change what the pod asks for.";
const CONSOLIDATE_FULLY: &str =
    "To consolidate whatever the evictions, write consolidationPolicy: WhenEmptyOrUnderutilized.";

pub(super) fn node_pool(reason: &NodePoolReason<'_>) -> Sentences {
    match *reason {
        NodePoolReason::StaticDoesNotGrow => Sentences::new(
            Code::NotAutoscaled,
            "It is static: it keeps spec.replicas Nodes, whatever pods wait.",
            "Raise spec.replicas.",
        ),
        NodePoolReason::NotReady { cause, node_class } => Sentences::new(
            Code::Broken,
            format!("It is not Ready{}, so Karpenter passes it over.", own_words(cause.reason, cause.message)),
            if cause.is_invalid {
                "Correct that in the NodePool.".to_owned()
            } else {
                format!("Check that its NodeClass {node_class} exists and is Ready.")
            },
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
        NodePoolReason::PodSelectsReservedLabel { asked, pool } => Sentences::new(
            Code::Ignored,
            format!("The pod asks for {asked}, and Karpenter passes over a pod that selects by that label of its own."),
            format!("Take that out of the pod. To keep it on this NodePool, select {POOL_LABEL}={pool}."),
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
        NodePoolReason::ResourceNotInCatalogue { resource, is_certain } => Sentences::new(
            if is_certain { Code::TooSmall } else { Code::Unknown },
            format!(
                "The pod asks for {resource}, and nothing in the input tells Karpenter that an instance type has it. \
                 What a running Node reports does not count."
            ),
            format!(
                "Add a NodeOverlay with {resource} in its spec.capacity, and turn on the feature gate NodeOverlay.{}",
                if is_certain { "" } else { " If there is one, add it to the input." }
            ),
        ),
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
            "Ask again once they have joined, with all Nodes and Pods in the input.",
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
        NodePoolReason::BudgetSpent { allowed, unready, leaving, example, schedule, is_certain } => Sentences::new(
            if is_certain { Code::Budget } else { Code::Unknown },
            format!(
                "A budget of its NodePool lets {} be disrupted at once{}, and that is used up: {}, such as {example}.",
                counted(allowed, "Node"),
                schedule.map(|schedule| format!(" for a time, from \"{schedule}\" in UTC")).unwrap_or_default(),
                disrupted(unready, leaving)
            ),
            if unready > 0 {
                format!("Find out why {example} is not Ready, or raise the budget to \"{}\".", unready + leaving + 1)
            } else {
                format!("Wait until {example} is gone. If it lingers, one of its pods cannot be evicted.")
            },
        ),
        NodePoolReason::OutOfBalance { share_of_evictions, share_of_price } => Sentences::unknown(
            format!(
                "Its NodePool is Balanced. It has {:.0}% of the pool's cost of evictions and {:.0}% of its price, \
                 so Karpenter removes it only together with other Nodes.",
                share_of_evictions * 100.0,
                share_of_price * 100.0
            ),
            CONSOLIDATE_FULLY,
        ),
        NodePoolReason::KeepsPreferences { pod } => Sentences::unknown(
            format!(
                "No other Node is found that meets the preferred affinity or the soft spread of Pod {}. \
                 Karpenter keeps to those as long as a new Node would meet them.",
                pod.metadata.full_name()
            ),
            "If the preference is worth a Node, do nothing. If not, drop it, or set Karpenter's PREFERENCE_POLICY to Ignore.",
        ),
        NodePoolReason::BalanceUnknown => Sentences::unknown(
            "Its NodePool is Balanced, so Karpenter weighs its evictions against its price, which is not in the input.",
            CONSOLIDATE_FULLY,
        ),

        NodePoolReason::NotInitialized { condition } => Sentences::new(
            Code::Broken,
            format!(
                "It is not initialized{}, and until it is, Karpenter does not consolidate it.",
                condition.map(|it| own_words(&it.reason, &it.message)).unwrap_or_default()
            ),
            "If it is not new, see that it is Ready, has lost its start-up taints, and reports its devices.",
        ),
        NodePoolReason::NoClaim => Sentences::new(
            Code::NotAutoscaled,
            "It has a NodePool's label and no NodeClaim, so Karpenter does not manage it.",
            "If something other than Karpenter has made it, scale it there.",
        ),
        NodePoolReason::NotConsolidatable { quiet_for } => Sentences::unknown(
            format!(
                "Karpenter has not marked it Consolidatable. It waits until no pod has come or gone for consolidateAfter{}.",
                quiet_for.map(|time| format!(", and the last did {} ago", phrases::duration(time))).unwrap_or_default()
            ),
            "Wait that long. If short-lived pods keep coming, shorten consolidateAfter, or give them their own NodePool.",
        ),
        NodePoolReason::KarpenterSaid { event, ago, is_certain } => Sentences::new(
            if is_certain { Code::NoRoom } else { Code::Unknown },
            format!(
                "{}Karpenter kept it{}{}.",
                if is_certain { "One of its pods fits on no other Node. " } else { "" },
                ago.map(|time| format!(" {} ago", phrases::duration(time))).unwrap_or_default(),
                own_words(&event.reason, &event.message)
            ),
            remedy_for(event),
        ),
        NodePoolReason::NodeHasDrifted { condition } => Sentences::unknown(
            format!("It has drifted{}, so Karpenter may replace it.", own_words(&condition.reason, &condition.message)),
            "If that change was meant, let it. If not, undo it in the NodePool or its NodeClass.",
        ),
    }
}

/// In brackets, after a space. Karpenter often repeats the reason as the message.
fn own_words(reason: &str, message: &str) -> String {
    let quoted = phrases::in_quotes(message);
    match (reason, message) {
        ("", "") => String::new(),
        ("", _) => format!(" ({quoted})"),
        _ if message.is_empty() || message == reason => format!(" ({reason})"),
        _ => format!(" ({reason}: {quoted})"),
    }
}

fn disrupted(unready: usize, leaving: usize) -> String {
    match (unready, leaving) {
        (_, 0) => format!("{} not Ready", counted(unready, "Node")),
        (0, _) => format!("{} leaving", counted(leaving, "Node")),
        _ => format!("{} not Ready and {leaving} leaving", counted(unready, "Node")),
    }
}

fn remedy_for(event: &Event) -> &'static str {
    if event.message.contains("SpotToSpotConsolidation is disabled") {
        "To let it replace one spot Node with another, turn on the feature gate SpotToSpotConsolidation."
    } else if event.message.contains("cheaper") {
        "If its pods would fit a smaller instance type, let the NodePool's requirements allow one."
    } else if event.reason == "ConsolidationRejected" {
        "The cluster changed while Karpenter checked. It tries again by itself."
    } else {
        "If what it names no longer holds, it tries again by itself."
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
