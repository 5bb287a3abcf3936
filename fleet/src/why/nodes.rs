//! Why a Node stays.

use model::syntax::quantity::Quantity;
use model::syntax::resource::{CPU, MEMORY};

use super::answer::{Code, NodeAnswer, WordedReason};
use super::drain::Drain;
use super::observed::{Conclusion, doubt_about};
use super::obstacles::{Obstacle, Obstacles};
use super::question::Question;
use super::reasons::{DrainReason, Immobility, NodeReason, Reason};
use super::scalers::Scalers;
use super::wording;
use super::workload_cluster::{Membership, RunningNode, WorkloadCluster};

/// Above this, a Node whose pods have no room elsewhere is simply in use. It is cluster-autoscaler's default threshold.
const WELL_USED_PERCENT: u32 = 50;

pub(super) fn answers<'a>(
    cluster: &'a WorkloadCluster<'a>,
    scalers: &'a Scalers<'a>,
    question: &Question<'_>,
) -> Vec<NodeAnswer> {
    let drain = Drain::new(cluster, scalers.expendable_below());
    let answer = |running: &'a RunningNode<'a>| {
        let obstacles = with_doubts(cluster, running, obstacles(cluster, scalers, &drain, running));
        let (verdict, used) = (obstacles.node_verdict(), percent_used(running));
        let deciding = obstacles.into_deciding();
        let is_full = used > Some(WELL_USED_PERCENT) && deciding.iter().any(|it| is_lack_of_room(&it.reason));
        let reasons = without_idle_advice(wording::reasons(deciding));
        let has = |code| reasons.iter().any(|reason| reason.code == code);
        let is_busy = (is_full || has(Code::Busy)) && !has(Code::Broken);
        let group = scalers.group_of(running).map(|group| group.name).or_else(|| name_of_missing_group(running));
        NodeAnswer { name: running.name().to_owned(), group: group.map(str::to_owned), used, verdict, is_busy, reasons }
    };
    cluster.nodes.iter().filter(|running| question.covers_node(running.name())).map(answer).collect()
}

fn obstacles<'a>(
    cluster: &'a WorkloadCluster<'a>,
    scalers: &'a Scalers<'a>,
    drain: &Drain<'a>,
    running: &'a RunningNode<'a>,
) -> Obstacles<'a> {
    let goes_with_its_group =
        matches!(running.membership, Membership::Group(at) if cluster.groups[at].group.details.is_being_deleted);
    if running.is_leaving || goes_with_its_group {
        return scalers.obstacles_to_leaving(running);
    }
    if let Some(group) = scalers.group_of(running) {
        return group.obstacles_to_removal(cluster, running, drain);
    }
    let mut obstacles = scalers.obstacles_whatever_the_group(running, drain);
    obstacles.add(why_it_has_no_group(cluster, running).at(running.place("")));
    obstacles
}

/// With the doubt that comes of a kind that could not be read.
fn with_doubts<'a>(
    cluster: &WorkloadCluster<'a>,
    running: &RunningNode<'_>,
    mut obstacles: Obstacles<'a>,
) -> Obstacles<'a> {
    if !obstacles.has_certain() {
        obstacles.extend(doubt_about(cluster.state, Conclusion::NodeIsFree));
    } else if !matches!(running.membership, Membership::ControlPlane)
        && let Some(doubt) = doubt_about(cluster.state, Conclusion::NodeStays)
    {
        obstacles.cast_doubt(doubt);
    }
    obstacles
}

fn is_lack_of_room(reason: &Reason<'_>) -> bool {
    use DrainReason::{CannotMove, CannotMoveUnlessReplaced, MayNotAllFit};
    matches!(
        reason,
        Reason::Drain(
            MayNotAllFit
                | CannotMove { cause: Immobility::NoRoom, .. }
                | CannotMoveUnlessReplaced { cause: Immobility::NoRoom, .. }
        )
    )
}

/// Whoever runs a Node outside any autoscaler means it to stay.
fn without_idle_advice(mut reasons: Vec<WordedReason>) -> Vec<WordedReason> {
    reasons.iter_mut().filter(|reason| reason.code == Code::NotAutoscaled).for_each(|reason| reason.remedy.clear());
    reasons
}

fn why_it_has_no_group<'a>(cluster: &WorkloadCluster<'_>, running: &'a RunningNode<'_>) -> Obstacle<'a> {
    if let Membership::ControlPlane = running.membership {
        return Obstacle::certain(NodeReason::InControlPlane);
    }
    match cluster.unknown_group_of(running) {
        Some(group) => Obstacle::possible(NodeReason::GroupUnknown(group)),

        None => Obstacle::certain(NodeReason::InNoGroup),
    }
}

fn name_of_missing_group<'a>(running: &RunningNode<'a>) -> Option<&'a str> {
    if let Membership::GroupNotInInput { name, .. } = running.membership { Some(name) } else { None }
}

/// Of its CPU or its memory, whichever is fuller.
fn percent_used(running: &RunningNode<'_>) -> Option<u32> {
    let percent = |resource| {
        let has = running.node.status.allocatable.get(resource).filter(|has| *has > Quantity::ZERO)?;
        Some(running.used.of(resource).times(100).share_of(has).round() as u32)
    };
    percent(CPU).max(percent(MEMORY))
}
