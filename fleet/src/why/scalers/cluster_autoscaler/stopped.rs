//! What keeps cluster-autoscaler from scaling any group at all.

use crate::why::obstacles::{Obstacle, Obstacles};
use crate::why::reasons::{AutoscalerReason, BadLimit};
use crate::why::workload_cluster::WorkloadCluster;
use crate::{DetailedGroup, Fact};

pub(super) fn obstacles<'c>(cluster: &'c WorkloadCluster<'c>) -> Obstacles<'c> {
    let autoscaler = &cluster.autoscaler;
    let mut obstacles = Obstacles::default();
    for fault in &autoscaler.faults {
        obstacles.add(Obstacle::certain(AutoscalerReason::Fault(&fault.value)).at(fault.place.clone()));
    }
    for fault in &autoscaler.possible_faults {
        obstacles.add(Obstacle::possible(AutoscalerReason::PossibleFault(&fault.value)).at(fault.place.clone()));
    }
    for word in &autoscaler.unresolved_words {
        let reason = AutoscalerReason::UnresolvedWord { written: &word.value };
        obstacles.add(Obstacle::possible(reason).at(word.place.clone()));
    }
    obstacles.extend(autoscaler.doubt.clone());
    obstacles.extend(discovers_no_group(cluster));
    obstacles.extend(groups_that_it_reads(cluster).into_iter().find_map(bad_limit));
    obstacles.extend(too_many_unready(cluster));
    obstacles
}

fn cluster_api_groups<'c>(cluster: &WorkloadCluster<'c>) -> impl Iterator<Item = &'c DetailedGroup<'c>> {
    cluster.groups.iter().map(|it| it.group).filter(|group| group.details.cluster_api().is_some())
}

fn discovers_no_group<'c>(cluster: &'c WorkloadCluster<'c>) -> Option<Obstacle<'c>> {
    let example = cluster_api_groups(cluster).next()?;
    if cluster_api_groups(cluster).any(|group| cluster.autoscaler.watches(group)) {
        return None;
    }
    let discovery = &cluster.autoscaler.options.discovery;
    Some(Obstacle::certain(AutoscalerReason::DiscoversNoGroup { discovery, example }).at(discovery.place.clone()))
}

fn groups_that_it_reads<'c>(cluster: &WorkloadCluster<'c>) -> Vec<&'c DetailedGroup<'c>> {
    let autoscaler = &cluster.autoscaler;
    if autoscaler.runner.is_some() && autoscaler.has_known_flags() {
        cluster.groups_of_fleet.iter().copied().filter(|group| autoscaler.watches(group)).collect()
    } else {
        // Without its flags, nothing says that it watches other Clusters.
        cluster_api_groups(cluster).collect()
    }
}

/// The Cluster API provider gives up on all groups at one whose limits it refuses.
fn bad_limit<'c>(group: &'c DetailedGroup<'c>) -> Option<Obstacle<'c>> {
    let details = group.details.cluster_api()?;
    let stopped_by = |limit| Obstacle::certain(AutoscalerReason::StoppedByLimit { group, limit });
    if details.min.value == Fact::Invalid {
        return Some(stopped_by(BadLimit::MinIsNoCount).at(details.min.place.clone()));
    }
    if details.max.value == Fact::Invalid {
        return Some(stopped_by(BadLimit::MaxIsNoCount).at(details.max.place.clone()));
    }
    let (min, max) = (details.min.count()?, details.max.count()?);
    let limit = match details.max.value {
        _ if min <= max => return None,
        Fact::Unset => BadLimit::MinWithoutMax { min, max_key: &details.max.key },
        _ => BadLimit::MinAboveMax { min, max },
    };
    Some(stopped_by(limit).at(details.min.place.clone()))
}

fn too_many_unready<'c>(cluster: &WorkloadCluster<'_>) -> Option<Obstacle<'c>> {
    let options = &cluster.autoscaler.options;
    let all = cluster.nodes.len();
    let unready = cluster.nodes.iter().filter(|running| running.node.is_unready()).count();
    let is_unhealthy = unready as i64 > options.ok_total_unready_count
        && unready as f64 > options.max_total_unready_percentage / 100.0 * all as f64;
    is_unhealthy.then(|| Obstacle::possible(AutoscalerReason::TooManyUnready { unready, all }))
}
