//! The pods that are asked about: unscheduled Pods, and the templates of workloads that are to make more.

mod admission;
mod rollout;

mod waiting_pod;

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use rollout::Rollout;
pub(super) use waiting_pod::WaitingPod;

use super::claims::Claims;
use super::question::{Only, Question};
use super::workload_cluster::{OwnerName, WorkloadCluster};
use crate::ObjectId;
use crate::cluster::{NamespacedName, Pod, Workload};
use crate::scheduling::{NodeAffinity, PodClaim, PodConstraints};

/// Past this many replicas, a StatefulSet's claims are taken to be new ones.
const MAX_ORDINALS: usize = 10_000;

#[derive(Default)]
pub(super) struct Asked<'c> {
    pub waiting: Vec<WaitingPod<'c>>,
    pub not_waiting: Vec<NotWaiting<'c>>,
}

/// A workload or a Pod that is asked about, though none of its pods needs a Node.
pub(super) struct NotWaiting<'c> {
    pub owner: OwnerName<'c>,
    pub object: ObjectId,
    pub count: usize,
    /// That of one of its Pods.
    pub node: Option<&'c str>,
    /// What the API server says, if it refuses the Pods.
    pub refusal: Option<&'c str>,
    /// The pod that a rollout would first place beside the others. Not every change that starts one is seen.
    pub surge: Option<WaitingPod<'c>>,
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
    is_stored: bool,
    /// The claims of a StatefulSet's Pods differ in their names, and often in nothing else.
    volumes: Vec<Vec<NodeAffinity>>,
    claims_that_hold: usize,
    claims_in_doubt: usize,
}

struct Gathering<'c, 'q> {
    cluster: &'c WorkloadCluster<'c>,
    question: &'q Question<'q>,
    /// An autoscaler's manifest may be meant for the management cluster, so it is not asked about.
    autoscalers: HashSet<ObjectId>,
    /// Without those that have finished.
    pods_by_owner: HashMap<OwnerName<'c>, Vec<&'c Pod>>,
    /// The workloads whose Pods are asked about because their manifests are.
    kept_by_manifest: HashSet<OwnerName<'c>>,
    positions: HashMap<Likeness<'c>, usize>,
    asked: Asked<'c>,
}

pub(super) fn all<'c>(cluster: &'c WorkloadCluster<'c>, question: &Question<'_>) -> Asked<'c> {
    let containers = cluster.state.autoscalers.iter().filter_map(|autoscaler| autoscaler.container.as_ref());
    let mut gathering = Gathering {
        cluster,
        question,
        autoscalers: containers.map(|container| container.object).collect(),
        pods_by_owner: HashMap::new(),
        kept_by_manifest: HashSet::new(),
        positions: HashMap::new(),
        asked: Asked::default(),
    };
    let unfinished = || cluster.state.pods.values().filter(|pod| !pod.has_finished);
    unfinished().for_each(|pod| gathering.pods_by_owner.entry(cluster.owners.of(pod)).or_default().push(pod));
    let mut seen = HashSet::new();
    for workload in &cluster.state.workloads {
        // Environments repeat a manifest.
        let constraints = workload.template.as_ref().map(|template| Rc::as_ptr(&template.constraints));
        if seen.insert((OwnerName::of_workload(workload), workload.metadata.is_stored(), constraints)) {
            gathering.add_workload(workload);
        }
    }
    unfinished()
        .filter(|pod| pod.node.is_empty() && !pod.metadata.is_being_deleted())
        .for_each(|pod| gathering.add_pod(pod));
    gathering.add_subject();
    gathering.asked
}

