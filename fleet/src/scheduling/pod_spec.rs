//! A pod's `spec`, as far as it bears on its Node. Its environment and its commands are never read.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::constraints::{PodConstraints, UnjudgedPart};
use super::expression::Labels;
use super::node_affinity::{NodeAffinity, NodeSelector};
use super::requests::{Container, InPlaceResize, PodResources, ResourceRequirements};
use super::resources::Resources;
use super::selector::LabelSelector;
use super::taints::Toleration;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct PodSpec {
    pub node_name: String,
    pub containers: Vec<Container>,
    pub priority: Option<i32>,
    pub priority_class_name: String,
    pub preemption_policy: String,
    pub runtime_class_name: String,
    pub scheduling_gates: Vec<SchedulingGate>,
    init_containers: Vec<Container>,
    resources: ResourceRequirements,
    overhead: Resources,
    node_selector: Labels,
    affinity: Affinity,
    tolerations: Vec<Toleration>,
    topology_spread_constraints: Vec<SpreadConstraint>,
    volumes: Vec<Volume>,
    resource_claims: Vec<IgnoredAny>,
    host_network: bool,
    scheduler_name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct SchedulingGate {
    pub name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Affinity {
    node_affinity: Required<Option<NodeSelector>>,
    pod_affinity: Required<Vec<IgnoredAny>>,
    pod_anti_affinity: Required<Vec<PodAffinityTerm>>,
}

/// The required half of an affinity. What is only preferred keeps no pod from a Node.
#[derive(Default, Deserialize)]
struct Required<T> {
    #[serde(default, rename = "requiredDuringSchedulingIgnoredDuringExecution")]
    required: T,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct PodAffinityTerm {
    pub label_selector: Option<LabelSelector>,
    namespaces: Vec<IgnoredAny>,
    namespace_selector: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SpreadConstraint {
    when_unsatisfiable: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Volume {
    name: String,
    empty_dir: Option<EmptyDir>,
    host_path: Option<IgnoredAny>,
    persistent_volume_claim: Option<IgnoredAny>,
    ephemeral: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct EmptyDir {
    medium: String,
}

/// A volume whose data lies on the Node.
pub(crate) struct LocalVolume {
    pub name: String,
    pub kind: LocalVolumeKind,
}

#[derive(Clone, Copy)]
pub(crate) enum LocalVolumeKind {
    EmptyDir,
    HostPath,
}

impl PodSpec {
    pub(crate) fn constraints(&self, resize: &InPlaceResize<'_>) -> PodConstraints {
        PodConstraints {
            affinity: NodeAffinity::new(&self.node_selector, self.affinity.node_affinity.required.as_ref()),
            tolerations: self.tolerations.clone(),
            requests: self.resources().requests_of_pod(resize),
            unjudged: self.unjudged_parts(),
        }
    }

    /// Its requests, without the defaults that the API server gives a Pod and does not give a template.
    pub(crate) fn written_requests(&self) -> Resources {
        self.resources().written_requests()
    }

    fn resources(&self) -> PodResources<'_> {
        PodResources {
            containers: &self.containers,
            init_containers: &self.init_containers,
            pod_level: &self.resources,
            overhead: &self.overhead,
        }
    }

    fn unjudged_parts(&self) -> Vec<UnjudgedPart> {
        let is_hard = |spread: &SpreadConstraint| spread.when_unsatisfiable != "ScheduleAnyway";
        let mut ports = self.containers.iter().chain(&self.init_containers).flat_map(|container| &container.ports);

        let mut parts = Vec::new();
        let mut add_if = |has_it: bool, part| parts.extend(has_it.then_some(part));
        add_if(!self.affinity.pod_affinity.required.is_empty(), UnjudgedPart::PodAffinity);
        add_if(!self.anti_affinity().is_empty(), UnjudgedPart::PodAntiAffinity);
        add_if(self.topology_spread_constraints.iter().any(is_hard), UnjudgedPart::SpreadConstraint);
        add_if(self.volumes.iter().any(Volume::is_claimed), UnjudgedPart::VolumeClaim);
        add_if(!self.resource_claims.is_empty(), UnjudgedPart::ResourceClaim);
        add_if(ports.any(|port| self.host_network || port.is_on_host()), UnjudgedPart::HostPort);
        add_if(!matches!(&*self.scheduler_name, "" | "default-scheduler"), UnjudgedPart::OwnScheduler);
        parts
    }

    pub(crate) fn local_volumes(&self) -> Vec<LocalVolume> {
        let local = |volume: &Volume| volume.local_kind().map(|kind| LocalVolume { name: volume.name.clone(), kind });
        self.volumes.iter().filter_map(local).collect()
    }

    /// The required terms, each of which keeps some pods away.
    pub(crate) fn anti_affinity(&self) -> &[PodAffinityTerm] {
        &self.affinity.pod_anti_affinity.required
    }
}

impl PodAffinityTerm {
    pub(crate) fn may_reach_other_namespaces(&self) -> bool {
        !self.namespaces.is_empty() || self.namespace_selector.is_some()
    }
}

impl Volume {
    fn is_claimed(&self) -> bool {
        self.persistent_volume_claim.is_some() || self.ephemeral.is_some()
    }

    fn local_kind(&self) -> Option<LocalVolumeKind> {
        match &self.empty_dir {
            Some(empty_dir) => (empty_dir.medium != "Memory").then_some(LocalVolumeKind::EmptyDir),
            None => self.host_path.map(|_| LocalVolumeKind::HostPath),
        }
    }
}
