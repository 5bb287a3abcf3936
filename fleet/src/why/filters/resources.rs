//! The pod's requests, against what the Node has left.

use std::rc::Rc;

use model::syntax::quantity::Quantity;
use model::syntax::resource::PODS;

use super::device_classes;
use super::filter::{Filter, Misfit, Objection, Shortage};
use super::node_info::{Allocatable, NodeInfo, NodeResources};
use super::pod_info::PodInfo;
use crate::scheduling::PodConstraints;
use crate::why::workload_cluster::{RunningNode, WorkloadCluster};

/// Far more pods than a Node can run. It bounds the count for a Node whose amounts are absurd.
const MAX_PODS_ON_A_NODE: i32 = 1 << 16;

pub(super) fn prepare<'c>(pod: &PodInfo<'c>, cluster: &'c WorkloadCluster<'c>) -> Box<dyn Filter + 'c> {
    Box::new(ResourceFilter { constraints: Rc::clone(&pod.constraints), cluster })
}

struct ResourceFilter<'c> {
    cluster: &'c WorkloadCluster<'c>,
    constraints: Rc<PodConstraints>,
}

impl Filter for ResourceFilter<'_> {
    fn check<'a>(&'a self, node: &NodeInfo<'a>, raise: &mut dyn FnMut(Objection<'a>)) {
        let Some(resources) = node.resources else { return };
        let mut requests = self.constraints.requests.positive();
        if let Allocatable::Unknown = resources.allocatable {
            // One doubt says it all. A pod that requests nothing fits any new Node.
            if let Some((name, _)) = requests.find(|(name, _)| *name != PODS) {
                raise(Objection::unknown(Misfit::Resource { name, shortage: Shortage::AmountUnknown }));
            }
            return;
        }
        for (name, wanted) in requests {
            if let Some(shortage) = shortage(name, wanted, resources) {
                let is_certain = matches!(shortage, Shortage::TooLittle { .. } | Shortage::NoneAtAll);
                let doubt = device_classes::doubt(self.cluster.state, name, shortage, node);
                raise(doubt.unwrap_or(Objection { misfit: Misfit::Resource { name, shortage }, is_certain }));
            }
        }
    }

    fn most_pods_on(&self, running: &RunningNode<'_>) -> Option<usize> {
        let times = self.constraints.requests.positive().map(|(name, wanted)| running.left_of(name).divided_by(wanted));
        Some(times.min()?.clamp(1, MAX_PODS_ON_A_NODE) as usize)
    }
}

/// `None` if enough is surely left.
fn shortage(
    resource: &str,
    wanted: Quantity,
    NodeResources { allocatable, usage }: NodeResources<'_>,
) -> Option<Shortage> {
    let (has, if_not_listed) = match allocatable {
        Allocatable::Exactly(listed) => (listed.get(resource), Shortage::NoneAtAll),
        Allocatable::AtLeast(listed) => (listed.get(resource), Shortage::AmountUnknown),
        Allocatable::Unknown => (None, Shortage::AmountUnknown),
    };
    let Some(has) = has else { return Some(if_not_listed) };
    if wanted <= has - usage.most.of(resource) {
        None
    } else if wanted <= has - usage.least.of(resource) {
        Some(Shortage::UsageUnknown)
    } else {
        Some(Shortage::TooLittle { has })
    }
}
