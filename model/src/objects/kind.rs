//! The kinds that the policy knows, and the objects of those kinds that it leaves alone.

use super::keys::{DEFAULT_API_GROUP, GroupKind};
use super::metadata;
use super::providers::{self, ProvidedKind, Role, Wrapping};
use super::workload::WorkloadKind;
use crate::document::{Arena, Field, Json, Keep, Path, WrongTypes};

#[derive(Clone, Copy)]
pub enum Kind {
    Group(GroupKind),
    /// The `/scale` subresource of a node group.
    Scale(GroupKind),
    /// That of a static NodePool.
    NodePoolScale,
    Machine,
    Cluster,
    ClusterClass,
    Provided(&'static ProvidedKind, Wrapping),
    NodePool,
    Workload(WorkloadKind),
}

pub(super) const KARPENTER_GROUP: &str = "karpenter.sh";

/// All that says how large a group can get, beside `metadata`. A host keeps what it lists in memory, so it is told to
/// drop the rest.
pub const COUNTED_FIELDS: [&str; 10] = [
    "spec.clusterName",
    "spec.limits",
    "spec.replicas",
    "spec.rkeConfig.machinePools",
    "spec.template.metadata.labels",
    "spec.template.spec.infrastructureRef",
    "spec.topology.class",
    "spec.topology.classNamespace",
    "spec.topology.classRef",
    "spec.topology.workers",
];

const OTHER_OWN_KINDS: [(&str, Kind); 3] =
    [("Machine", Kind::Machine), ("Cluster", Kind::Cluster), ("ClusterClass", Kind::ClusterClass)];

const WORKLOADS: [(&str, &str, WorkloadKind); 7] = [
    ("", "Pod", WorkloadKind::Pod),
    ("apps", "Deployment", WorkloadKind::Controller),
    ("apps", "StatefulSet", WorkloadKind::Controller),
    ("apps", "DaemonSet", WorkloadKind::DaemonSet),
    ("apps", "ReplicaSet", WorkloadKind::Controller),
    ("batch", "Job", WorkloadKind::Controller),
    ("batch", "CronJob", WorkloadKind::CronJob),
];

impl Kind {
    /// `api_group` is the group that Cluster API's own kinds live in.
    pub fn of(group: &str, kind: &str, api_group: &str) -> Option<Self> {
        if group == api_group {
            let other = || Some(OTHER_OWN_KINDS.iter().find(|(name, _)| *name == kind)?.1);
            return GroupKind::ALL.into_iter().find(|it| it.name() == kind).map(Self::Group).or_else(other);
        }
        if (group, kind) == (KARPENTER_GROUP, "NodePool") {
            return Some(Self::NodePool);
        }
        if let Some((provided, wrapping)) = providers::find(group, kind) {
            let (_, rest) = group.split_once('.')?;
            return [provided.role.group().1, api_group].contains(&rest).then_some(Self::Provided(provided, wrapping));
        }
        WORKLOADS.iter().find(|it| (it.0, it.1) == (group, kind)).map(|it| Self::Workload(it.2))
    }

    /// For the `/scale` of a resource.
    pub fn of_scale(group: &str, resource: &str, api_group: &str) -> Option<Self> {
        if (group, resource) == (KARPENTER_GROUP, "nodepools") {
            return Some(Self::NodePoolScale);
        }
        GroupKind::of_resource(resource).filter(|_| group == api_group).map(Self::Scale)
    }

    /// The group and name of every kind.
    pub fn all(api_group: &str) -> Vec<(String, String)> {
        let own = GroupKind::ALL.map(GroupKind::name).into_iter().chain(OTHER_OWN_KINDS.map(|(name, _)| name));
        let others = WORKLOADS.map(|(group, name, _)| (group, name)).into_iter().chain([(KARPENTER_GROUP, "NodePool")]);
        let fixed = own.map(|name| (api_group, name)).chain(others).map(|(group, name)| (group.into(), name.into()));
        let provided = providers::kinds().flat_map(|kind| kind.names().map(|name| (kind.group(), name)));
        fixed.chain(provided).collect()
    }

    /// How much of an object to hold. It is chosen before the settings, and so the API group, are known.
    pub fn fields_to_keep(group: &str, kind: &str) -> Keep {
        if group != DEFAULT_API_GROUP && (group == KARPENTER_GROUP || providers::find(group, kind).is_some()) {
            Keep::WholeSpec
        } else {
            Keep::KnownFields
        }
    }

    /// What [`fields_to_keep`](Self::fields_to_keep) has chosen for this kind.
    pub(super) fn kept_fields(self) -> Keep {
        if matches!(self, Self::Provided(..) | Self::NodePool) { Keep::WholeSpec } else { Keep::KnownFields }
    }

    /// Whether a controller stamped the object out of another, which is the one to judge.
    pub fn is_copy(self, object: &Json<'_>) -> bool {
        let (arena, unread) = (Arena::new(), WrongTypes::default());
        let owners = || metadata::owners(&Field::root(Path::root(&arena), object, Keep::KnownFields, &unread));
        match self {
            Self::Group(GroupKind::MachineSet) => owners().any(|owner| owner.kind == "MachineDeployment"),
            Self::Machine => owners().any(|owner| owner.is_controller),
            Self::Provided(ProvidedKind { role: Role::Bootstrap, .. }, Wrapping::Plain) => owners().any(|owner| {
                matches!(owner.kind, "Machine" | "MachineSet") || owner.api_version.starts_with("controlplane.")
            }),
            _ => false,
        }
    }
}

pub fn is_being_deleted(object: &Json<'_>) -> bool {
    !matches!(object.get("metadata").get("deletionTimestamp"), Json::Null)
}

/// Whether the object has what only an API server writes.
pub fn was_stored(object: &Json<'_>) -> bool {
    ["uid", "resourceVersion"]
        .iter()
        .any(|name| object.get("metadata").get(name).as_str().is_some_and(|it| !it.is_empty()))
}
