//! Taints that a Node has only while it starts. No pod tolerates them.

use super::Conventions;
use crate::syntax::label;
use crate::syntax::taint::Taint;

/// Kubernetes puts these on a Node that is not ready yet.
const UNTIL_READY: [&str; 4] = [
    "node.cloudprovider.kubernetes.io/uninitialized",
    "node.kubernetes.io/network-unavailable",
    "node.kubernetes.io/not-ready",
    "node.kubernetes.io/unreachable",
];

/// These mark a state of one Node that ran well before.
const OF_A_PASSING_STATE: [&str; 9] = [
    "ToBeDeletedByClusterAutoscaler",
    "DeletionCandidateOfClusterAutoscaler",
    "node.kubernetes.io/unschedulable",
    "node.kubernetes.io/memory-pressure",
    "node.kubernetes.io/disk-pressure",
    "node.kubernetes.io/pid-pressure",
    "node.cloudprovider.kubernetes.io/shutdown",
    "cloud.google.com/impending-node-termination",
    "NodeWithImpairedVolumes",
];

const AUTOSCALERS_DOMAINS: [&str; 3] = [
    "startup-taint.cluster-autoscaler.kubernetes.io",
    "status-taint.cluster-autoscaler.kubernetes.io",
    "ignore-taint.cluster-autoscaler.kubernetes.io",
];

/// Whether cluster-autoscaler leaves the taint off its template Nodes, with no flag given.
pub fn is_dropped_by_autoscaler(key: &str) -> bool {
    UNTIL_READY.contains(&key)
        || OF_A_PASSING_STATE.contains(&key)
        || label::domain(key).is_some_and(|domain| AUTOSCALERS_DOMAINS.contains(&domain))
}

/// Whether Cluster API or Karpenter removes the taint once a new Node is set up.
pub fn is_removed_on_joining(key: &str) -> bool {
    matches!(key, "node.cluster.x-k8s.io/uninitialized" | "karpenter.sh/unregistered")
}

pub fn is_start_up_taint(key: &str, conventions: &dyn Conventions) -> bool {
    let mut domains = AUTOSCALERS_DOMAINS.into_iter().chain(["readiness.k8s.io"]);
    UNTIL_READY.contains(&key)
        || is_removed_on_joining(key)
        || key.ends_with("/agent-not-ready")
        || domains.any(|domain| label::is_under(label::prefix(key), domain))
        || conventions.ignores_taint(key)
}

pub fn repels_pods(taint: &Taint<'_>) -> bool {
    matches!(taint.effect, "NoSchedule" | "NoExecute")
}
