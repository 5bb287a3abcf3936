//! The sentences for a workload of which only some pods have a place.

use model::text::counted;

use super::Sentences;
use super::peers::place_by;
use crate::why::answer::Code;
use crate::why::reasons::{ReplicasReason, Rival};

const MAX_NAMED_GROUPS: usize = 3;

pub(super) fn replicas(reason: &ReplicasReason<'_>) -> Sentences {
    match *reason {
        ReplicasReason::TooMany { placed, all, ref groups } => Sentences::new(
            Code::AtMax,
            format!("{}, even with every group as large as it may be.", never_run(placed, all)),
            make_room(groups),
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
        ReplicasReason::NotSureTogether { ref groups, ref rivals, has_more_rivals } => {
            let room = some_of(groups).map_or("on the running Nodes".to_owned(), |names| format!("in {names}"));
            let named = |Rival { kind, namespace, name }: &Rival<'_>| format!("{kind} {namespace}/{name}");
            let rivals = Vec::from_iter(rivals.iter().map(named)).join(", ");
            let more = if has_more_rivals { " and more" } else { "" };
            Sentences::unknown(
                format!(
                    "It fits by itself, but competes for room {room} with {rivals}{more}. Not all their pods are sure of a place."
                ),
                make_room(groups),
            )
        }
    }
}

fn make_room(groups: &[&str]) -> String {
    match some_of(groups) {
        None => "Let a group grow for them, or run fewer.".to_owned(),
        Some(names) => format!("Raise the limit of {names}, or run fewer."),
    }
}

/// `None` if there are none.
fn some_of(groups: &[&str]) -> Option<String> {
    (!groups.is_empty()).then(|| groups[..groups.len().min(MAX_NAMED_GROUPS)].join(" or "))
}

fn never_run(placed: usize, all: usize) -> String {
    format!("At most {placed} of its {all} pods have a place, and {} can never run", all - placed)
}
