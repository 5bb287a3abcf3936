//! The pods that are asked about: unscheduled Pods, and the templates of workloads that have no Pod.

mod admission;

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use admission::Admission;

use super::filters::{Filters, PodInfo};
use super::obstacles::Obstacle;
use super::reasons::PodReason;
use super::workload_cluster::{OwnerName, WorkloadCluster};
use crate::cluster::{Pod, Workload};
use crate::scheduling::{Expression, PodConstraints, UnjudgedPart};
use crate::{ObjectId, Place};

/// The waiting pods of one owner that ask for the same, and so get one answer.
pub(super) struct WaitingPod<'c> {
    pub owner: OwnerName<'c>,
    pub count: usize,
    /// One of them, or their template.
    pub pod: &'c Pod,
    /// What a remedy points at: the workload's template if that selects the same Nodes, and else the pod.
    pub editable: &'c Pod,
    /// As the API server will store them.
    pub constraints: Rc<PodConstraints>,
    /// `None` if its class is not in the input.
    pub priority: Option<i32>,
    pub never_preempts: bool,
    pub filters: Filters<'c>,
    /// What may keep it even from a Node that passes every filter.
    pub doubts: Vec<Obstacle<'c>>,
}

/// What the pods of one [`WaitingPod`] have in common.
#[derive(PartialEq, Eq, Hash)]
struct Likeness<'c> {
    owner: OwnerName<'c>,
    /// Pods with equal constraints share one copy of them.
    constraints: *const PodConstraints,
    priority: Option<i32>,
    priority_class: &'c str,
    gate: Option<&'c str>,
}

pub(super) fn all<'c>(cluster: &'c WorkloadCluster<'c>) -> Vec<WaitingPod<'c>> {
    // An autoscaler's manifest may be meant for the management cluster, so it is not asked about.
    let containers = cluster.state.autoscalers.iter().filter_map(|autoscaler| autoscaler.container.as_ref());
    let autoscalers: HashSet<ObjectId> = containers.map(|container| container.object).collect();

    let mut all = Vec::<WaitingPod<'c>>::new();
    let mut positions = HashMap::<Likeness<'c>, usize>::new();
    let mut owners_with_pods = HashSet::new();
    for pod in cluster.state.pods.values().filter(|pod| !pod.has_finished) {
        let owner = cluster.owners.of(pod);
        owners_with_pods.insert(owner);
        let is_autoscalers_manifest = !pod.metadata.is_stored() && autoscalers.contains(&pod.object);
        if !pod.node.is_empty() || pod.metadata.is_being_deleted() || is_autoscalers_manifest {
            continue;
        }
        match positions.entry(Likeness::of(owner, pod)) {
            Entry::Occupied(position) => all[*position.get()].add(pod),
            Entry::Vacant(position) => {
                position.insert(all.len());
                all.push(WaitingPod::of_pod(cluster, owner, pod));
            }
        }
    }

    let mut seen = HashSet::new();
    for workload in &cluster.state.workloads {
        let owner = OwnerName::of_workload(workload);
        if let Some(template) = template_to_ask_about(cluster, workload)
            && !owners_with_pods.contains(&owner)
            && !autoscalers.contains(&template.object)
            && seen.insert(Likeness::of(owner, template))
        {
            all.push(WaitingPod::new(cluster, owner, template, template, workload.count));
        }
    }
    all
}

fn template_to_ask_about<'c>(cluster: &WorkloadCluster<'c>, workload: &'c Workload) -> Option<&'c Pod> {
    let preferred = cluster.owners.get(OwnerName::of_workload(workload))?;
    let is_replaced_by_manifest = workload.metadata.is_stored() && !preferred.metadata.is_stored();
    // No autoscaler adds a Node for a DaemonSet, and a template that names its Node skips the scheduler.
    let is_scheduled = |template: &&Pod| workload.kind != "DaemonSet" && template.node.is_empty();
    workload.template.as_ref().filter(is_scheduled).filter(|_| !is_replaced_by_manifest)
}

impl<'c> Likeness<'c> {
    fn of(owner: OwnerName<'c>, pod: &'c Pod) -> Self {
        Self {
            owner,
            constraints: Rc::as_ptr(&pod.constraints),
            priority: pod.priority,
            priority_class: &pod.priority_class,
            gate: pod.gate.as_deref(),
        }
    }
}

impl<'c> WaitingPod<'c> {
    fn of_pod(cluster: &'c WorkloadCluster<'c>, owner: OwnerName<'c>, pod: &'c Pod) -> Self {
        let template = cluster.owners.editable(pod);
        let editable = if template.constraints.affinity == pod.constraints.affinity { template } else { pod };
        Self::new(cluster, owner, pod, editable, 1)
    }

    fn new(
        cluster: &'c WorkloadCluster<'c>,
        owner: OwnerName<'c>,
        pod: &'c Pod,
        editable: &'c Pod,
        count: usize,
    ) -> Self {
        let Admission { constraints, later_tolerations, priority, never_preempts, mut doubts } =
            Admission::of(pod, editable, cluster.state);
        let filters =
            Filters::prepare(&PodInfo { pod, constraints: Rc::clone(&constraints), later_tolerations }, cluster);
        for part in filters.unjudged() {
            // Another pod's anti-affinity is nothing to edit here, so it is named only as the sole doubt.
            if part != UnjudgedPart::RepelledByAnotherPod || doubts.is_empty() {
                let place = editable.place_in_spec(part.pointer());
                doubts.push(Obstacle::possible(PodReason::Unjudged { pod, part }).at(place));
            }
        }
        Self { owner, count, pod, editable, constraints, priority, never_preempts, filters, doubts }
    }

    fn add(&mut self, pod: &'c Pod) {
        self.count += 1;
        // One that the scheduler has tried tells more.
        if pod.is_unschedulable && !self.pod.is_unschedulable {
            self.pod = pod;
        }
    }

    pub(super) fn is_of_daemon_set(&self) -> bool {
        self.pod.is_owned_by("DaemonSet")
    }

    /// A field of its `spec`.
    pub(super) fn place(&self, pointer: &str) -> Place {
        self.editable.place_in_spec(pointer)
    }

    pub(super) fn place_of(&self, expression: &Expression) -> Place {
        self.place(&expression.pointer)
    }

    pub(super) fn place_of_requests(&self) -> Place {
        self.place("/containers")
    }
}
