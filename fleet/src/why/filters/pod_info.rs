//! A pod, as the filters see it.

use std::rc::Rc;

use crate::cluster::Pod;
use crate::scheduling::PodConstraints;

pub(crate) struct PodInfo<'c> {
    pub pod: &'c Pod,
    /// The pod's own, with what admission is known to add.
    pub constraints: Rc<PodConstraints>,
    pub later_tolerations: LaterTolerations,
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

impl<'c> PodInfo<'c> {
    /// The pod with nothing added.
    pub(crate) fn as_it_is(pod: &'c Pod) -> Self {
        Self { pod, constraints: Rc::clone(&pod.constraints), later_tolerations: LaterTolerations::None }
    }
}
