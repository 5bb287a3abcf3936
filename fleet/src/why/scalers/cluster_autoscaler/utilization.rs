//! Whether a Node is too busy for cluster-autoscaler to consider removing it.

use model::syntax::quantity::Quantity;
use model::syntax::resource::{CPU, MEMORY};

use super::gpus;
use crate::autoscaler::{AutoscalerOptions, Release};
use crate::cluster::{ClusterState, Pod};
use crate::scheduling::UnjudgedPart;
use crate::why::obstacles::Obstacle;
use crate::why::reasons::{DeviceReason, NodeReason};
use crate::why::workload_cluster::{RunningNode, WorkloadCluster};
use crate::{Place, ThresholdAnnotation};

/// With these releases, a Node that is exactly at the threshold may go.
const GOES_AT_THRESHOLD: [Release; 3] = [Release::new(32, 6), Release::new(33, 4), Release::new(34, 3)];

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
    of_group: Option<&GroupThresholds<'a>>,
) -> Option<Obstacle<'a>> {
    let autoscaler = &cluster.autoscaler;
    let options = &autoscaler.options;
    let gpu = gpus::of(running.node, autoscaler);
    let annotation = of_group.map(|it| if gpu.is_some() { it.gpu } else { it.general });
    let own = annotation.and_then(|annotation| annotation.share.as_ref());
    let flag = match gpu {
        Some(_) => &options.scale_down_gpu_utilization_threshold,
        None => &options.scale_down_utilization_threshold,
    };

    // Of a Node with GPUs, or else with devices of any kind, only those count.
    let utilization = match gpu.filter(|_| !gpus::are_allocated_dynamically(running.node)) {
        Some(gpu) => Utilization::of(running, gpu, options),
        None if autoscaler.counts_devices() => match Utilization::of_devices(running, cluster.state) {
            Ok(of_devices) => of_devices.or_else(|| Utilization::of_cpu_or_memory(running, options)),
            Err(doubt) => return Some(Obstacle::possible(doubt)),
        },
        None => Utilization::of_cpu_or_memory(running, options),
    };
    let Utilization { resource, share } = utilization?;
    let threshold = own.map_or(flag.value, |own| own.value);
    let is_busy =
        if autoscaler.release.has_change_of(&GOES_AT_THRESHOLD) { share > threshold } else { share >= threshold };
    is_busy.then(|| {
        let place = own.map(|own| &own.place).or(flag.place.as_ref()).or(of_group.map(|it| it.place));
        let reason = NodeReason::Busy { resource, share, threshold, threshold_key: annotation.map(|it| &*it.key) };
        Obstacle::certain_if(autoscaler.has_known_flags(), reason).at(place.cloned())
    })
}

impl Utilization {
    fn of_cpu_or_memory(running: &RunningNode<'_>, options: &AutoscalerOptions) -> Option<Self> {
        let each = [CPU, MEMORY].into_iter().filter_map(|resource| Self::of(running, resource, options));
        each.max_by(|a, b| a.share.total_cmp(&b.share))
    }

    /// `None` if the Node has no devices of its own.
    fn of_devices(running: &RunningNode<'_>, state: &ClusterState) -> Result<Option<Self>, DeviceReason<'static>> {
        let devices = &state.devices;
        let claims_one = |pod: &&Pod| {
            pod.constraints.unjudged.contains(&UnjudgedPart::ResourceClaim)
                || pod.constraints.requests.positive().any(|(resource, _)| devices.stands_for_a_class(resource))
        };
        let are_claimed = running.pods.iter().any(claims_one);
        if are_claimed && !devices.has_slices() && !state.sight.is_listed("ResourceSlice") {
            return Err(DeviceReason::NotShown { missing: "resourceslices,resourceclaims" });
        }
        if !devices.are_on(running.name()) {
            return Ok(None);
        }
        if are_claimed && !devices.has_claims() && !state.sight.is_listed("ResourceClaim") {
            return Err(DeviceReason::NotShown { missing: "resourceclaims" });
        }
        let share = devices.share_allocated_on(running.name()).ok_or(DeviceReason::Overlap)?;
        Ok(Some(Self { resource: "devices", share }))
    }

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
