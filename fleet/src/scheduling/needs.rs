//! A pod's `spec`, and what it asks of a Node. Its environment and its commands are never read.

use model::syntax::template::is_templated;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::affinity::{Labels, NodeAffinity, NodeSelector};
use super::requests::{Container, ContainerStatus, Defaults, Parts, Requirements};
use super::resources::Resources;
use super::selector::LabelSelector;
use super::taints::{Taint, Toleration};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct PodSpec {
    pub node_name: String,
    pub containers: Vec<Container>,
    pub priority: Option<i32>,
    pub priority_class_name: String,
    pub preemption_policy: String,
    pub runtime_class_name: String,
    pub scheduling_gates: Vec<Named>,
    init_containers: Vec<Container>,
    resources: Requirements,
    overhead: Resources,
    node_selector: Labels,
    affinity: Affinity,
    tolerations: Vec<Toleration>,
    topology_spread_constraints: Vec<Spread>,
    volumes: Vec<Volume>,
    resource_claims: Vec<IgnoredAny>,
    host_network: bool,
    scheduler_name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Named {
    pub name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Affinity {
    node_affinity: Required<Option<NodeSelector>>,
    pod_affinity: Required<Vec<IgnoredAny>>,
    pod_anti_affinity: Required<Vec<PodTerm>>,
}

/// What is only preferred keeps no pod from a Node.
#[derive(Default, Deserialize)]
struct Required<T> {
    #[serde(default, rename = "requiredDuringSchedulingIgnoredDuringExecution")]
    required: T,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PodTerm {
    label_selector: Option<LabelSelector>,
    namespaces: Vec<IgnoredAny>,
    namespace_selector: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spread {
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

/// Pods with equal needs get equal answers.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Needs {
    pub affinity: NodeAffinity,
    pub tolerations: Vec<Toleration>,
    pub requests: Resources,
    /// The parts that only a scheduler can judge, each with its pointer from the `spec`.
    pub unjudged: Vec<(&'static str, &'static str)>,
}

impl PodSpec {
    pub(crate) fn needs(&self, statuses: &[ContainerStatus], is_resize_infeasible: bool) -> Needs {
        let Affinity { node_affinity, pod_affinity, pod_anti_affinity } = &self.affinity;
        let mut ports = self.containers.iter().chain(&self.init_containers).flat_map(|container| &container.ports);
        let parts = [
            (!pod_affinity.required.is_empty(), "pod affinity", "/affinity/podAffinity"),
            (!pod_anti_affinity.required.is_empty(), "pod anti-affinity", "/affinity/podAntiAffinity"),
            (
                self.topology_spread_constraints.iter().any(|it| it.when_unsatisfiable != "ScheduleAnyway"),
                "a spread constraint",
                "/topologySpreadConstraints",
            ),
            (
                self.volumes.iter().any(|it| it.persistent_volume_claim.or(it.ephemeral).is_some()),
                "a volume claim",
                "/volumes",
            ),
            (!self.resource_claims.is_empty(), "a resource claim", "/resourceClaims"),
            (
                ports.any(|port| self.host_network || !(port.host_port.is_null() || port.host_port == 0)),
                "a host port",
                "/containers",
            ),
            (!matches!(&*self.scheduler_name, "" | "default-scheduler"), "a scheduler of its own", "/schedulerName"),
        ];
        Needs {
            affinity: NodeAffinity::new(&self.node_selector, node_affinity.required.as_ref()),
            tolerations: self.tolerations.clone(),
            requests: Parts { statuses, is_resize_infeasible, ..self.parts() }.total(Defaults::Applied),
            unjudged: parts.into_iter().filter(|(has, ..)| *has).map(|(_, part, pointer)| (part, pointer)).collect(),
        }
    }

    pub(crate) fn requests(&self, defaults: Defaults) -> Resources {
        self.parts().total(defaults)
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            containers: &self.containers,
            init_containers: &self.init_containers,
            pod_level: &self.resources,
            overhead: &self.overhead,
            statuses: &[],
            is_resize_infeasible: false,
        }
    }

    /// The volumes whose data lies on the Node: each one's name and type.
    pub(crate) fn local_volumes(&self) -> impl Iterator<Item = (&str, &'static str)> {
        self.volumes.iter().filter_map(|volume| match &volume.empty_dir {
            Some(empty_dir) => (empty_dir.medium != "Memory").then_some((&*volume.name, "an emptyDir")),
            None => volume.host_path.map(|_| (&*volume.name, "a hostPath")),
        })
    }

    /// The pods that it keeps away, and whether they may be in other namespaces.
    pub(crate) fn repelled(&self) -> impl Iterator<Item = (&LabelSelector, bool)> {
        self.affinity.pod_anti_affinity.required.iter().filter_map(|term| {
            Some((term.label_selector.as_ref()?, !term.namespaces.is_empty() || term.namespace_selector.is_some()))
        })
    }
}

impl Needs {
    pub(crate) fn tolerates(&self, taint: &Taint) -> bool {
        taint.is_tolerated(&self.tolerations)
    }

    pub(crate) fn has_placeholder(&self) -> bool {
        let selected = self.affinity.expressions().flat_map(|it| it.values.iter().chain([&it.key])).map(String::as_str);
        self.requests.is_partial
            || selected.chain(self.tolerations.iter().flat_map(Toleration::texts)).any(is_templated)
    }
}
