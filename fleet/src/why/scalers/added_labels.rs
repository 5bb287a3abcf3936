//! The labels that a Node may get from elsewhere than its group's manifests.

use model::syntax::label;

use crate::why::workload_cluster::WorkloadCluster;

/// Clouds, distributions and device plugins label Nodes under these.
const VENDORS: [&str; 17] = [
    "amazonaws.com",
    "amd.com",
    "azure.com",
    "cattle.io",
    "gke.io",
    "google.com",
    "hetzner.cloud",
    "intel.com",
    "k0sproject.io",
    "k3s.io",
    "k8s.aws",
    "metal3.io",
    "nvidia.com",
    "openshift.io",
    "openstack.org",
    "talos.dev",
    "vmware.com",
];

/// AKS sets this one, which has no domain.
const AGENT_POOL: &str = "agentpool";

/// Whether kubelet, the cloud or an agent may give a Node this label.
pub(super) fn may_be_added(cluster: &WorkloadCluster<'_>, key: &str) -> bool {
    let is_kubernetes = label::is_reserved(key) && !label::prefix(key).ends_with("node-restriction.kubernetes.io");
    is_kubernetes
        || key == AGENT_POOL
        || label::domain(key).is_some_and(is_vendors)
        || cluster.has_undeclared_label(key)
}

/// Whether the domain is a vendor's, or looks like a storage driver's.
pub(super) fn is_vendors(domain: &str) -> bool {
    VENDORS.iter().any(|vendor| label::is_under(domain, vendor))
        || domain.split('.').any(|part| matches!(part, "topology" | "csi"))
}
