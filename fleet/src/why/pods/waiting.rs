//! The pods that are asked about: unscheduled Pods, and the templates of workloads that have no Pod.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::Place;
use crate::cluster::{ClusterState, Pod};
use crate::scheduling::{Expression, Needs, Taint};
use crate::why::reason::Reason;
use crate::why::scene::Scene;

pub(super) struct Waiting<'s> {
    pub owner: (&'s str, &'s str, &'s str),
    pub count: usize,
    pub pod: &'s Pod,
    /// The workload's template if that has the same needs, and else the pod.
    pub editable: &'s Pod,
    /// As the API server will store them.
    pub needs: Cow<'s, Needs>,
    /// `None` if its class is not in the input.
    pub priority: Option<i32>,
    pub never_preempts: bool,
    /// What may keep it from a Node that passes every check.
    pub doubts: Vec<Reason>,
    lacks_runtime_class: bool,
}

pub(super) fn all<'s>(scene: &Scene<'s>) -> Vec<Waiting<'s>> {
    let (mut rows, mut positions) = (Vec::<Waiting<'s>>::new(), HashMap::new());
    let mut add = |owner, pod: &'s Pod, editable, count, is_template: bool| {
        let key = (owner, Rc::as_ptr(&pod.needs), pod.priority, &pod.priority_class, &pod.gate);
        match positions.get(&key) {
            Some(&at) if !is_template => Waiting::add_to(&mut rows[at], pod),
            Some(_) => {}
            None => {
                positions.insert(key, rows.len());
                rows.push(Waiting::new(scene, owner, pod, editable, count));
            }
        }
    };
    // Those may run in the management cluster.
    let autoscalers: HashSet<_> =
        scene.input.autoscalers.iter().filter_map(|it| Some(it.place.as_ref()?.object)).collect();
    let mut with_pods = HashSet::new();
    for pod in scene.input.pods.values().filter(|pod| !pod.has_finished) {
        let owner = scene.owners.of(pod);
        with_pods.insert(owner);
        if pod.node.is_empty()
            && !pod.metadata.is_being_deleted()
            && (pod.metadata.is_stored() || !autoscalers.contains(&pod.object))
        {
            let template = scene.owners.editable(pod);
            add(owner, pod, if template.needs.affinity == pod.needs.affinity { template } else { pod }, 1, false);
        }
    }
    for workload in scene.input.workloads.iter().filter(|workload| workload.kind != "DaemonSet") {
        let owner = (workload.kind, &*workload.metadata.namespace, &*workload.metadata.name);
        let is_replaced =
            workload.metadata.is_stored() && scene.owners.get(owner).is_some_and(|it| !it.metadata.is_stored());
        if let Some(template) = workload.template.as_ref().filter(|it| it.node.is_empty())
            && !with_pods.contains(&owner)
            && !is_replaced
            && !autoscalers.contains(&template.object)
        {
            add(owner, template, template, workload.count, true);
        }
    }
    rows
}

impl<'s> Waiting<'s> {
    fn new(
        scene: &Scene<'s>,
        owner: (&'s str, &'s str, &'s str),
        pod: &'s Pod,
        editable: &'s Pod,
        count: usize,
    ) -> Self {
        let mut waiting = Self {
            owner,
            count,
            pod,
            editable,
            needs: Cow::Borrowed(&*pod.needs),
            priority: pod.priority,
            never_preempts: pod.never_preempts,
            doubts: Vec::new(),
            lacks_runtime_class: false,
        };
        if !pod.metadata.is_stored() {
            waiting.admit(scene.input);
        }
        for (part, pointer) in &pod.needs.unjudged {
            let message = format!("The pod has {part}, which only the scheduler can judge.");
            waiting.doubt(message, &waiting.see_events(), pointer);
        }
        if scene.repelled.matching(&pod.metadata.namespace, &pod.metadata.labels).next().is_some()
            && waiting.doubts.is_empty()
        {
            let message = "Another pod's anti-affinity selects this one, which only the scheduler can judge.";
            waiting.doubt(message.to_owned(), &waiting.see_events(), "");
        }
        waiting
    }

    fn add_to(&mut self, pod: &'s Pod) {
        self.count += 1;
        // One that the scheduler has tried tells more.
        if pod.is_unschedulable && !self.pod.is_unschedulable {
            self.pod = pod;
        }
    }

    /// What the API server's own admission plugins add to a manifest.
    fn admit(&mut self, input: &'s ClusterState) {
        let Pod { priority_class, runtime_class, metadata, .. } = self.pod;
        let class = match &**priority_class {
            "" => input.priority_classes.values().filter(|class| class.global_default).min_by_key(|class| class.value),
            name => input.priority_classes.get(name),
        };
        self.never_preempts |= class.is_some_and(|class| class.preemption_policy == "Never");
        self.priority = self.priority.or(class.map(|class| class.value)).or(match &**priority_class {
            "" => Some(0),
            "system-cluster-critical" => Some(2_000_000_000),
            "system-node-critical" => Some(2_000_001_000),
            _ => None,
        });
        if let Some(class) = input.runtime_classes.get(runtime_class) {
            let needs = self.needs.to_mut();
            needs.requests.add(&class.overhead.pod_fixed);
            needs.affinity.select(&class.scheduling.node_selector);
            needs.tolerations.extend(class.scheduling.tolerations.iter().cloned());
        } else if !runtime_class.is_empty() {
            self.lacks_runtime_class = true;
            let message =
                format!("The RuntimeClass {runtime_class} may add to the pod's needs, and is not in the input.");
            self.doubt(message, "Add runtimeclasses to the dump.", "/runtimeClassName");
        }
        if self.pod.lacks_a_request && input.namespaces_with_limit_range.contains(&metadata.namespace) {
            let message = "A LimitRange may fill in the requests that the pod lacks.".to_owned();
            self.doubt(message, "Give each container a request for cpu and memory.", "/containers");
        }
    }

    fn doubt(&mut self, message: String, remedy: &str, pointer: &str) {
        self.doubts.push(Reason::unknown(message, remedy).at(self.place(pointer)));
    }

    pub(super) fn see_events(&self) -> String {
        match &self.pod.metadata {
            stored if stored.is_stored() => {
                format!("See: kubectl describe pod -n {} {}", stored.namespace, stored.name)
            }
            _ => "Once it is deployed, see the Pod's events.".to_owned(),
        }
    }

    /// A field of its `spec`.
    pub(super) fn place(&self, pointer: &str) -> Place {
        self.editable.place_in_spec(pointer)
    }

    pub(super) fn place_of(&self, expression: &Expression) -> Place {
        self.place(&expression.pointer)
    }

    /// Whether admission may yet give it a toleration. Many clusters add one for each device that a pod asks for.
    pub(super) fn may_come_to_tolerate(&self, taint: &Taint) -> bool {
        let is_device = taint.key.contains('/') && self.needs.requests.get(&taint.key).is_some();
        self.lacks_runtime_class || (is_device && !self.pod.metadata.is_stored())
    }
}
