//! The constraints that no other filter judges: pod affinity, spread, claims, host ports and other schedulers.
//!
//! Its answer is unknown for every Node, so it is given once for the pod. A new filter takes its part out of this one.

use super::filter::{Filter, Objection};
use super::node_info::NodeInfo;
use super::pod_info::PodInfo;
use crate::scheduling::UnjudgedPart;
use crate::why::workload_cluster::WorkloadCluster;

pub(super) fn prepare<'c>(pod: &PodInfo<'c>, cluster: &'c WorkloadCluster<'c>) -> Box<dyn Filter + 'c> {
    let mut parts = pod.constraints.unjudged.clone();
    // What the pod itself has says more, and is cheaper to find.
    if parts.is_empty() && cluster.repels(pod.pod) {
        parts.push(UnjudgedPart::RepelledByAnotherPod);
    }
    Box::new(SchedulerOnlyFilter { parts })
}

struct SchedulerOnlyFilter {
    parts: Vec<UnjudgedPart>,
}

impl Filter for SchedulerOnlyFilter {
    /// No one Node is any more in doubt than the others.
    fn check<'a>(&'a self, _: &NodeInfo<'a>, _: &mut dyn FnMut(Objection<'a>)) {}

    fn unjudged(&self) -> &[UnjudgedPart] {
        &self.parts
    }
}
