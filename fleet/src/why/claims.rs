//! What a pod's claims ask of its Node, and which of them keep it from every Node.

use std::time::Duration;

use model::objects::node_pool::cloud::{REGION, ZONE};

use super::obstacles::{Obstacle, Obstacles};
use super::reasons::{VolumeReason, VolumeTie};
use super::workload_cluster::WorkloadCluster;
use crate::cluster::{Claim, NamespacedName, PersistentVolume, Pod, StorageClass};
use crate::scheduling::{ClaimSpec, Expression, NodeAffinity, Operator, PodClaim};

/// A provisioner that works has bound a claim by then.
const USUAL_BINDING_TIME: Duration = Duration::from_secs(120);

/// The Nodes on which one claim can be used.
pub(crate) struct VolumeNeed<'c> {
    pub claim: &'c str,
    pub tie: VolumeTie<'c>,
    /// A Node must match one of these.
    pub choices: Vec<NodeAffinity>,
    /// Whether each replica gets such a claim of its own.
    pub is_for_each_pod: bool,
}

#[derive(Default)]
pub(super) struct Claims<'c> {
    pub needs: Vec<VolumeNeed<'c>>,
    /// These hold on every Node.
    pub obstacles: Obstacles<'c>,
}

/// One claim of one pod, whether or not it exists yet.
struct UsedClaim<'c> {
    cluster: &'c WorkloadCluster<'c>,
    pod: &'c Pod,
    /// What a user knows it by: its own name, or its template's.
    name: &'c str,
    full_name: String,
    spec: &'c ClaimSpec,
    /// `None` for one that is yet to be made from a template.
    object: Option<&'c Claim>,
}

/// `Ok(None)` if every Node will do.
type Need<'c> = Result<Option<VolumeNeed<'c>>, Box<Obstacle<'c>>>;

impl<'c> Claims<'c> {
    /// `pod_name` is that of the Pod, or of the one that a StatefulSet would make. Claims are named after it.
    pub(super) fn of(cluster: &'c WorkloadCluster<'c>, pod: &'c Pod, pod_name: &str) -> Self {
        let mut claims = Self::default();
        for claim in &pod.claims {
            match UsedClaim::find(cluster, pod, pod_name, claim).and_then(|used| used.need()) {
                Ok(need) => claims.needs.extend(need),
                Err(obstacle) => claims.obstacles.add(*obstacle),
            }
        }
        let mut of_free_volumes = claims.needs.iter().filter(|need| matches!(need.tie, VolumeTie::FreeVolumes));
        let second = of_free_volumes
            .nth(1)
            .map(|need| Obstacle::possible(VolumeReason::MayWantTheSameVolume { claim: need.claim }));
        claims.obstacles.extend(second);
        claims
    }
}

