//! Why a Node stays.

use model::syntax::quantity::Quantity;
use model::syntax::resource::{CPU, MEMORY};

use super::answer::NodeAnswer;
use super::drain::Drain;
use super::obstacles::{Obstacle, Obstacles};
use super::question::Question;
use super::reasons::{NodeReason, UnknownGroup};
use super::scalers::Scalers;
use super::wording;
use super::workload_cluster::{Membership, RunningNode, WorkloadCluster};

pub(super) fn answers(
    cluster: &WorkloadCluster<'_>,
    scalers: &Scalers<'_>,
    question: &Question<'_>,
) -> Vec<NodeAnswer> {
    let drain = Drain::new(cluster, |pod| scalers.is_expendable(pod));
    let answer = |running: &RunningNode<'_>| {
        let obstacles = obstacles(cluster, scalers, &drain, running);
        NodeAnswer {
            name: running.name().to_owned(),
            group: group_name(cluster, running).map(str::to_owned),
            used: percent_used(running),
            verdict: obstacles.node_verdict(),
            reasons: wording::reasons(obstacles.into_deciding()),
        }
    };
    cluster.nodes.iter().filter(|running| question.covers_node(running.name())).map(answer).collect()
}

fn obstacles<'a>(
    cluster: &'a WorkloadCluster<'a>,
    scalers: &'a Scalers<'a>,
    drain: &Drain<'a>,
    running: &'a RunningNode<'a>,
) -> Obstacles<'a> {
    match running.membership {
        _ if running.is_leaving => Obstacles::default(),
        Membership::Group(group) if cluster.groups[group].group.details.is_being_deleted => Obstacles::default(),
        Membership::Group(group) => scalers.of_group(group).obstacles_to_removal(running, drain),
        _ => {
            let mut obstacles = scalers.obstacles_whatever_the_group(running);
            obstacles.add(why_it_has_no_group(cluster, running).at(running.place("")));
            obstacles
        }
    }
}

fn why_it_has_no_group<'a>(cluster: &WorkloadCluster<'_>, running: &'a RunningNode<'_>) -> Obstacle<'a> {
    if let Membership::ControlPlane = running.membership {
        return Obstacle::certain(NodeReason::InControlPlane);
    }
    match cluster.unknown_group_of(running) {
        Some(group) => Obstacle::possible(NodeReason::GroupUnknown(group)),
        // With no group at all in the input, nothing says what scales this cluster.
        None if cluster.groups.is_empty() => {
            Obstacle::possible(NodeReason::GroupUnknown(UnknownGroup::MayBeAnotherProviders))
        }
        None => Obstacle::certain(NodeReason::InNoGroup),
    }
}

fn group_name<'a>(cluster: &WorkloadCluster<'a>, running: &RunningNode<'a>) -> Option<&'a str> {
    match running.membership {
        Membership::Group(group) => Some(&cluster.groups[group].group.id.name),
        Membership::GroupNotInInput { name, .. } => Some(name),
        Membership::OnlyOwnerNamed(_) | Membership::ControlPlane | Membership::Foreign => None,
    }
}

/// Of its CPU or its memory, whichever is fuller.
fn percent_used(running: &RunningNode<'_>) -> Option<u32> {
    let percent = |resource| {
        let has = running.node.status.allocatable.get(resource).filter(|has| *has > Quantity::ZERO)?;
        Some(running.used.of(resource).times(100).share_of(has).round() as u32)
    };
    percent(CPU).max(percent(MEMORY))
}
