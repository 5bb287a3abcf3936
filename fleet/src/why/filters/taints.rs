//! The Node's taints, against the pod's tolerations.

use super::filter::{Filter, Misfit, Objection};
use super::node_info::NodeInfo;
use super::pod_info::PodInfo;
use crate::why::workload_cluster::WorkloadCluster;

pub(super) fn prepare<'c>(pod: &PodInfo<'c>, _: &'c WorkloadCluster<'c>) -> Option<Box<dyn Filter + 'c>> {
    Some(Box::new(TaintFilter { pod: pod.clone() }))
}

struct TaintFilter<'c> {
    pod: PodInfo<'c>,
}

impl Filter for TaintFilter<'_> {
    fn check<'a>(&'a self, node: &NodeInfo<'a>, raise: &mut dyn FnMut(Objection<'a>)) {
        for taint in node.taints.iter().filter(|taint| !self.pod.constraints.tolerates(taint)) {
            raise(Objection { misfit: Misfit::Taint(taint), is_certain: !self.pod.may_come_to_tolerate(taint) });
        }
    }
}
