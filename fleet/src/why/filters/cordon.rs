//! A cordoned Node takes only the pods that tolerate it.

use super::filter::{Filter, Misfit, Objection};
use super::node_info::NodeInfo;
use super::pod_info::PodInfo;
use crate::scheduling::Taint;
use crate::why::reasons::RunningNodeReason;
use crate::why::workload_cluster::WorkloadCluster;

pub(super) fn prepare<'c>(pod: &PodInfo<'c>, _: &'c WorkloadCluster<'c>) -> Option<Box<dyn Filter + 'c>> {
    Some(Box::new(CordonFilter { is_tolerated: pod.constraints.tolerates(&Taint::no_schedule(Taint::UNSCHEDULABLE)) }))
}

struct CordonFilter {
    is_tolerated: bool,
}

impl Filter for CordonFilter {
    fn check<'a>(&'a self, node: &NodeInfo<'a>, raise: &mut dyn FnMut(Objection<'a>)) {
        let Some(running) = node.running else { return };
        if running.node.spec.unschedulable && !self.is_tolerated {
            raise(Objection::fail(Misfit::Other(RunningNodeReason::Cordoned { node: running.name() }.into())));
        }
    }
}
