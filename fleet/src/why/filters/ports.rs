//! The pod's host ports, against those of the pods on the Node.

use std::rc::Rc;

use super::filter::{Filter, Misfit, Objection};
use super::node_info::NodeInfo;
use super::pod_info::{GonePods, PodInfo};
use crate::cluster::Pod;
use crate::scheduling::HostPort;
use crate::why::reasons::PortReason;
use crate::why::workload_cluster::WorkloadCluster;

pub(super) fn prepare<'c>(pod: &PodInfo<'c>, _: &'c WorkloadCluster<'c>) -> Option<Box<dyn Filter + 'c>> {
    let ports = &pod.pod.constraints.ports;
    (!ports.is_empty()).then(|| Box::new(PortFilter { ports, gone: Rc::clone(&pod.gone) }) as _)
}

struct PortFilter<'c> {
    ports: &'c [HostPort],
    gone: Rc<GonePods<'c>>,
}

impl Filter for PortFilter<'_> {
    fn check<'a>(&'a self, node: &NodeInfo<'a>, raise: &mut dyn FnMut(Objection<'a>)) {
        let clash =
            |other: &Pod| self.ports.iter().find(|port| other.constraints.ports.iter().any(|it| it.clashes_with(port)));
        let of_pods = node.running.into_iter().flat_map(|running| {
            running.pods.iter().filter_map(move |&other| {
                let port = clash(other).filter(|_| !self.gone.has(other, running))?;
                let misfit = Misfit::Other(PortReason::Taken { port, other }.into());
                Some(Objection { misfit, is_certain: !other.metadata.is_being_deleted() })
            })
        });
        let of_daemons = node.daemons.iter().filter_map(|daemon| {
            let reason = PortReason::TakenByDaemon { port: clash(daemon.pod)?, daemon: daemon.name };
            Some(Objection { misfit: Misfit::Other(reason.into()), is_certain: daemon.is_sure })
        });
        Objection::gravest(of_pods.chain(of_daemons)).into_iter().for_each(raise);
    }

    fn most_pods_on(&self, _: &NodeInfo<'_>) -> Option<usize> {
        Some(1)
    }
}
