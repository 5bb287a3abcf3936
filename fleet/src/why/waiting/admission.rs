//! What the API server's own admission plugins will add to a pod that is not stored yet.

use std::rc::Rc;

use crate::cluster::{ClusterState, Pod};
use crate::scheduling::PodConstraints;
use crate::why::filters::LaterTolerations;
use crate::why::obstacles::Obstacle;
use crate::why::reasons::PodReason;

/// A pod as it is, or will be, once it is stored.
pub(super) struct Admission<'c> {
    pub constraints: Rc<PodConstraints>,
    pub later_tolerations: LaterTolerations,
    /// `None` if its class is not in the input.
    pub priority: Option<i32>,
    pub never_preempts: bool,
    /// What admission may add, and the input does not tell.
    pub doubts: Vec<Obstacle<'c>>,
}

impl<'c> Admission<'c> {
    /// The doubts point into `editable`.
    pub(super) fn of(pod: &'c Pod, editable: &Pod, state: &ClusterState) -> Self {
        let mut admission = Self {
            constraints: Rc::clone(&pod.constraints),
            later_tolerations: LaterTolerations::None,
            priority: pod.priority,
            never_preempts: pod.never_preempts,
            doubts: Vec::new(),
        };
        if pod.metadata.is_stored() {
            return admission;
        }
        admission.later_tolerations = LaterTolerations::ForItsDevices;
        admission.add_priority_class(pod, state);
        admission.add_runtime_class(pod, editable, state);
        if pod.lacks_a_request && state.namespaces_with_limit_range.contains(&pod.metadata.namespace) {
            let place = editable.place_in_spec("/containers");
            admission.doubts.push(Obstacle::possible(PodReason::LimitRangeMayApply).at(place));
        }
        admission
    }

    fn add_priority_class(&mut self, pod: &Pod, state: &ClusterState) {
        let classes = &state.priority_classes;
        let class = match &*pod.priority_class {
            "" => classes.values().filter(|class| class.global_default).min_by_key(|class| class.value),
            name => classes.get(name),
        };
        let built_in = match &*pod.priority_class {
            "" => Some(0),
            "system-cluster-critical" => Some(2_000_000_000),
            "system-node-critical" => Some(2_000_001_000),
            _ => None,
        };
        self.priority = pod.priority.or(class.map(|class| class.value)).or(built_in);
        self.never_preempts |= class.is_some_and(|class| class.preemption_policy == "Never");
    }

    fn add_runtime_class(&mut self, pod: &'c Pod, editable: &Pod, state: &ClusterState) {
        let name = &pod.runtime_class;
        if let Some(class) = state.runtime_classes.get(name) {
            let constraints = Rc::make_mut(&mut self.constraints);
            constraints.requests.add(&class.overhead.pod_fixed);
            constraints.affinity.select(&class.scheduling.node_selector);
            constraints.tolerations.extend(class.scheduling.tolerations.iter().cloned());
        } else if !name.is_empty() {
            self.later_tolerations = LaterTolerations::Any;
            let place = editable.place_in_spec("/runtimeClassName");
            self.doubts.push(Obstacle::possible(PodReason::RuntimeClassMissing { name }).at(place));
        }
    }
}
