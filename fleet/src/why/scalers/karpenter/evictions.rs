//! Which pods Karpenter must move off a Node, and what it takes that to cost.

use crate::cluster::Pod;

const DELETION_COST_SCALE: f64 = (1 << 27) as f64;
const PRIORITY_SCALE: f64 = (1 << 25) as f64;
const MAX_COST: f64 = 10.0;

/// A pod that a Node owns stands for a static pod.
pub(super) fn needs_another_node(pod: &Pod) -> bool {
    !pod.is_owned_by("DaemonSet") && !pod.is_owned_by("Node") && !pod.metadata.is_being_deleted()
}

/// It starts at 1, and a very low priority or deletion cost brings it down to 0.
pub(super) fn cost_of(pod: &Pod) -> f64 {
    let deletion_cost = pod.metadata.annotations.deletion_cost.parse().unwrap_or(0.0);
    let cost = 1.0 + deletion_cost / DELETION_COST_SCALE + f64::from(pod.priority.unwrap_or(0)) / PRIORITY_SCALE;
    if cost > 0.0 { cost.min(MAX_COST) } else { 0.0 }
}
