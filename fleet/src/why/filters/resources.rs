//! The pod's requests, against what the Node has left.

use std::rc::Rc;

use model::syntax::quantity::Quantity;
use model::syntax::resource::PODS;

use super::device_classes;
use super::filter::{Filter, Misfit, Objection, Shortage};
use super::node_info::{Allocatable, NodeInfo, NodeResources};
use super::pod_info::{GonePods, PodInfo};
use crate::scheduling::PodConstraints;
use crate::why::workload_cluster::WorkloadCluster;

/// Far more pods than a Node can run. It bounds the count for a Node whose amounts are absurd.
const MAX_PODS_ON_A_NODE: i32 = 1 << 16;

pub(super) fn prepare<'c>(pod: &PodInfo<'c>, cluster: &'c WorkloadCluster<'c>) -> Option<Box<dyn Filter + 'c>> {
    Some(Box::new(ResourceFilter { constraints: Rc::clone(&pod.constraints), gone: Rc::clone(&pod.gone), cluster }))
}

struct ResourceFilter<'c> {
    cluster: &'c WorkloadCluster<'c>,
    constraints: Rc<PodConstraints>,
    gone: Rc<GonePods<'c>>,
}

impl ResourceFilter<'_> {
    /// What the pods that will have gone leave of a resource.
    fn freed(&self, node: &NodeInfo<'_>, resource: &str) -> Quantity {
        node.running.and_then(|running| self.gone.freed_on(running)).map_or(Quantity::ZERO, |freed| freed.of(resource))
    }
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
            if let Some(shortage) = shortage(name, wanted - self.freed(node, name), resources) {
                let is_certain = matches!(shortage, Shortage::TooLittle { .. } | Shortage::NoneAtAll);
                let doubt = device_classes::doubt(self.cluster.state, name, shortage, node);
                raise(doubt.unwrap_or(Objection { misfit: Misfit::Resource { name, shortage }, is_certain }));
            }
        }
    }

    fn most_pods_on(&self, node: &NodeInfo<'_>) -> Option<usize> {
        let NodeResources { allocatable, usage } = node.resources?;
        let (Allocatable::Exactly(listed) | Allocatable::AtLeast(listed)) = allocatable else { return None };
        let times = self.constraints.requests.positive().filter_map(|(name, wanted)| {
            let has = listed.get(name).filter(|has| *has > Quantity::ZERO)?;
            Some((has - usage.most.of(name) + self.freed(node, name)).divided_by(wanted))
        });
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
