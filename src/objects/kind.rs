//! The kinds that the policy knows, and the objects of those kinds that it leaves alone.

use super::keys::{DEFAULT_API_GROUP, GroupKind};
use super::metadata;
use crate::document::{Field, Json, WrongTypes};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Group(GroupKind),
    /// The `/scale` subresource of a node group.
    Scale(GroupKind),
    Machine,
    Cluster,
    ClusterClass,
    Bootstrap(Provider, Wrapping),
    ControlPlane(Provider, Wrapping),
    NodePool,
    Workload(WorkloadKind),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Provider {
    Kubeadm,
    Rke2,
    K3s,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wrapping {
    Plain,
    Template,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WorkloadKind {
    Pod,
    /// Has its pod template at `spec.template`.
    Controller,
    CronJob,
}

impl Kind {
    /// `api_group` is the group that Cluster API's own kinds live in.
    pub(crate) fn of(group: &str, kind: &str, api_group: &str) -> Option<Self> {
        Some(match (group, kind) {
            (_, "Machine") if group == api_group => Self::Machine,
            (_, "Cluster") if group == api_group => Self::Cluster,
            (_, "ClusterClass") if group == api_group => Self::ClusterClass,
            _ if group == api_group => Self::Group(GroupKind::ALL.into_iter().find(|it| it.name() == kind)?),
            ("karpenter.sh", "NodePool") => Self::NodePool,
            ("", "Pod") => Self::Workload(WorkloadKind::Pod),
            ("apps", "Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet") | ("batch", "Job") => {
                Self::Workload(WorkloadKind::Controller)
            }
            ("batch", "CronJob") => Self::Workload(WorkloadKind::CronJob),
            _ => return Self::of_provider(group, kind, api_group),
        })
    }

    fn of_provider(group: &str, kind: &str, api_group: &str) -> Option<Self> {
        let (role, _) = group.split_once('.').filter(|(_, rest)| [DEFAULT_API_GROUP, api_group].contains(rest))?;
        let (kind, wrapping) = match kind.strip_suffix("Template") {
            Some(kind) => (kind, Wrapping::Template),
            None => (kind, Wrapping::Plain),
        };
        Some(match (role, kind) {
            ("bootstrap", "KubeadmConfig") => Self::Bootstrap(Provider::Kubeadm, wrapping),
            ("bootstrap", "RKE2Config") => Self::Bootstrap(Provider::Rke2, wrapping),
            ("bootstrap", "KThreesConfig") => Self::Bootstrap(Provider::K3s, wrapping),
            ("controlplane", "KubeadmControlPlane") => Self::ControlPlane(Provider::Kubeadm, wrapping),
            ("controlplane", "RKE2ControlPlane") => Self::ControlPlane(Provider::Rke2, wrapping),
            ("controlplane", "KThreesControlPlane") => Self::ControlPlane(Provider::K3s, wrapping),
            _ => return None,
        })
    }

    /// Whether a controller stamped the object out of another, which is the one to judge.
    pub(crate) fn is_copy(self, object: &Json<'_>) -> bool {
        let unread = WrongTypes::default();
        let owners = || metadata::owners(&Field::root(object, &unread));
        match self {
            Self::Group(GroupKind::MachineSet) => owners().any(|owner| owner.kind == "MachineDeployment"),
            Self::Machine => owners().any(|owner| owner.is_controller),
            Self::Bootstrap(_, Wrapping::Plain) => owners().any(|owner| {
                matches!(owner.kind, "Machine" | "MachineSet") || owner.api_version.starts_with("controlplane.")
            }),
            _ => false,
        }
    }
}

pub(crate) fn is_being_deleted(object: &Json<'_>) -> bool {
    Field::root(object, &WrongTypes::default()).get("metadata").get("deletionTimestamp").is_set()
}
