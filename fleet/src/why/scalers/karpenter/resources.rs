//! Whether Karpenter knows of the resources that a pod requests.
//!
//! A device plugin adds its resource to a Node that runs, so a Node does not show that its instance type has it.

use model::objects::node_pool::cloud::Cloud;
use model::syntax::resource::{CPU, MEMORY, PODS};

use super::pool::KarpenterPool;
use crate::why::obstacles::Obstacle;
use crate::why::reasons::NodePoolReason;
use crate::why::waiting::WaitingPod;

const IN_EVERY_CATALOGUE: [&str; 4] = [CPU, MEMORY, PODS, "ephemeral-storage"];
/// Some of these may be in a provider's catalogue, and it then gives them to the instance types that have them.
const HARDWARE: [&str; 8] = [
    "nvidia.com/gpu",
    "amd.com/gpu",
    "habana.ai/gaudi",
    "aws.amazon.com/neuron",
    "aws.amazon.com/neuroncore",
    "vpc.amazonaws.com/efa",
    "vpc.amazonaws.com/pod-eni",
    "vpc.amazonaws.com/PrivateIPv4Address",
];

pub(super) fn not_in_catalogue<'a>(pool: KarpenterPool<'_>, waiting: &'a WaitingPod<'_>) -> Option<Obstacle<'a>> {
    let state = pool.cluster.state;
    let is_known = |resource: &str| {
        IN_EVERY_CATALOGUE.contains(&resource)
            || HARDWARE.contains(&resource)
            || state.resources_known_to_karpenter.contains(resource)
            || state.devices.stands_for_a_class(resource)
    };
    let (resource, _) = waiting.constraints.requests.positive().find(|(resource, _)| !is_known(resource))?;
    let is_certain = state.sight.is_listed("NodeOverlay")
        && Cloud::of_class(pool.view.node_class().group).is_some_and(Cloud::is_real);
    let reason = NodePoolReason::ResourceNotInCatalogue { resource, is_certain };
    Some(Obstacle::certain_if(is_certain, reason).at(waiting.place_of_requests()))
}
