//! What keeps Karpenter from consolidating a Node.

use std::time::Duration;

use model::document::pointer;
use model::syntax::{cron, duration};

use super::budgets;
use super::room::Room;
use crate::Place;
use crate::cluster::{DO_NOT_DISRUPT, Pod, condition};
use crate::scheduling::Taint;
use crate::why::groups::{Group, NodePool};
use crate::why::reason::{Code, Findings, Reason};
use crate::why::scene::{RunningNode, Scene};

pub(super) fn holds<'s>(scene: &Scene<'s>, group: &Group, pool: &NodePool, at: usize, room: &Room<'s>) -> Findings {
    let running = &scene.nodes[at];
    let mut findings = Findings::default();
    if pool.is_static {
        let message = "Its NodePool is static, and keeps spec.replicas Nodes.";
        findings
            .add(Reason::new(Code::NotAutoscaled, message, "Lower spec.replicas.").at(group.field("/spec/replicas")));
        return findings;
    }
    let moves =
        |pod: &&Pod| !pod.is_owned_by("DaemonSet") && !pod.is_owned_by("Node") && !pod.metadata.is_being_deleted();
    let moving = || running.pods.iter().copied().filter(moves);
    let occupant = moving().find(|pod| is_costly_to_evict(pod));
    if !pool.details.consolidates_empty {
        let reason =
            Reason::new(Code::Disabled, "Its NodePool has consolidateAfter: Never.", "Write a duration, such as 5m.");
        findings.add(reason.at(group.field("/spec/disruption/consolidateAfter")));
    } else if let Some(pod) = occupant.filter(|_| !pool.details.consolidates_underused) {
        let message = format!("Its NodePool removes only empty Nodes, and Pod {} is on it.", pod.metadata.full_name());
        let reason = Reason::new(Code::Disabled, message, "Write consolidationPolicy: WhenEmptyOrUnderutilized.");
        findings.add(reason.at(group.field("/spec/disruption/consolidationPolicy")));
    }
    findings.extend(closed_budgets(pool, occupant.is_none()));
    if is_drifted(scene, running) {
        findings.cast_doubt(Reason::unknown(
            "It has drifted from its NodePool, so Karpenter may replace it.",
            "See: kubectl get nodeclaims",
        ));
    }
    findings.append(holds_in_any_pool(scene, running));
    if findings.certain.is_empty() {
        findings.extend(room.for_pods(scene, at, moving()).map(|reason| match reason.code {
            Code::NoRoom => {
                let message = format!(
                    "{} Karpenter may still replace the Node, if its catalogue has a cheaper one.",
                    reason.message
                );
                Reason { code: Code::Unknown, message, ..reason }
            }
            _ => reason,
        }));
    }
    findings
}

pub(super) fn holds_in_any_pool<'s>(scene: &Scene<'s>, running: &RunningNode<'s>) -> Findings {
    let (mut findings, node) = (Findings::default(), running.node);
    if node.metadata.annotations.do_not_disrupt == "true" {
        let remedy = format!("Run: kubectl annotate node {} {DO_NOT_DISRUPT}-", node.name());
        let place = Place::new(node.object, "/metadata/annotations").child(DO_NOT_DISRUPT);
        findings.add(Reason::new(Code::Disabled, format!("It has the annotation {DO_NOT_DISRUPT}."), remedy).at(place));
    }
    let disrupted = Taint::no_schedule("karpenter.sh/disrupted");
    for pod in running.pods.iter().filter(|pod| !pod.metadata.is_being_deleted()) {
        findings.extend(protection(scene, pod));
        // Karpenter leaves these on the Node until it is gone.
        if !pod.is_owned_by("Node") && !pod.needs.tolerates(&disrupted) {
            findings.extend(budgets::refusal(scene, pod, true));
        }
    }
    findings
}

fn protection<'s>(scene: &Scene<'s>, pod: &'s Pod) -> Option<Reason> {
    let value = &pod.metadata.annotations.do_not_disrupt;
    let lasts = match duration::parse(value).filter(|nanoseconds| *nanoseconds > 0) {
        Some(nanoseconds) => {
            let until = pod.started.0.and_then(|started| started.checked_add(Duration::from_nanos(nanoseconds as u64)));
            (until.is_none() || until > scene.input.now.0).then_some(", and has not run that long")?
        }
        None => (value == "true").then_some("")?,
    };
    let message = format!("Pod {} has {DO_NOT_DISRUPT}: \"{value}\"{lasts}.", pod.metadata.full_name());
    let place = scene.owners.place_of(pod, &pointer::join("/metadata/annotations", DO_NOT_DISRUPT));
    Some(Reason::new(Code::PodProtected, message, "Remove that annotation.").at(place))
}

/// A Node counts as empty if a very low priority or deletion cost cancels out each of its pods.
fn is_costly_to_evict(pod: &Pod) -> bool {
    let deletion_cost = pod.metadata.annotations.deletion_cost.parse().unwrap_or(0.0);
    1.0 + deletion_cost / f64::from(1 << 27) + f64::from(pod.priority.unwrap_or(0)) / f64::from(1 << 25) > 0.0
}

fn closed_budgets(pool: &NodePool, is_empty: bool) -> impl Iterator<Item = Reason> {
    let state = if is_empty { "empty" } else { "underused" };
    pool.details.budgets.iter().filter_map(move |placed| {
        let budget = &placed.value;
        let is_closed = budget.allows_none && if is_empty { budget.covers_empty } else { budget.covers_underused };
        let reason = match &budget.schedule {
            Some(schedule) if cron::parse(schedule).is_err() => {
                let message = format!(
                    "Karpenter cannot parse the schedule \"{schedule}\" in its NodePool, and so disrupts nothing."
                );
                Reason::new(Code::Budget, message, "Correct it; --explain karpenter-budget-invalid says how.")
            }
            _ if !is_closed => return None,
            Some(schedule) => {
                let message =
                    format!("A budget of its NodePool lets no {state} Node go for a time, from \"{schedule}\" in UTC.");
                Reason::unknown(message, "Wait for that time to end, or shorten it.")
            }
            None => Reason::new(
                Code::Budget,
                format!("A budget of its NodePool lets no {state} Node go."),
                "Write nodes: \"1\", or more.",
            ),
        };
        Some(reason.at(placed.place.clone()))
    })
}

fn is_drifted(scene: &Scene<'_>, running: &RunningNode<'_>) -> bool {
    let claim =
        running.node.metadata.owner_references.iter().find_map(|owner| scene.input.node_claims.get(&owner.name));
    claim
        .and_then(|claim| condition(&claim.status.conditions, "Drifted"))
        .is_some_and(|drifted| drifted.status == "True")
}
