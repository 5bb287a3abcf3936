//! A pod's `spec`, as far as it bears on its Node. Its commands are never read, and its environment only for digests.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::claims::{ClaimTemplate, PodClaim};
use super::constraints::{PodConstraints, UnjudgedPart};
use super::expression::Labels;
use super::node_affinity::{NodeAffinity, NodeSelector};
use super::peers::{PeerRules, PodIdentity, WrittenTerm};
use super::ports::ContainerPort;
use super::preferences::{Preference, Preferences};
use super::requests::{Container, InPlaceResize, PodResources, ResourceRequirements};
use super::resources::Resources;
use super::taints::Toleration;
use super::variables::VariableDigests;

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
    topology_spread_constraints: Vec<WrittenTerm>,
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
    node_affinity: Halves<Option<NodeSelector>>,
    pod_affinity: Halves<Vec<WrittenTerm>>,
    pod_anti_affinity: Halves<Vec<WrittenTerm>>,
}

/// An affinity. What is only preferred keeps no pod from a Node.
#[derive(Default, Deserialize)]
struct Halves<T> {
    #[serde(default, rename = "requiredDuringSchedulingIgnoredDuringExecution")]
    required: T,
    #[serde(default, rename = "preferredDuringSchedulingIgnoredDuringExecution")]
    preferred: Vec<Preference>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ClaimSource {
    claim_name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EphemeralSource {
    volume_claim_template: ClaimTemplate,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Volume {
    name: String,
    empty_dir: Option<EmptyDir>,
    host_path: Option<IgnoredAny>,
    persistent_volume_claim: Option<ClaimSource>,
    ephemeral: Option<EphemeralSource>,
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
    pub(crate) fn constraints(&self, pod: PodIdentity<'_>, resize: &InPlaceResize<'_>) -> PodConstraints {
        PodConstraints {
            affinity: NodeAffinity::new(&self.node_selector, self.affinity.node_affinity.required.as_ref()),
            tolerations: self.tolerations.clone(),
            requests: self.resources().requests_of_pod(resize),
            ports: self.ports().filter_map(|port| port.on_host(self.host_network)).collect(),
            peers: self.peer_rules(pod),
            unjudged: self.unjudged_parts(pod),
        }
    }

    /// Its `required` constraints, and its preferences as if they were required too. `None` if it has none.
    pub(crate) fn with_preferences(&self, required: &PodConstraints, pod: PodIdentity<'_>) -> Option<PodConstraints> {
        let preferences = Preferences {
            node_affinity: &self.affinity.node_affinity.preferred,
            pod_affinity: &self.affinity.pod_affinity.preferred,
            pod_anti_affinity: &self.affinity.pod_anti_affinity.preferred,
            spreads: &self.topology_spread_constraints,
        };
        preferences.added_to(required, pod)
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

    /// Those of the containers that keep running.
    fn ports(&self) -> impl Iterator<Item = &ContainerPort> {
        let sidecars = self.init_containers.iter().filter(|container| container.is_sidecar());
        self.containers.iter().chain(sidecars).flat_map(|container| &container.ports)
    }

    fn hard_spreads(&self) -> impl Iterator<Item = &WrittenTerm> {
        self.topology_spread_constraints.iter().filter(|written| written.is_hard_spread())
    }

    fn peer_rules(&self, pod: PodIdentity<'_>) -> PeerRules {
        let terms = |written: &[WrittenTerm]| written.iter().map(|it| it.term(pod)).collect();
        PeerRules {
            affinity: terms(&self.affinity.pod_affinity.required),
            anti_affinity: terms(&self.affinity.pod_anti_affinity.required),
            spreads: self.hard_spreads().filter_map(|written| written.spread(pod)).collect(),
        }
    }

    fn unjudged_parts(&self, pod: PodIdentity<'_>) -> Vec<UnjudgedPart> {
        let mut parts = Vec::new();
        let mut add_if = |has_it: bool, part| parts.extend(has_it.then_some(part));
        add_if(!self.resource_claims.is_empty(), UnjudgedPart::ResourceClaim);
        add_if(self.hard_spreads().any(|written| written.spread(pod).is_none()), UnjudgedPart::PlaceholderInSpread);
        add_if(self.ports().any(|port| port.is_placeholder(self.host_network)), UnjudgedPart::PlaceholderInPort);
        add_if(!matches!(&*self.scheduler_name, "" | "default-scheduler"), UnjudgedPart::OwnScheduler);
        parts
    }

    pub(crate) fn variables(&self) -> VariableDigests {
        VariableDigests::of_all(self.containers.iter().chain(&self.init_containers).map(|container| &container.env))
    }

    pub(crate) fn local_volumes(&self) -> Vec<LocalVolume> {
        let local = |volume: &Volume| volume.local_kind().map(|kind| LocalVolume { name: volume.name.clone(), kind });
        self.volumes.iter().filter_map(local).collect()
    }

    pub(crate) fn claims(&self) -> Vec<PodClaim> {
        self.volumes.iter().filter_map(Volume::claim).collect()
    }
}

impl Volume {
    fn claim(&self) -> Option<PodClaim> {
        let ephemeral = |source: &EphemeralSource| PodClaim::Ephemeral {
            volume: self.name.clone(),
            spec: source.volume_claim_template.spec.clone(),
        };
        let named = self.persistent_volume_claim.as_ref().map(|source| PodClaim::Named(source.claim_name.clone()));
        named.or_else(|| self.ephemeral.as_ref().map(ephemeral))
    }

    fn local_kind(&self) -> Option<LocalVolumeKind> {
        match &self.empty_dir {
            Some(empty_dir) => (empty_dir.medium != "Memory").then_some(LocalVolumeKind::EmptyDir),
            None => self.host_path.map(|_| LocalVolumeKind::HostPath),
        }
    }
}
