//! The waiting pods of one owner that ask for the same, and so get one answer.

use std::rc::Rc;

use super::admission::Admission;
use super::rollout::Rollout;
use crate::Place;
use crate::cluster::Pod;
use crate::scheduling::{Expression, PodConstraints};
use crate::why::claims::Claims;
use crate::why::filters::{Filters, PodInfo};
use crate::why::observed::{Conclusion, doubt_about};
use crate::why::obstacles::Obstacle;
use crate::why::reasons::{PodReason, Reason};
use crate::why::workload_cluster::{OwnerName, WorkloadCluster};

pub(in crate::why) struct WaitingPod<'c> {
    pub owner: OwnerName<'c>,
    pub count: usize,
    /// The one of them that tells most, or their template.
    pub pod: &'c Pod,
    /// All of them that are Pods.
    pub alike: Vec<&'c Pod>,
    /// What a remedy points at: the workload's template if that selects the same Nodes, and else the pod.
    pub editable: &'c Pod,
    /// As the API server will store them.
    pub constraints: Rc<PodConstraints>,
    /// `None` if its class is not in the input.
    pub priority: Option<i32>,
    /// For the first of them.
    pub filters: Filters<'c>,
    /// What keeps it from every Node.
    pub holds: Vec<Obstacle<'c>>,
    /// What may keep it even from a Node that passes every filter.
    pub doubts: Vec<Obstacle<'c>>,
    never_preempts: bool,
    /// Set where the old Pods go only after the first new one runs.
    filters_once_replaced: Option<Filters<'c>>,
}

impl<'c> WaitingPod<'c> {
    pub(super) fn new(
        cluster: &'c WorkloadCluster<'c>,
        owner: OwnerName<'c>,
        pod: &'c Pod,
        count: usize,
        claims: Claims<'c>,
        rollout: &Rollout<'c>,
    ) -> Self {
        let template = Some(cluster.owners.editable(pod)).filter(|_| !pod.is_template());
        let editable = template.filter(|it| it.constraints.affinity == pod.constraints.affinity).unwrap_or(pod);
        let Admission { constraints, later_tolerations, priority, never_preempts, mut doubts } =
            Admission::of(pod, editable, cluster.state);

        let (volumes, gone) = (claims.needs.into(), Rc::clone(&rollout.replaced));
        let info = PodInfo {
            pod,
            constraints: Rc::clone(&constraints),
            later_tolerations,
            volumes,
            gone,
            ..PodInfo::as_it_is(pod)
        };
        let filters_once_replaced = rollout.surges_first.then(|| Filters::prepare(info.clone(), cluster));
        let filters = Filters::prepare(
            if rollout.surges_first { PodInfo { gone: Rc::default(), ..info } } else { info },
            cluster,
        );

        let at_volumes = |obstacle: Obstacle<'c>| obstacle.at(editable.place_in_spec("/volumes"));
        let gated = |gate| Obstacle::certain(PodReason::Gated { gate }).at(pod.place_in_spec("/schedulingGates"));
        let holds = pod
            .gate
            .as_deref()
            .map(gated)
            .into_iter()
            .chain(claims.obstacles.certain.into_iter().map(at_volumes))
            .collect();
        doubts.extend(claims.obstacles.possible.into_iter().map(at_volumes));
        for part in filters.unjudged(cluster) {
            doubts
                .push(Obstacle::possible(PodReason::Unjudged { pod, part }).at(editable.place_in_spec(part.pointer())));
        }
        doubts.extend(doubt_about(cluster.state, Conclusion::NodeHasRoom));
        doubts.extend(doubt_about(cluster.state, Conclusion::Admitted).filter(|_| !pod.metadata.is_stored()));
        let alike = vec![pod];
        Self {
            owner,
            count,
            pod,
            alike,
            editable,
            constraints,
            priority,
            filters,
            holds,
            doubts,
            never_preempts,
            filters_once_replaced,
        }
    }

    pub(super) fn add(&mut self, pod: &'c Pod, count: usize) {
        self.count += count;
        self.alike.extend(Some(pod).filter(|pod| !pod.is_template()));
        // One that the scheduler has tried tells more, and of those the one that has waited longest.
        if (!pod.is_unschedulable, pod.waits_since) < (!self.pod.is_unschedulable, self.pod.waits_since) {
            self.pod = pod;
        }
    }

    /// For placing all of them, by when any old Pods have gone.
    pub(in crate::why) fn filters_of_all(&self) -> &Filters<'c> {
        self.filters_once_replaced.as_ref().unwrap_or(&self.filters)
    }

    /// Whether it has old Pods, and none of those goes before the first new one runs.
    pub(in crate::why) fn surges_first(&self) -> bool {
        self.filters_once_replaced.as_ref().is_some_and(|filters| filters.pod.gone.nodes().next().is_some())
    }

    pub(in crate::why) fn is_of_daemon_set(&self) -> bool {
        self.pod.is_owned_by("DaemonSet")
    }

    /// It may preempt the pods of a lower priority than this.
    pub(in crate::why) fn displaces_below(&self) -> i64 {
        // The scheduler has tried preemption before it calls a Pod unschedulable.
        if self.never_preempts || self.pod.is_unschedulable {
            i64::MIN
        } else {
            self.priority.map_or(i64::MAX, i64::from)
        }
    }

    /// For a filter's reason, with the field of the pod that it is about.
    pub(in crate::why) fn obstacle<'a>(&self, reason: Reason<'a>, is_certain: bool) -> Obstacle<'a> {
        let place = reason.pointer_in_pod().map(|pointer| self.place(pointer));
        Obstacle::certain_if(is_certain, reason).at(place)
    }

    /// A field of its `spec`.
    pub(in crate::why) fn place(&self, pointer: &str) -> Place {
        self.editable.place_in_spec(pointer)
    }

    pub(in crate::why) fn place_of(&self, expression: &Expression) -> Place {
        self.place(&expression.pointer)
    }

    pub(in crate::why) fn place_of_requests(&self) -> Place {
        self.place("/containers")
    }

    pub(in crate::why) fn place_of_count(&self) -> Place {
        Place::new(self.editable.object, if self.editable.is_template() { "/spec/replicas" } else { "" })
    }
}
