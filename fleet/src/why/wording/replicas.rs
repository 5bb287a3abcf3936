//! The sentences for a workload of which only some pods have a place.

use model::text::counted;

use super::Sentences;
use super::peers::place_by;
use crate::why::answer::Code;
use crate::why::reasons::ReplicasReason;

const MAX_NAMED_GROUPS: usize = 3;

pub(super) fn replicas(reason: &ReplicasReason<'_>) -> Sentences {
    match *reason {
        ReplicasReason::TooMany { placed, all, ref groups } => Sentences::new(
            Code::AtMax,
            format!("{}, even with every group as large as it may be.", never_run(placed, all)),
            match &groups[..groups.len().min(MAX_NAMED_GROUPS)] {
                [] => "Let a group grow for them, or run fewer.".to_owned(),
                named => format!("Raise the limit of {}, or run fewer.", named.join(" or ")),
            },
        ),
        ReplicasReason::KeptApart { placed, all, key, is_spread } => {
            let (code, rule) =
                if is_spread { (Code::Spread, "spread constraint") } else { (Code::Affinity, "anti-affinity") };
            Sentences::new(
                code,
                format!("{}, as their {rule} leaves no {} for more.", never_run(placed, all), place_by(key)),
                format!("Let a group add room in another {}, or make that rule a preference.", place_by(key)),
            )
        }
        ReplicasReason::TooFewVolumes { claim, volumes, all } => Sentences::new(
            Code::Volume,
            format!(
                "Each of its {all} pods needs a claim {claim}, and there is {} for those.",
                counted(volumes, "free volume")
            ),
            "Create more PersistentVolumes, or name a class that has a provisioner.",
        ),
        ReplicasReason::ClaimIsForOnePod { claim } => Sentences::new(
            Code::Volume,
            format!("Its pods share the claim {claim}, which is ReadWriteOncePod, so only one of them can run."),
            "Give each pod a claim of its own, as a StatefulSet does.",
        ),
        ReplicasReason::ClaimMayTieThem { claim } => Sentences::unknown(
            format!("Its pods are to keep apart, and share the claim {claim}, whose volume may tie all to one zone."),
            "Give each pod a claim of its own, as a StatefulSet does.",
        ),
        ReplicasReason::OnlySomeSure { placed, all } => Sentences::unknown(
            format!(
                "Only {placed} of its {all} pods are sure of a place, on the running Nodes and those that groups would add."
            ),
            "Check that the groups which suit it may grow enough for the rest.",
        ),
    }
}

fn never_run(placed: usize, all: usize) -> String {
    format!("At most {placed} of its {all} pods have a place, and {} can never run", all - placed)
}
