//! What cluster-autoscaler does alike for every group, whichever provider gives it the group.

mod eviction;
mod gpus;
mod node_copies;
mod node_template;
mod stopped;
mod utilization;

use eviction::Evictions;
use model::syntax::quantity::Quantity;
pub(super) use node_copies::NodeCopies;
pub(super) use node_template::{NodeTemplate, TemplateGroup};
pub(super) use utilization::GroupThresholds;

use crate::autoscaler::{AutoscalerOptions, FlagSetting};
use crate::cluster::SCALE_DOWN_DISABLED;
use crate::scheduling::{Resources, is_device};
use crate::why::drain::Drain;
use crate::why::observed::autoscaler_health;
use crate::why::obstacles::{Obstacle, Obstacles};
use crate::why::reasons::{AutoscalerReason, NodeReason};
use crate::why::waiting::WaitingPod;
use crate::why::workload_cluster::{RunningNode, WorkloadCluster};

pub(super) struct ClusterAutoscaler<'c> {
    /// What keeps it from scaling any group, or may.
    pub stopped: Obstacles<'c>,
    cluster: &'c WorkloadCluster<'c>,
    options: &'c AutoscalerOptions,
    /// Of the Nodes that are not leaving, as its totals count it.
    capacity: Resources,
}

impl<'c> ClusterAutoscaler<'c> {
    pub(super) fn new(cluster: &'c WorkloadCluster<'c>) -> Self {
        let mut stopped = stopped::obstacles(cluster);
        // A fault in its command says more than that it does not run.
        stopped.extend(autoscaler_health(cluster).filter(|_| cluster.autoscaler.faults.is_empty()));
        Self {
            stopped,
            cluster,
            options: &cluster.autoscaler.options,
            capacity: cluster.staying_nodes().map(|running| &running.node.status.capacity).sum(),
        }
    }

    /// Why it adds no Node for this pod, in any group.
    pub(super) fn why_it_passes_over(&self, waiting: &WaitingPod<'c>) -> Option<Obstacle<'c>> {
        let cutoff = self.options.expendable_pods_priority_cutoff;
        let obstacle = match waiting.priority {
            None => Obstacle::possible(AutoscalerReason::PriorityClassMissing { name: &waiting.pod.priority_class }),
            Some(priority) if self.options.is_expendable(Some(priority)) => Obstacle::certain_if(
                self.cluster.autoscaler.has_known_flags(),
                AutoscalerReason::BelowPriorityCutoff { priority, cutoff },
            ),
            Some(_) => return None,
        };
        Some(obstacle.at(waiting.place("/priorityClassName")))
    }

    /// The limits on the whole cluster that one more Node would pass. `capacity` gives that Node's, by resource.
    pub(super) fn totals_passed_by_one_more(&self, capacity: impl Fn(&str) -> Quantity) -> Obstacles<'c> {
        let mut obstacles = Obstacles::default();
        let (nodes, most) = (self.cluster.nodes.len(), &self.options.max_nodes_total);
        if most.value > 0 && nodes as i64 >= most.value {
            let reason = AutoscalerReason::AtMaxNodesTotal { nodes, most: most.value };
            obstacles.add(Obstacle::certain(reason).at(most.place.clone()));
        }
        for total in &self.options.totals {
            let after = self.capacity.of(total.resource) + capacity(total.resource);
            if after > total.unit.times(total.max) {
                let reason = AutoscalerReason::AboveTotal { total, needed: after.in_units_of(total.unit) };
                obstacles.add(Obstacle::certain(reason).at(total.place.clone()));
            }
        }
        obstacles
    }

    /// How many more such Nodes those limits allow.
    pub(super) fn headroom_under_totals(&self, capacity: impl Fn(&str) -> Quantity) -> usize {
        let most = self.options.max_nodes_total.value;
        let by_count = (most > 0).then(|| (most as usize).saturating_sub(self.cluster.nodes.len()));
        let by_totals =
            self.options.totals.iter().filter(|total| capacity(total.resource) > Quantity::ZERO).map(|total| {
                let left = total.unit.times(total.max) - self.capacity.of(total.resource);
                left.divided_by(capacity(total.resource)).max(0) as usize
            });
        by_totals.chain(by_count).min().unwrap_or(usize::MAX)
    }

    pub(super) fn doubt_about_gpu_total(&self, waiting: &WaitingPod<'_>) -> Option<Obstacle<'c>> {
        let asks_for_devices = || waiting.constraints.requests.positive().any(|(resource, _)| is_device(resource));
        (self.options.has_gpu_total && asks_for_devices()).then(|| Obstacle::possible(AutoscalerReason::HasGpuTotal))
    }

    /// All that holds a Node of a group that it scales. `of_group` is what the group's own limits add.
    pub(super) fn obstacles_to_removal(
        &self,
        running: &'c RunningNode<'c>,
        of_group: Obstacles<'c>,
        thresholds: Option<&GroupThresholds<'c>>,
        drain: &Drain<'c>,
    ) -> Obstacles<'c> {
        let mut obstacles = of_group;
        obstacles.extend(self.totals_undercut_without(running));
        obstacles.extend(switched_off(&self.options.scale_down_enabled));
        if running.node.is_unready() {
            obstacles.extend(switched_off(&self.options.scale_down_unready_enabled));
        }
        obstacles.extend(utilization::busy(self.cluster, running, thresholds));
        obstacles.extend(disabled_by_annotation(running));

        let Evictions { refusals, moving } = Evictions::of_node(self.cluster, running);
        obstacles.append(refusals);
        // The search for room is the costly part, and can add nothing to a verdict that is certain.
        if !obstacles.has_certain() {
            obstacles.extend(drain.obstacle(running, &moving));
        }
        obstacles
    }

    /// What holds a Node whatever its group's limits and options are.
    pub(super) fn obstacles_in_any_group(&self, running: &'c RunningNode<'c>) -> Obstacles<'c> {
        let mut obstacles = Obstacles::from_iter(disabled_by_annotation(running));
        obstacles.append(Evictions::of_node(self.cluster, running).refusals);
        obstacles
    }

    fn totals_undercut_without(&self, running: &RunningNode<'_>) -> impl Iterator<Item = Obstacle<'c>> {
        self.options.totals.iter().filter_map(|total| {
            let after = self.capacity.of(total.resource) - running.node.status.capacity.of(total.resource);
            let reason = AutoscalerReason::BelowTotal { total, left: after.divided_by(total.unit) };
            (after < total.unit.times(total.min)).then(|| Obstacle::certain(reason).at(total.place.clone()))
        })
    }
}

fn switched_off<'a>(switch: &FlagSetting<bool>) -> Option<Obstacle<'a>> {
    let reason = AutoscalerReason::SwitchedOff { flag: switch.flag };
    (!switch.value).then(|| Obstacle::certain(reason).at(switch.place.clone()))
}

fn disabled_by_annotation<'a>(running: &RunningNode<'a>) -> Option<Obstacle<'a>> {
    (running.node.metadata.annotations.scale_down_disabled == "true").then(|| {
        let reason = NodeReason::Annotated { node: running.name(), key: SCALE_DOWN_DISABLED };
        Obstacle::certain(reason).at(running.place("/metadata/annotations").child(SCALE_DOWN_DISABLED))
    })
}
