//! A pod, as the filters see it.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::cluster::Pod;
use crate::scheduling::{PeerRules, PodConstraints, Resources, Taint, is_device};
use crate::why::claims::VolumeNeed;
use crate::why::workload_cluster::RunningNode;

#[derive(Clone)]
pub(crate) struct PodInfo<'c> {
    pub pod: &'c Pod,
    /// The pod's own, with what admission is known to add.
    pub constraints: Rc<PodConstraints>,
    /// Those among its constraints. Admission adds none.
    pub peers: &'c PeerRules,
    pub later_tolerations: LaterTolerations,
    pub volumes: Rc<[VolumeNeed<'c>]>,
    pub gone: Rc<GonePods<'c>>,
}

/// The tolerations that admission may yet give a pod.
#[derive(Clone, Copy)]
pub(crate) enum LaterTolerations {
    None,
    /// Many clusters add one for each device that a pod asks for.
    ForItsDevices,
    /// Its RuntimeClass is not in the input.
    Any,
}

/// The running pods that will have left by the time that this one comes: those that it replaces, or those of a drain.
#[derive(Default)]
pub(crate) struct GonePods<'c> {
    /// By the position of their Node.
    by_node: BTreeMap<usize, GoneFromNode<'c>>,
}

#[derive(Default)]
struct GoneFromNode<'c> {
    pods: Vec<&'c Pod>,
    requests: Resources,
}

pub(crate) struct GonePod<'c> {
    pub pod: &'c Pod,
    /// Its Node's position.
    pub node: usize,
}

impl<'c> PodInfo<'c> {
    /// The pod with nothing added, and without its claims.
    pub(crate) fn as_it_is(pod: &'c Pod) -> Self {
        Self::with(pod, &pod.constraints)
    }

    /// The same, with its preferences as requirements.
    pub(crate) fn with_preferences(pod: &'c Pod) -> Self {
        Self::with(pod, pod.with_preferences.as_ref().unwrap_or(&pod.constraints))
    }

    fn with(pod: &'c Pod, constraints: &'c Rc<PodConstraints>) -> Self {
        Self {
            pod,
            constraints: Rc::clone(constraints),
            peers: &constraints.peers,
            later_tolerations: LaterTolerations::None,
            volumes: Rc::default(),
            gone: Rc::default(),
        }
    }

    pub(crate) fn may_come_to_tolerate(&self, taint: &Taint) -> bool {
        match self.later_tolerations {
            LaterTolerations::None => false,
            LaterTolerations::ForItsDevices => {
                is_device(&taint.key) && self.constraints.requests.get(&taint.key).is_some()
            }
            LaterTolerations::Any => true,
        }
    }
}

impl<'c> GonePods<'c> {
    pub(crate) fn iter(&self) -> impl Iterator<Item = GonePod<'c>> {
        self.by_node.iter().flat_map(|(&node, gone)| gone.pods.iter().map(move |&pod| GonePod { pod, node }))
    }

    /// The positions of their Nodes, in order.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = usize> {
        self.by_node.keys().copied()
    }

    pub(crate) fn has(&self, pod: &Pod, running: &RunningNode<'_>) -> bool {
        self.by_node.get(&running.position).is_some_and(|gone| gone.pods.iter().any(|it| std::ptr::eq(*it, pod)))
    }

    /// What they leave free on the Node. `None` if none of them is there.
    pub(crate) fn freed_on(&self, running: &RunningNode<'_>) -> Option<&Resources> {
        self.by_node.get(&running.position).map(|gone| &gone.requests)
    }
}

impl<'c> FromIterator<GonePod<'c>> for GonePods<'c> {
    fn from_iter<I: IntoIterator<Item = GonePod<'c>>>(pods: I) -> Self {
        let mut by_node = BTreeMap::<usize, GoneFromNode<'c>>::new();
        for GonePod { pod, node } in pods {
            let gone = by_node.entry(node).or_default();
            gone.pods.push(pod);
            gone.requests.add(&pod.constraints.requests);
        }
        Self { by_node }
    }
}