impl<'c> UsedClaim<'c> {
    fn find(
        cluster: &'c WorkloadCluster<'c>,
        pod: &'c Pod,
        pod_name: &str,
        claim: &'c PodClaim,
    ) -> Result<Self, Box<Obstacle<'c>>> {
        let (name, template) = match claim {
            PodClaim::Named(name) => (name, None),
            PodClaim::Ephemeral { volume: name, spec } | PodClaim::OfReplica { template: name, spec } => {
                (name, Some(spec))
            }
        };
        let full_name = claim.name_for(pod_name);
        let state = cluster.state;
        let found = state.storage.claims.get(&NamespacedName::new(&pod.metadata.namespace, &full_name));
        // A Pod that runs has a claim, so its template says nothing of where that is.
        match (found, template.filter(|_| pod.node.is_empty())) {
            (Some(object), _) => Ok(Self {
                cluster,
                pod,
                name: &object.metadata.name,
                full_name,
                spec: &object.spec,
                object: Some(object),
            }),
            (None, Some(spec)) => Ok(Self { cluster, pod, name, full_name, spec, object: None }),
            (None, None) if state.sight.is_listed("PersistentVolumeClaim") => {
                Err(certain(VolumeReason::NoSuchClaim { claim: name }))
            }
            (None, None) => Err(not_in_input("PersistentVolumeClaim", name)),
        }
    }

    fn need(&self) -> Need<'c> {
        let (state, claim) = (self.cluster.state, self.name);
        if self.object.is_some_and(|object| object.metadata.is_being_deleted()) {
            return Err(certain(VolumeReason::ClaimBeingDeleted { claim }));
        }
        if let Some(other) = self.sole_user() {
            return Err(certain(VolumeReason::UsedByAnotherPod { claim, other }));
        }
        if self.spec.volume_name.is_empty() {
            return self.while_unbound();
        }
        let name = &self.spec.volume_name;
        match state.storage.volumes.get(name) {
            Some(volume) if !volume.is_open_to(&self.pod.metadata.namespace, &self.full_name) => {
                Err(certain(VolumeReason::VolumeTaken { claim, volume: name }))
            }
            Some(volume) => Ok(self.tied(VolumeTie::Volume(name), vec![reach_of(volume)])),
            None if state.sight.is_listed("PersistentVolume") => {
                Err(certain(VolumeReason::NoSuchVolume { claim, volume: name }))
            }
            None => Err(not_in_input("PersistentVolume", name)),
        }
    }

    /// Another workload's pod that has the claim, where only one pod may.
    fn sole_user(&self) -> Option<&'c Pod> {
        let users = self.cluster.sole_claim_users.get(&(&*self.pod.metadata.namespace, self.name))?;
        let is_replaced = |other: &Pod| {
            other.object == self.pod.object || self.cluster.owners.editable(other).object == self.pod.object
        };
        users.iter().copied().find(|other| !is_replaced(other))
    }

    fn while_unbound(&self) -> Need<'c> {
        let (state, claim) = (self.cluster.state, self.name);
        let class = match self.spec.storage_class_name.as_deref() {
            None => state.storage.default_class(),
            Some(name) => state.storage.classes.get(name),
        };
        let class_name = class.map(|class| &*class.metadata.name).or(self.spec.storage_class_name.as_deref());
        let is_class_known = class.is_some() || class_name == Some("") || state.sight.is_listed("StorageClass");
        if !is_class_known {
            return Err(possible(VolumeReason::ClassNotInInput { claim, class: class_name }));
        }
        let free = self.free_volumes(class_name.unwrap_or_default());
        let provisioner = class.filter(|class| class.makes_volumes());
        if free.is_empty() && provisioner.is_none() {
            return Err(match class {
                None if class_name != Some("") => certain(VolumeReason::NoSuchClass { claim, class: class_name }),
                _ if self.shows_volumes() => certain(VolumeReason::NoFreeVolume { claim }),
                _ => possible(VolumeReason::VolumesNotInInput { claim }),
            });
        }
        if let Some(stuck) = self.stuck(class) {
            return Err(stuck);
        }
        let mut choices: Vec<_> = free.iter().map(|volume| reach_of(volume)).collect();
        choices.extend(provisioner.map(allowed_by));
        if !class.is_some_and(StorageClass::waits_for_pod) && self.may_be_bound_out_of_reach(&choices) {
            return Err(possible(VolumeReason::BoundBeforeScheduling { claim }));
        }
        Ok(self
            .tied(provisioner.map_or(VolumeTie::FreeVolumes, |class| VolumeTie::Class(&class.metadata.name)), choices))
    }

    /// For a stored claim that should have had its volume by now.
    fn stuck(&self, class: Option<&StorageClass>) -> Option<Box<Obstacle<'c>>> {
        let (state, metadata) = (self.cluster.state, &self.object.filter(|it| it.metadata.is_stored())?.metadata);
        let event = state.events.latest(
            "PersistentVolumeClaim",
            &metadata.namespace,
            self.name,
            &["ProvisioningFailed", "FailedBinding"],
        );
        // An earlier claim may have had its name.
        let event = event.filter(|event| event.last >= metadata.creation_timestamp);
        let age = state.now.since(metadata.creation_timestamp).unwrap_or_default();
        let is_due = !class.is_some_and(StorageClass::waits_for_pod) || !metadata.annotations.selected_node.is_empty();
        let reason = VolumeReason::NotBound { claim: self.name, age, words: event.map(|event| &*event.message) };
        // Where it waits for its pod, the time since it was made says nothing.
        let is_late = !class.is_some_and(StorageClass::waits_for_pod) && age > USUAL_BINDING_TIME;
        (is_due || event.is_some())
            .then(|| Box::new(Obstacle::certain_if(is_late || (is_due && event.is_some()), reason)))
    }

    /// A volume that is made at once may land in any zone, whatever the pod asks for.
    fn may_be_bound_out_of_reach(&self, choices: &[NodeAffinity]) -> bool {
        let has_one_place = matches!(choices, [only] if only.names_one_place());
        !has_one_place && self.cluster.has_several_zones
    }

    fn shows_volumes(&self) -> bool {
        let state = self.cluster.state;
        state.sight.is_listed("PersistentVolume") || !state.storage.volumes.is_empty()
    }

    /// Those that exist, and that the claim could be bound to.
    fn free_volumes(&self, class: &str) -> Vec<&'c PersistentVolume> {
        let suits = |volume: &&PersistentVolume| {
            let spec = &volume.spec;
            spec.storage_class_name == class
                && volume.is_open_to(&self.pod.metadata.namespace, &self.full_name)
                && (spec.volume_mode == "Block") == (self.spec.volume_mode == "Block")
                && spec.capacity.of("storage") >= self.spec.resources.requests.of("storage")
                && self.spec.access_modes.iter().all(|mode| spec.access_modes.contains(mode))
                && self.spec.selector.as_ref().is_none_or(|selector| selector.matches(&volume.metadata.labels))
        };
        self.cluster.unbound_volumes.iter().copied().filter(suits).collect()
    }

    fn tied(&self, tie: VolumeTie<'c>, choices: Vec<NodeAffinity>) -> Option<VolumeNeed<'c>> {
        let is_for_each_pod = self.object.is_none();
        let is_scarce = is_for_each_pod && matches!(tie, VolumeTie::FreeVolumes);
        let is_tied = is_scarce || !choices.iter().any(NodeAffinity::allows_all);
        is_tied.then_some(VolumeNeed { claim: self.name, tie, choices, is_for_each_pod })
    }
}

