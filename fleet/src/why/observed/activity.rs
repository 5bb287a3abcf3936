//! Whether a group's new machines are on their way, or fail.

use std::time::Duration;

use super::evidence::{Evidence, EvidenceByGroup};
use super::failure::Timeline;
use super::launches::Launch;
use crate::cluster::{GroupStatus, Timestamp};
use crate::why::obstacles::Obstacle;
use crate::why::reasons::LaunchStage;
use crate::why::workload_cluster::{CloudScaling, WorkloadCluster};
use crate::{Place, ScaledKind};

/// How long Karpenter waits for a Node to register.
const REGISTRATION_TIME: Duration = Duration::from_secs(15 * 60);

#[derive(Default)]
pub(in crate::why) struct GroupActivity<'c> {
    pub failure: Option<Obstacle<'c>>,
    /// When that last showed.
    pub failed_at: Timestamp,
    /// How many machines are on their way, and are not late.
    pub coming: usize,
    /// What an autoscaler calls them in a Pod's Events: each NodeClaim by its name, or all by their group's.
    pub names_of_coming: Vec<&'c str>,
    /// What the autoscaler reports of the group.
    pub status: Option<&'c GroupStatus>,
}

impl<'c> GroupActivity<'c> {
    /// For the cluster's groups, and then for its cloud groups.
    pub(in crate::why) fn of_all(cluster: &'c WorkloadCluster<'c>) -> Vec<Self> {
        let mut evidence = EvidenceByGroup::gather(cluster.state);
        let provision_time = cluster.autoscaler.options.max_node_provision_time;
        let mut all = Vec::new();
        for group in &cluster.groups {
            let patience = if group.group.id.kind == ScaledKind::NodePool { REGISTRATION_TIME } else { provision_time };
            all.push(Self::new(cluster, evidence.take(group), &group.nodes, patience, &group.group.place));
        }
        for group in &cluster.cloud_groups.all {
            all.push(match &group.scaling {
                CloudScaling::Autoscaled(reported) => {
                    let evidence = evidence.take_named(reported.name);
                    Self::new(cluster, evidence, &group.nodes, provision_time, &reported.place)
                }
                _ => Self::default(),
            });
        }
        all
    }

    /// `patience` is how long a machine may take.
    fn new(
        cluster: &WorkloadCluster<'c>,
        mut evidence: Evidence<'c>,
        nodes: &[usize],
        patience: Duration,
        place: &Place,
    ) -> Self {
        let nodes = || nodes.iter().map(|at| cluster.nodes[*at].node);
        let at_work = || nodes().filter(|node| !node.is_unready() && !node.is_starting_under_karpenter());
        let last_success = at_work().map(|node| node.metadata.creation_timestamp).max().unwrap_or_default();
        let timeline = Timeline { now: cluster.state.now, last_success, patience };
        if !evidence.launches.iter().any(|launch| launch.stage == LaunchStage::BecomeReady) {
            evidence.launches.extend(nodes().filter_map(Launch::of_node));
        }
        let Evidence { ref launches, status, .. } = evidence;
        let coming: Vec<_> = launches.iter().filter(|launch| !timeline.is_stuck(launch)).collect();
        let failure = timeline.failure(&evidence, &coming);
        let in_progress = status.filter(|it| it.scale_up.status == "InProgress" && launches.is_empty());
        let awaited = in_progress.and_then(|it| it.health.cloud_provider_target?.checked_sub(at_work().count()));
        Self {
            failed_at: failure.as_ref().map_or(timeline.now, |failure| failure.at),
            failure: failure.map(|it| Obstacle::certain_if(it.is_certain, it.reason).at(place.clone())),
            coming: awaited.unwrap_or(coming.len()),
            names_of_coming: coming.iter().map(|launch| launch.name).chain(status.map(|it| &*it.name)).collect(),
            status,
        }
    }
}
