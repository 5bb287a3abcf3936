//! Which conclusions rest on a kind that could not be read.

use crate::cluster::ClusterState;
use crate::why::obstacles::Obstacle;
use crate::why::reasons::ObservedReason;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::why) enum Conclusion {
    /// A Pod that is yet to be made is stored as its template has it.
    Admitted,
    NodeHasRoom,
    GroupGrows,
    NothingTakesIt,
    NodeIsFree,
    NodeStays,
}

pub(in crate::why) fn doubt_about(state: &ClusterState, conclusion: Conclusion) -> Option<Obstacle<'_>> {
    let (kind, _) = state.sight.unreadable().find(|(kind, _)| resting_on(kind).contains(&conclusion))?;
    Some(Obstacle::possible(ObservedReason::Unreadable { kind }))
}

fn resting_on(kind: &str) -> &'static [Conclusion] {
    use Conclusion::{Admitted, GroupGrows, NodeHasRoom, NodeIsFree, NodeStays, NothingTakesIt};
    match kind {
        "Pod" | "Node" => &[NodeHasRoom, GroupGrows, NothingTakesIt, NodeIsFree, NodeStays],
        // Where one of these is needed, the check that needs it says so.
        "PersistentVolumeClaim" | "PersistentVolume" | "StorageClass" | "Namespace" | "RuntimeClass" => &[],
        "ResourceSlice" | "ResourceClaim" | "NodeOverlay" => &[],
        // Their Pods are read without them.
        "ReplicaSet" | "ReplicationController" | "StatefulSet" | "Job" | "CronJob" => &[],
        "PriorityClass" | "LimitRange" => &[Admitted],
        "DeviceClass" => &[NothingTakesIt],
        "DaemonSet" => &[GroupGrows],
        "PodDisruptionBudget" => &[NodeIsFree, NodeStays],
        "Event" | "Machine" | "NodeClaim" => &[GroupGrows, NodeIsFree],
        // The groups, their templates, and the autoscaler with its status.
        _ => &[GroupGrows, NothingTakesIt, NodeIsFree, NodeStays],
    }
}
