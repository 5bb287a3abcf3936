//! Which Nodes cluster-autoscaler takes for Nodes with GPUs.

use model::syntax::quantity::Quantity;

use crate::autoscaler::{Autoscaler, CLUSTER_API, Release};
use crate::cluster::Node;

const DEFAULT_GPU: &str = "nvidia.com/gpu";

/// Each resource, with the first release that takes it for a GPU.
const GPUS: [(&str, Release); 5] = [
    (DEFAULT_GPU, Release::new(0, 0)),
    ("habana.ai/gaudi", Release::new(34, 3)),
    ("gpu.intel.com/xe", Release::new(35, 0)),
    ("amd.com/gpu", Release::new(34, 3)),
    ("microsoft.com/directx", Release::new(34, 3)),
];

/// Each provider, with the label that marks a Node as one with GPUs before those are reported.
const LABELS: [(&str, &str); 5] = [
    (CLUSTER_API, "cluster-api/accelerator"),
    ("aws", "k8s.amazonaws.com/accelerator"),
    ("azure", "kubernetes.azure.com/accelerator"),
    ("gce", "cloud.google.com/gke-accelerator"),
    ("hetzner", "hcloud/gpu-node"),
];

/// Until this release, Azure's label had no domain.
const AZURE_HAS_A_DOMAIN_SINCE: Release = Release::new(31, 0);

/// The resource that stands for the Node's GPUs.
pub(super) fn of(node: &Node, autoscaler: &Autoscaler) -> Option<&'static str> {
    let mut known = GPUS.into_iter().filter(|(_, since)| autoscaler.release >= *since).map(|(gpu, _)| gpu);
    let reported = known.find(|gpu| node.status.allocatable.of(gpu) > Quantity::ZERO);
    reported.or_else(|| has_label(node, autoscaler).then_some(DEFAULT_GPU))
}

/// GKE marks a Node whose GPUs are handed out by dynamic resource allocation.
pub(super) fn are_allocated_dynamically(node: &Node) -> bool {
    node.metadata.label("cloud.google.com/gke-gpu-dra-driver") == Some("true")
}

/// Where the provider is not known, it is taken to be the one whose label the Node has.
fn has_label(node: &Node, autoscaler: &Autoscaler) -> bool {
    let is_cluster_apis = !node.metadata.annotations.cluster_name.is_empty();
    let provider = autoscaler.options.provider.as_deref().or(is_cluster_apis.then_some(CLUSTER_API));
    if provider == Some("azure") && autoscaler.release < AZURE_HAS_A_DOMAIN_SINCE {
        return node.metadata.label("accelerator").is_some();
    }
    let mut labels = LABELS.into_iter().filter(|(owner, _)| provider.is_none_or(|provider| provider == *owner));
    labels.any(|(_, key)| node.metadata.label(key).is_some())
}
