//! What cluster-autoscaler has done about a Node that nothing seems to hold.

use std::time::Duration;

use crate::cluster::{GroupStatus, Pod};
use crate::why::obstacles::Obstacle;
use crate::why::reasons::ObservedReason;
use crate::why::workload_cluster::{RunningNode, WorkloadCluster};

/// The autoscaler tries again much sooner, so an older failure has been overcome.
const FAILURE_MEMORY: Duration = Duration::from_secs(30 * 60);
/// It does not look for Nodes to remove so soon after it has added one.
const DELAY_AFTER_ADD: Duration = Duration::from_secs(10 * 60);
const CANDIDATE_TAINT: &str = "DeletionCandidateOfClusterAutoscaler";

/// `status` is what the autoscaler reports of the Node's group.
pub(in crate::why) fn removal_history<'c>(
    cluster: &WorkloadCluster<'c>,
    running: &RunningNode<'c>,
    status: Option<&GroupStatus>,
) -> Option<Obstacle<'c>> {
    let (state, node) = (cluster.state, running.node);
    let failure = state.events.latest("Node", "", node.name(), &["ScaleDownFailed"]);
    if let Some(event) = failure.filter(|event| state.now.since(event.last).is_some_and(|age| age < FAILURE_MEMORY)) {
        return Some(Obstacle::certain(ObservedReason::RemovalFailed { words: &event.message }).at(running.place("")));
    }
    let is_candidate = node.spec.taints.iter().any(|taint| taint.key == CANDIDATE_TAINT);
    let is_settled = state.now.since(node.metadata.creation_timestamp).is_some_and(|age| age > DELAY_AFTER_ADD);
    if status?.scale_down.status != "NoCandidates" || is_candidate || !is_settled {
        return None;
    }
    let is_unguarded = |pod: &&'c Pod| {
        pod.metadata.namespace == "kube-system"
            && !pod.is_daemon()
            && !pod.is_mirror()
            && cluster.budgets_over(pod).next().is_none()
    };
    let system_pods = running.pods.iter().copied().filter(is_unguarded).collect();
    Some(Obstacle::possible(ObservedReason::NoCandidate { system_pods }).at(state.autoscaler_status()?.place()))
}
