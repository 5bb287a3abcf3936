//! Whether workloads that each have a place by themselves also have one together.
//!
//! They are placed one after another, on what is sure. Another order may get further, so a failure is only a doubt.

// Each module uses only those above it.
mod contender;
mod ledger;
mod related;

mod turn;

pub(super) use contender::{Contender, SuitedGroup};
use ledger::Ledger;

use super::reasons::ReplicasReason;
use super::workload_cluster::WorkloadCluster;

const MAX_NAMED_RIVALS: usize = 3;

/// For each contender, why it may lose its place to the others. `None` if it keeps it.
pub(super) fn doubts<'a>(
    cluster: &'a WorkloadCluster<'a>,
    contenders: &[Contender<'a>],
) -> Vec<Option<ReplicasReason<'a>>> {
    let mut doubts = vec![None; contenders.len()];
    if contenders.len() < 2 {
        return doubts;
    }
    let related = related::of_each(contenders);
    let mut ledger = Ledger::new(contenders.len());
    for position in contender::in_order_of_placing(contenders) {
        let contender = &contenders[position];
        let searched = turn::take(cluster, contenders, position, &related[position], &mut ledger);
        let Some(sites) = searched.filter(|_| !contender.is_settled) else { continue };

        let has_pods = |other: &usize| !ledger.placed[*other].is_empty();
        let peers: Vec<_> = related[position].iter().copied().filter(has_pods).collect();
        let mut rivals = Vec::new();
        for other in sites.iter().flat_map(|site| ledger.takers_of(*site)).chain(&peers).filter(|it| **it != position) {
            if rivals.len() > MAX_NAMED_RIVALS {
                break;
            }
            if !rivals.contains(other) {
                rivals.push(*other);
            }
        }
        if rivals.is_empty() {
            // Nothing was taken from it, so its own answer stands.
            continue;
        }
        let reason = |rivals: &[usize]| ReplicasReason::NotSureTogether {
            groups: contender.groups.iter().map(|it| it.group.name).collect(),
            rivals: rivals.iter().take(MAX_NAMED_RIVALS).map(|other| contenders[*other].name()).collect(),
            has_more_rivals: rivals.len() > MAX_NAMED_RIVALS,
        };
        // Which of them goes without is up to the scheduler, so those that came first are no surer.
        let takers = sites.into_iter().flat_map(|site| ledger.newly_contested(site));
        for other in takers.chain(peers).filter(|other| !contenders[*other].is_settled) {
            doubts[other].get_or_insert_with(|| reason(&[position]));
        }
        doubts[position] = Some(reason(&rivals));
    }
    doubts
}