impl<'c> Gathering<'c, '_> {
    fn add_pod(&mut self, pod: &'c Pod) {
        let (question, owner, is_stored) = (self.question, self.cluster.owners.of(pod), pod.metadata.is_stored());
        let is_covered = match question.only {
            Only::Everything => true,
            Only::Manifests => !is_stored || self.kept_by_manifest.contains(&owner),
            Only::Named(_) => self.is_named(pod),
        };
        if is_covered
            && question.covers_namespace(owner.namespace)
            && (is_stored || !self.autoscalers.contains(&pod.object))
        {
            self.add(owner, pod, &pod.metadata.name, 1, &Rollout::default());
        }
    }

    fn add_workload(&mut self, workload: &'c Workload) {
        let (cluster, question, owner) = (self.cluster, self.question, OwnerName::of_workload(workload));
        let (is_stored, is_named) = (workload.metadata.is_stored(), question.names(owner.kind, owner.name));
        let is_covered = match question.only {
            Only::Everything => true,
            Only::Manifests => !is_stored,
            Only::Named(_) => is_named,
        };
        let template =
            template_to_ask_about(cluster, workload).filter(|it| is_stored || !self.autoscalers.contains(&it.object));
        let Some(template) = template.filter(|_| is_covered && question.covers_namespace(owner.namespace)) else {
            return;
        };
        let pods = self.pods_by_owner.get(&owner).cloned().unwrap_or_default();

        if is_stored {
            // In a cluster that was asked, these are at rest, and wait for nothing.
            let is_at_rest =
                cluster.state.sight.is_listed("Pod") && (workload.count == 0 || workload.kind == "CronJob");
            let last_made = pods.iter().map(|pod| pod.metadata.creation_timestamp).max().unwrap_or_default();
            if let Some(refusal) = workload
                .refusal(&cluster.state.events, last_made, cluster.state.now)
                .filter(|_| pods.len() < workload.count)
            {
                let count = workload.count - pods.len();
                self.asked.not_waiting.push(NotWaiting {
                    owner,
                    object: workload.object,
                    count,
                    node: None,
                    refusal: Some(refusal),
                    surge: None,
                });
            } else if pods.is_empty() && (is_named || !is_at_rest) && !self.autoscalers.contains(&template.object) {
                self.add_template(owner, template, &Rollout::of(cluster, workload, template, &[]));
            }
            return;
        }
        let rollout = Rollout::of(cluster, workload, template, &pods);
        if rollout.keeps_its_pods {
            self.kept_by_manifest.insert(owner);
        }
        if pods.is_empty() || !rollout.ordinals.is_empty() {
            self.add_template(owner, template, &rollout);
        } else if pods.iter().all(|pod| !pod.node.is_empty()) {
            let one_more = || WaitingPod::new(cluster, owner, template, 1, Claims::of(cluster, template, ""), &rollout);
            // Fewer replicas leave room for the extra pod.
            let shrinks = !rollout.keeps_its_pods || rollout.ordinals.end < rollout.ordinals.start;
            let surge = (!shrinks && workload.surges_first(rollout.ordinals.end)).then(one_more);
            self.asked.not_waiting.push(NotWaiting { surge, ..NotWaiting::with_pods(owner, workload.object, &pods) });
        }
    }

    /// A StatefulSet's replica whose claim exists, or has a volume kept for it, must go where that is.
    fn add_template(&mut self, owner: OwnerName<'c>, template: &'c Pod, rollout: &Rollout<'c>) {
        let cluster = self.cluster;
        let mut rest = rollout.ordinals.len();
        if let Some(claim) = template.claims.iter().find(|claim| matches!(claim, PodClaim::OfReplica { .. })) {
            let kept_for: HashSet<_> =
                cluster.unbound_volumes.iter().filter_map(|it| Some(&it.spec.claim_ref.as_ref()?.name)).collect();
            for ordinal in rollout.ordinals.clone().take(MAX_ORDINALS) {
                let pod_name = format!("{}-{ordinal}", owner.name);
                let name = claim.name_for(&pod_name);
                if kept_for.contains(&name)
                    || cluster.state.storage.claims.contains_key(&NamespacedName::new(owner.namespace, &name))
                {
                    self.add(owner, template, &pod_name, 1, rollout);
                    rest -= 1;
                }
            }
        }
        if rest > 0 || rollout.ordinals.is_empty() {
            self.add(owner, template, "", rest, rollout);
        }
    }

    fn add(&mut self, owner: OwnerName<'c>, pod: &'c Pod, pod_name: &str, count: usize, rollout: &Rollout<'c>) {
        let claims = Claims::of(self.cluster, pod, pod_name);
        let likeness = Likeness {
            owner,
            constraints: Rc::as_ptr(&pod.constraints),
            priority: pod.priority,
            priority_class: &pod.priority_class,
            gate: pod.gate.as_deref(),
            is_stored: pod.metadata.is_stored(),
            volumes: claims.needs.iter().map(|need| need.choices.clone()).collect(),
            claims_that_hold: claims.obstacles.certain.len(),
            claims_in_doubt: claims.obstacles.possible.len(),
        };
        let waiting = &mut self.asked.waiting;
        match self.positions.entry(likeness) {
            Entry::Occupied(position) => waiting[*position.get()].add(pod, count),
            Entry::Vacant(position) => {
                position.insert(waiting.len());
                waiting.push(WaitingPod::new(self.cluster, owner, pod, count, claims, rollout));
            }
        }
    }

    /// What is named gets an answer even if nothing of it waits.
    fn add_subject(&mut self) {
        let (state, question) = (self.cluster.state, self.question);
        if question.subject().is_none() || !self.asked.waiting.is_empty() || !self.asked.not_waiting.is_empty() {
            return;
        }
        let is_meant = |pod: &&Pod| question.covers_namespace(&pod.metadata.namespace) && self.is_named(pod);
        let pods: Vec<_> = state.pods.values().filter(is_meant).collect();
        let mut workloads = state.workloads.iter().filter(|it| question.covers_namespace(&it.metadata.namespace));
        let of_workload = workloads
            .find(|it| question.names(it.kind, &it.metadata.name))
            .map(|it| (OwnerName::of_workload(it), it.object));
        let of_pod = pods.first().map(|pod| (self.cluster.owners.of(pod), pod.object));
        let subject = of_workload.or(of_pod).map(|(owner, object)| NotWaiting::with_pods(owner, object, &pods));
        self.asked.not_waiting.extend(subject);
    }

    fn is_named(&self, pod: &'c Pod) -> bool {
        let owners = OwnerName::controller_of(pod).into_iter().chain([self.cluster.owners.of(pod)]);
        owners
            .map(|owner| (owner.kind, owner.name))
            .chain([("Pod", &*pod.metadata.name)])
            .any(|(kind, name)| self.question.names(kind, name))
    }
}

impl<'c> NotWaiting<'c> {
    fn with_pods(owner: OwnerName<'c>, object: ObjectId, pods: &[&'c Pod]) -> Self {
        let nodes: Vec<_> =
            pods.iter().filter(|pod| !pod.has_finished && !pod.node.is_empty()).map(|pod| &*pod.node).collect();
        Self { owner, object, count: nodes.len(), node: nodes.first().copied(), refusal: None, surge: None }
    }
}

fn template_to_ask_about<'c>(cluster: &WorkloadCluster<'c>, workload: &'c Workload) -> Option<&'c Pod> {
    let preferred = cluster.owners.get(OwnerName::of_workload(workload))?;
    let is_replaced_by_manifest = workload.metadata.is_stored() && !preferred.metadata.is_stored();
    // No autoscaler adds a Node for a DaemonSet, and a template that names its Node skips the scheduler.
    let is_scheduled = |template: &&Pod| workload.kind != "DaemonSet" && template.node.is_empty();
    workload.template.as_ref().filter(is_scheduled).filter(|_| !is_replaced_by_manifest)
}
