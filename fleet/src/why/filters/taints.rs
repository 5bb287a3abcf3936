//! The Node's taints, against the pod's tolerations.

use std::rc::Rc;

use super::filter::{Filter, Misfit, Objection};
use super::node_info::NodeInfo;
use super::pod_info::{LaterTolerations, PodInfo};
use crate::scheduling::{PodConstraints, Taint, is_device};
use crate::why::workload_cluster::WorkloadCluster;

pub(super) fn prepare<'c>(pod: &PodInfo<'c>, _: &'c WorkloadCluster<'c>) -> Box<dyn Filter + 'c> {
    Box::new(TaintFilter { constraints: Rc::clone(&pod.constraints), later_tolerations: pod.later_tolerations })
}

struct TaintFilter {
    constraints: Rc<PodConstraints>,
    later_tolerations: LaterTolerations,
}

impl Filter for TaintFilter {
    fn check<'a>(&'a self, node: &NodeInfo<'a>, raise: &mut dyn FnMut(Objection<'a>)) {
        for taint in node.taints.iter().filter(|taint| !self.constraints.tolerates(taint)) {
            raise(Objection { misfit: Misfit::Taint(taint), is_certain: !self.may_come_to_tolerate(taint) });
        }
    }
}

impl TaintFilter {
    fn may_come_to_tolerate(&self, taint: &Taint) -> bool {
        match self.later_tolerations {
            LaterTolerations::None => false,
            LaterTolerations::ForItsDevices => {
                is_device(&taint.key) && self.constraints.requests.get(&taint.key).is_some()
            }
            LaterTolerations::Any => true,
        }
    }
}
