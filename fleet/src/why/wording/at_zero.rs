//! The sentences about an empty group.

use model::objects::keys::capacity::{DOMAIN, LABELS, TAINTS};
use model::syntax::quantity::Quantity;
use model::syntax::resource::CPU;

use super::fit::Mismatch;
use super::phrases::{add_toleration, capacity_annotation};
use super::{Sentences, sentences};
use crate::scheduling::Expression;
use crate::why::answer::Code;
use crate::why::reasons::{AtZeroReason, FitReason, MissingInput, Reason, WhenEmpty};

pub(super) fn at_zero(reason: &AtZeroReason<'_>) -> Sentences {
    match *reason {
        AtZeroReason::LabelUnseen { key, value, is_on_machine_template, policy_may_help, when } => {
            let other_way = match (policy_may_help, is_on_machine_template) {
                (false, _) => "",
                (true, true) => ", or let the policy generate that",
                (true, false) => ", or turn on the policy's lookups",
            };
            Sentences::new(
                Code::LabelUnseen,
                format!("{} the autoscaler cannot see its label {key}={value}.", opening(when)),
                format!("Add {key}={value} to its annotation {LABELS}{other_way}."),
            )
        }
        AtZeroReason::LabelUnseenUntilRunning { asked, when } => Sentences::new(
            Code::LabelUnseen,
            format!(
                "{} the autoscaler sees no value for {}, which a Node gets only once it runs.",
                opening(when),
                asked.key
            ),
            format!("If its Nodes will have {}, add that to its annotation {LABELS}.", example(asked)),
        ),
        AtZeroReason::LabelNotGiven { asked, when } => Sentences::wrong_label(
            asked,
            format!(
                "{} nothing in the input gives it the label {}. The pod asks for {asked}.",
                opening(when),
                asked.key
            ),
            format!("If its Nodes do get {}, add that to its annotation {LABELS}.", example(asked)),
        ),
        AtZeroReason::WrongLabelExpected { asked, expected, when } => {
            let mismatch = Mismatch::of(asked, expected);
            let expects = match when {
                WhenEmpty::Now => "It is at 0, the autoscaler expects",
                WhenEmpty::Later => "Once it is at 0, the autoscaler expects",
            };
            let message = mismatch.message(asked, expects);
            Sentences::wrong_label(asked, message, mismatch.remedy(asked, LABELS))
        }
        AtZeroReason::LabelMayBeUnseen { asked, missing } => Sentences::unknown(
            format!("It is at 0, and whether the autoscaler sees {asked} depends on {}.", missing_input(missing)),
            format!("Add that to the input, or add {} to {LABELS}.", example(asked)),
        ),
        AtZeroReason::LabelMayBeGained { asked } => Sentences::unknown(
            format!("The pod asks for {asked}, and a Node gets that label only once it runs."),
            format!("Add the value that its Nodes have for {} to its annotation {LABELS}.", asked.key),
        ),
        AtZeroReason::TaintExpected { taint, may_come_to_tolerate, when } => Sentences::new(
            if may_come_to_tolerate { Code::Unknown } else { Code::Taint },
            format!("{} the autoscaler expects the taint {taint}, which the pod does not tolerate.", opening(when)),
            format!(
                "{} If a Node loses it once it is up, give the autoscaler --startup-taint={}.",
                add_toleration(taint),
                taint.key
            ),
        ),
        AtZeroReason::CapacityUnparsable { name, when } => Sentences::new(
            Code::NoCapacity,
            format!("{} the autoscaler cannot parse its {DOMAIN}/{name}, so it passes the group over.", opening(when)),
            "Write a quantity such as \"4\" or \"16Gi\"; a count must be a whole number.",
        ),
        AtZeroReason::CapacityNotTold { ref resources, when } => Sentences::new(
            Code::NoCapacity,
            format!("{} nothing tells the autoscaler its {}.", opening(when), resources.join(" and ")),
            annotate_size(resources),
        ),
        AtZeroReason::CapacityMayNotBeTold { ref resources, missing } => Sentences::unknown(
            format!(
                "It is at 0, and whether the autoscaler knows its {} depends on {}.",
                resources.join(" and "),
                missing_input(missing)
            ),
            annotate_size(resources),
        ),
        AtZeroReason::ResourceUnseen { resource, wanted, when } => {
            let sight = match when {
                WhenEmpty::Now => "The group is at 0, and the autoscaler sees none.",
                WhenEmpty::Later => "Once the group is at 0, the autoscaler sees none.",
            };
            unseen_resource(Code::TooSmall, resource, wanted, sight)
        }
        AtZeroReason::ResourceMayBeUnseen { resource, wanted, missing } => {
            let sight =
                format!("The group is at 0, and what the autoscaler sees depends on {}.", missing_input(missing));
            unseen_resource(Code::Unknown, resource, wanted, &sight)
        }
        AtZeroReason::DependsOnDaemonSets { resource, missing } => Sentences::unknown(
            format!(
                "Whether enough {resource} is left depends on DaemonSets, and those on {}.",
                missing_input(missing)
            ),
            "Add that to the input.",
        ),
        AtZeroReason::MayGrowInVain(ref cause) => in_vain(cause),
    }
}

fn opening(when: WhenEmpty) -> &'static str {
    match when {
        WhenEmpty::Now => "It is at 0, and",
        WhenEmpty::Later => "Once it is at 0,",
    }
}

fn missing_input(missing: MissingInput) -> &'static str {
    match missing {
        MissingInput::Placeholder => "a placeholder",
        MissingInput::PlaceholderOrClass => "a placeholder, or a class that is not in the input",
        MissingInput::InfrastructureStatus => "the status of its infrastructure template, which is not in the input",
    }
}

/// A label that would match, or else its key.
fn example(asked: &Expression) -> String {
    asked.example().unwrap_or_else(|| asked.key.clone())
}

fn annotate_size(resources: &[&str]) -> String {
    let annotation = |resource: &&str| capacity_annotation(resource, if *resource == CPU { "4" } else { "16Gi" });
    let annotations: Vec<_> = resources.iter().map(annotation).collect();
    format!("Annotate it with its machines' size, as in {}.", annotations.join(" and "))
}

fn unseen_resource(code: Code, resource: &str, wanted: Quantity, sight: &str) -> Sentences {
    let wanted = wanted.text_for(resource);
    Sentences::new(
        code,
        format!("The pod asks for {wanted} {resource}. {sight}"),
        format!(
            "If its Nodes have that, annotate it with their amount, as in {}.",
            capacity_annotation(resource, &wanted)
        ),
    )
}

/// A warning, followed by its cause in that reason's own words.
fn in_vain(cause: &Reason<'_>) -> Sentences {
    let Sentences { message, remedy, label, .. } = sentences(cause);
    Sentences {
        code: Code::Unknown,
        message: format!("The autoscaler will add a Node that may not take the pod. {message}"),
        remedy: match cause {
            Reason::Fit(FitReason::Untolerated { .. }) => format!("{remedy} If it is to stay, add it to {TAINTS}."),
            _ => remedy,
        },
        label,
    }
}
