//! Whether a Node is too busy for cluster-autoscaler to consider removing it.

use model::syntax::quantity::Quantity;
use model::syntax::resource::{CPU, MEMORY};

use crate::autoscaler::AutoscalerOptions;
use crate::cluster::{Node, Pod};
use crate::why::obstacles::Obstacle;
use crate::why::reasons::NodeReason;
use crate::why::workload_cluster::{RunningNode, WorkloadCluster};
use crate::{Place, ThresholdAnnotation};

const DEFAULT_GPU: &str = "nvidia.com/gpu";
const GPUS: [&str; 5] = [DEFAULT_GPU, "habana.ai/gaudi", "gpu.intel.com/xe", "amd.com/gpu", "microsoft.com/directx"];
/// It marks a Node as one with GPUs before those are reported.
const GPU_LABEL: &str = "cluster-api/accelerator";
/// From this version on, a Node that is exactly at the threshold may go.
const GOES_AT_THRESHOLD_SINCE: u32 = 35;

/// What a group sets in place of the autoscaler's flags.
pub(in crate::why::scalers) struct GroupThresholds<'g> {
    pub general: &'g ThresholdAnnotation,
    pub gpu: &'g ThresholdAnnotation,
    /// Where they would go.
    pub place: &'g Place,
}

/// How much of one resource a Node's pods request, as a part of 1.
struct Utilization {
    resource: &'static str,
    share: f64,
}

pub(super) fn busy<'a>(
    cluster: &WorkloadCluster<'_>,
    running: &RunningNode<'_>,
    of_group: &GroupThresholds<'a>,
) -> Option<Obstacle<'a>> {
    let autoscaler = &cluster.autoscaler;
    let options = &autoscaler.options;
    // Of a Node with GPUs, only those count.
    let gpu = gpu_of(running.node);
    let resources = gpu.map_or(vec![CPU, MEMORY], |gpu| vec![gpu]);
    let annotation = if gpu.is_some() { of_group.gpu } else { of_group.general };
    let flag = match gpu {
        Some(_) => &options.scale_down_gpu_utilization_threshold,
        None => &options.scale_down_utilization_threshold,
    };

    let each = resources.into_iter().filter_map(|resource| Utilization::of(running, resource, options));
    let Utilization { resource, share } = each.max_by(|a, b| a.share.total_cmp(&b.share))?;
    let threshold = annotation.share.as_ref().map_or(flag.value, |own| own.value);
    let is_busy = if autoscaler.minor >= GOES_AT_THRESHOLD_SINCE { share > threshold } else { share >= threshold };
    is_busy.then(|| {
        let place = annotation.share.as_ref().map(|own| &own.place).or(flag.place.as_ref()).unwrap_or(of_group.place);
        let reason = NodeReason::Busy { resource, share, threshold, threshold_key: &annotation.key };
        Obstacle::certain_if(autoscaler.has_known_flags(), reason).at(place.clone())
    })
}

fn gpu_of(node: &Node) -> Option<&'static str> {
    let reported = GPUS.into_iter().find(|gpu| node.status.allocatable.of(gpu) > Quantity::ZERO);
    reported.or(node.metadata.label(GPU_LABEL).map(|_| DEFAULT_GPU))
}

impl Utilization {
    /// `None` if the Node has none of the resource for the pods that count.
    fn of(running: &RunningNode<'_>, resource: &'static str, options: &AutoscalerOptions) -> Option<Self> {
        let mut available = running.node.status.allocatable.get(resource).filter(|has| *has > Quantity::ZERO)?;
        let mut requested = Quantity::ZERO;
        let counts = |pod: &&&Pod| !pod.metadata.is_being_deleted() && !options.is_expendable(pod.priority);
        for pod in running.pods.iter().filter(counts) {
            let amount = pod.constraints.requests.of(resource);
            let is_ignored = (options.ignore_daemonsets_utilization && pod.is_daemon())
                || (options.ignore_mirror_pods_utilization && pod.is_mirror());
            // What an ignored pod takes is as if the Node never had it.
            if is_ignored {
                available = available - amount;
            } else {
                requested = requested + amount;
            }
        }
        let share = requested.share_of(available);
        share.is_finite().then_some(Self { resource, share })
    }
}
