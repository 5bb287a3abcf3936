//! A Pod, or a workload's template of one.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;

use model::syntax::resource::{CPU, MEMORY};
use serde::Deserialize;

use super::metadata::{Metadata, StatusCondition, Timestamp, condition};
use crate::scheduling::{
    ContainerStatus, InPlaceResize, LocalVolume, PodClaim, PodConstraints, PodIdentity, PodSpec, VariableDigests,
};
use crate::{ObjectId, Place};

pub(crate) struct Pod {
    pub object: ObjectId,
    /// Where the pod is in its object: empty, or the pointer to a template.
    root: &'static str,
    pub metadata: Metadata,
    pub constraints: Rc<PodConstraints>,
    /// The same, if its preferences were required too. `None` if it has none.
    pub with_preferences: Option<Rc<PodConstraints>>,
    /// Its Node's name. Empty while it waits.
    pub node: String,
    /// The Node on which the scheduler is making room for it, or empty.
    pub nominated_node: String,
    /// `None` in a manifest, as the API server sets it from the class.
    pub priority: Option<i32>,
    pub priority_class: String,
    pub never_preempts: bool,
    pub runtime_class: String,
    /// The first of its scheduling gates.
    pub gate: Option<String>,
    pub local_volumes: Vec<LocalVolume>,
    pub claims: Vec<PodClaim>,
    /// A digest of its containers' images. Another one means a rollout.
    pub images: u64,
    pub variables: VariableDigests,
    /// Whether a container asks for no CPU or no memory, which a LimitRange would fill in.
    pub lacks_a_request: bool,
    pub has_finished: bool,
    pub is_running: bool,
    pub is_unready: bool,
    /// Whether the scheduler has tried it, and found no Node.
    pub is_unschedulable: bool,
    /// Why, in the scheduler's words. Empty if it has not said.
    pub scheduler_message: String,
    /// Since when it has had no Node. Not known for a manifest.
    pub waits_since: Timestamp,
    pub started: Timestamp,
}

/// A pod as it is written.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct PodJson {
    pub metadata: Metadata,
    pub spec: PodSpec,
    pub status: PodStatus,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct PodStatus {
    pub conditions: Vec<StatusCondition>,
    phase: String,
    nominated_node_name: String,
    start_time: Timestamp,
    container_statuses: Vec<ContainerStatus>,
    init_container_statuses: Vec<ContainerStatus>,
}

/// Lets all pods with equal constraints hold one copy of them.
#[derive(Default)]
pub(crate) struct SharedConstraints(HashSet<Rc<PodConstraints>>);

impl SharedConstraints {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &PodConstraints> {
        self.0.iter().map(|constraints| &**constraints)
    }

    fn share(&mut self, constraints: PodConstraints) -> Rc<PodConstraints> {
        if let Some(known) = self.0.get(&constraints) {
            return Rc::clone(known);
        }
        let new = Rc::new(constraints);
        self.0.insert(Rc::clone(&new));
        new
    }
}

impl Pod {
    pub(super) fn new(object: ObjectId, root: &'static str, written: PodJson, shared: &mut SharedConstraints) -> Self {
        let PodJson { metadata, spec, mut status } = written;
        status.container_statuses.append(&mut status.init_container_statuses);
        let has_reason = |kind, reason| condition(&status.conditions, kind).is_some_and(|it| it.reason == reason);
        let resize = InPlaceResize {
            statuses: &status.container_statuses,
            is_infeasible: has_reason("PodResizePending", "Infeasible"),
        };
        let identity = PodIdentity { namespace: &metadata.namespace, labels: &metadata.labels };
        let unscheduled = condition(&status.conditions, "PodScheduled").filter(|it| it.status == "False");
        let constraints = shared.share(spec.constraints(identity, &resize));
        Self {
            object,
            root,
            with_preferences: spec.with_preferences(&constraints, identity).map(|all| shared.share(all)),
            constraints,
            scheduler_message: unscheduled.map(|it| it.message.clone()).unwrap_or_default(),
            waits_since: unscheduled
                .map(|it| it.last_transition_time)
                .unwrap_or_default()
                .max(metadata.creation_timestamp),
            metadata,
            claims: spec.claims(),
            images: BuildHasherDefault::<DefaultHasher>::default()
                .hash_one(Vec::from_iter(spec.containers.iter().map(|it| &it.image))),
            variables: spec.variables(),
            priority: spec.priority,
            never_preempts: spec.preemption_policy == "Never",
            gate: spec.scheduling_gates.first().map(|gate| gate.name.clone()),
            local_volumes: spec.local_volumes(),
            lacks_a_request: spec.containers.iter().any(|container| !container.sets(CPU) || !container.sets(MEMORY)),
            has_finished: matches!(&*status.phase, "Succeeded" | "Failed"),
            is_running: status.phase == "Running",
            is_unready: condition(&status.conditions, "Ready").is_some_and(|ready| ready.status == "False"),
            is_unschedulable: has_reason("PodScheduled", "Unschedulable"),
            started: status.start_time,
            nominated_node: status.nominated_node_name,
            node: spec.node_name,
            priority_class: spec.priority_class_name,
            runtime_class: spec.runtime_class_name,
        }
    }

    pub(crate) fn is_template(&self) -> bool {
        !self.root.is_empty()
    }

    /// Whether it is still to run, and has no Node.
    pub(crate) fn is_unplaced(&self) -> bool {
        self.node.is_empty() && !self.has_finished
    }

    pub(crate) fn place(&self, pointer: &str) -> Place {
        Place::new(self.object, [self.root, pointer].concat())
    }

    pub(crate) fn place_in_spec(&self, pointer: &str) -> Place {
        Place::new(self.object, [self.root, "/spec", pointer].concat())
    }

    pub(crate) fn is_owned_by(&self, kind: &str) -> bool {
        self.metadata.controller().is_some_and(|owner| owner.kind == kind)
    }

    /// Whether cluster-autoscaler takes it for a DaemonSet's pod.
    pub(crate) fn is_daemon(&self) -> bool {
        self.is_owned_by("DaemonSet") || self.metadata.annotations.daemonset_pod == "true"
    }

    /// Whether it stands for a static pod, which kubelet runs from a file.
    pub(crate) fn is_mirror(&self) -> bool {
        self.metadata.annotations.mirror.is_some()
    }
}