/// By its node affinity. An older volume has its zone only as a label, and a Node with no such label may have any.
fn reach_of(volume: &PersistentVolume) -> NodeAffinity {
    if let Some(required) = &volume.spec.node_affinity.required {
        return NodeAffinity::of_selector(required);
    }
    let of_label = |(key, older): (&str, &str)| {
        let values = volume.metadata.label(key).or(volume.metadata.label(older))?;
        Some(Expression::new(key, Operator::In, values.split("__").map(str::to_owned).collect()))
    };
    let keys = [(ZONE, "failure-domain.beta.kubernetes.io/zone"), (REGION, "failure-domain.beta.kubernetes.io/region")];
    let nowhere = keys.map(|(key, _)| Expression::new(key, Operator::DoesNotExist, Vec::new()));
    NodeAffinity::of_terms(vec![keys.into_iter().filter_map(of_label).collect(), nowhere.into()])
}

fn allowed_by(class: &StorageClass) -> NodeAffinity {
    let terms = class.allowed_topologies.iter().map(|term| {
        term.match_label_expressions
            .iter()
            .map(|it| Expression::new(&it.key, Operator::In, it.values.clone()))
            .collect()
    });
    NodeAffinity::of_terms(terms.collect())
}

fn certain(reason: VolumeReason<'_>) -> Box<Obstacle<'_>> {
    Box::new(Obstacle::certain(reason))
}

fn possible(reason: VolumeReason<'_>) -> Box<Obstacle<'_>> {
    Box::new(Obstacle::possible(reason))
}

fn not_in_input<'a>(kind: &'static str, name: &'a str) -> Box<Obstacle<'a>> {
    possible(VolumeReason::NotInInput { kind, name })
}
