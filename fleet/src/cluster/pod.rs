//! A Pod, or a workload's template of one.

use std::collections::HashSet;
use std::rc::Rc;

use serde::Deserialize;

use super::metadata::{Condition, Metadata, Time, condition};
use crate::scheduling::{CPU, ContainerStatus, MEMORY, Needs, PodSpec};
use crate::{ObjectId, Place};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Written {
    pub metadata: Metadata,
    pub spec: PodSpec,
    pub status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Status {
    pub conditions: Vec<Condition>,
    phase: String,
    nominated_node_name: String,
    start_time: Time,
    container_statuses: Vec<ContainerStatus>,
    init_container_statuses: Vec<ContainerStatus>,
}

pub(crate) struct Pod {
    pub object: ObjectId,
    /// Where the pod is in its object: empty, or the pointer to a template.
    root: &'static str,
    pub metadata: Metadata,
    pub needs: Rc<Needs>,
    /// Empty while it waits.
    pub node: String,
    /// The Node on which the scheduler is making room for it.
    pub nominated_node: String,
    /// The API server sets it, so a manifest has only the class.
    pub priority: Option<i32>,
    pub priority_class: String,
    pub never_preempts: bool,
    pub runtime_class: String,
    pub gate: Option<String>,
    /// Each one's name and type.
    pub local_volumes: Vec<(String, &'static str)>,
    /// A LimitRange would fill one in.
    pub lacks_a_request: bool,
    pub has_finished: bool,
    pub is_running: bool,
    pub is_unready: bool,
    /// The scheduler has tried it, and found no Node.
    pub is_unschedulable: bool,
    pub started: Time,
}

impl Pod {
    /// `known_needs` lets the pods of one workload share theirs.
    pub(super) fn new(
        object: ObjectId,
        root: &'static str,
        written: Written,
        known_needs: &mut HashSet<Rc<Needs>>,
    ) -> Self {
        let Written { metadata, spec, mut status } = written;
        status.container_statuses.append(&mut status.init_container_statuses);
        let has_reason = |kind, reason| condition(&status.conditions, kind).is_some_and(|it| it.reason == reason);
        let needs = spec.needs(&status.container_statuses, has_reason("PodResizePending", "Infeasible"));
        let needs = known_needs.get(&needs).cloned().unwrap_or_else(|| {
            let needs = Rc::new(needs);
            known_needs.insert(Rc::clone(&needs));
            needs
        });
        Self {
            object,
            root,
            metadata,
            needs,
            priority: spec.priority,
            never_preempts: spec.preemption_policy == "Never",
            gate: spec.scheduling_gates.first().map(|gate| gate.name.clone()),
            local_volumes: spec.local_volumes().map(|(name, kind)| (name.to_owned(), kind)).collect(),
            lacks_a_request: spec.containers.iter().any(|it| !it.sets(CPU) || !it.sets(MEMORY)),
            has_finished: matches!(&*status.phase, "Succeeded" | "Failed"),
            is_running: status.phase == "Running",
            is_unready: condition(&status.conditions, "Ready").is_some_and(|it| it.status == "False"),
            is_unschedulable: has_reason("PodScheduled", "Unschedulable"),
            started: status.start_time,
            nominated_node: status.nominated_node_name,
            node: spec.node_name,
            priority_class: spec.priority_class_name,
            runtime_class: spec.runtime_class_name,
        }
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

    /// As cluster-autoscaler counts them.
    pub(crate) fn is_daemon(&self) -> bool {
        self.is_owned_by("DaemonSet") || self.metadata.annotations.daemonset_pod == "true"
    }

    pub(crate) fn is_mirror(&self) -> bool {
        self.metadata.annotations.mirror.is_some()
    }
}
