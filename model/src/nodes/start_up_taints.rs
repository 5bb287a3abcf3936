//! Taints that a Node has only while it starts. No pod tolerates them.

use super::Conventions;
use crate::syntax::label;
use crate::syntax::taint::Taint;

/// Whether cluster-autoscaler leaves the taint out of its predictions, with no flag given.
pub fn is_dropped_by_autoscaler(key: &str) -> bool {
    const KEYS: [&str; 4] = [
        "node.cloudprovider.kubernetes.io/uninitialized",
        "node.kubernetes.io/network-unavailable",
        "node.kubernetes.io/not-ready",
        "node.kubernetes.io/unreachable",
    ];
    let family = label::domain(key).and_then(|domain| domain.strip_suffix("-taint.cluster-autoscaler.kubernetes.io"));
    KEYS.contains(&key) || matches!(family, Some("startup" | "status" | "ignore"))
}

pub fn is_start_up_taint(key: &str, conventions: &dyn Conventions) -> bool {
    const DOMAINS: [&str; 4] = [
        "startup-taint.cluster-autoscaler.kubernetes.io",
        "status-taint.cluster-autoscaler.kubernetes.io",
        "ignore-taint.cluster-autoscaler.kubernetes.io",
        "readiness.k8s.io",
    ];
    is_dropped_by_autoscaler(key)
        || matches!(key, "node.cluster.x-k8s.io/uninitialized" | "karpenter.sh/unregistered")
        || key.ends_with("/agent-not-ready")
        || DOMAINS.iter().any(|domain| label::is_under(label::prefix(key), domain))
        || conventions.ignores_taint(key)
}

pub fn repels_pods(taint: &Taint<'_>) -> bool {
    matches!(taint.effect, "NoSchedule" | "NoExecute")
}
