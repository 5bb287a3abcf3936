//! The kinds of object that a plan reads.

use model::objects::keys::GroupKind;

use crate::Key;

/// The kinds that have machines.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PlannedKind {
    NodeGroup(GroupKind),
    Cluster,
    ControlPlane,
    Machine,
    NodePool,
    RancherCluster,
    /// A group of a project whose controller is not known, such as OpenShift's MachineSet.
    Foreign,
}

impl PlannedKind {
    /// `api_group` is that of Cluster API's own kinds.
    pub(super) fn of(key: &Key, api_group: &str) -> Option<Self> {
        let is_cluster_api = key.group == api_group;
        if let Some(kind) = GroupKind::ALL.into_iter().find(|kind| kind.name() == key.kind) {
            return Some(if is_cluster_api { Self::NodeGroup(kind) } else { Self::Foreign });
        }
        match (&*key.group, &*key.kind) {
            (_, "Cluster") if is_cluster_api => Some(Self::Cluster),
            (_, "Machine") if is_cluster_api => Some(Self::Machine),
            (group, kind) if group.starts_with("controlplane.") && kind.ends_with("ControlPlane") => {
                Some(Self::ControlPlane)
            }
            ("karpenter.sh", "NodePool") => Some(Self::NodePool),
            ("provisioning.cattle.io", "Cluster") => Some(Self::RancherCluster),
            (_, "NodePool") | ("karpenter.sh", "Provisioner") | ("karpenter.k8s.aws", "AWSNodeTemplate") => {
                Some(Self::Foreign)
            }
            _ => None,
        }
    }
}

/// Whether a plan may need an object of this type, in whatever API group its provider has.
pub fn shapes_machines(api_version: &str, kind: &str) -> bool {
    let endings =
        ["NodeClass", "MachineTemplate", "ConfigTemplate", "ControlPlane", "ControlPlaneTemplate", "MachinePool"];
    // A Namespace that is deleted takes its groups along.
    (api_version, kind) == ("v1", "Namespace")
        || api_version.starts_with("rke-machine-config.")
        || endings.iter().any(|ending| kind.ends_with(ending))
}

/// Whether a plan can use objects of this type from a dump of the cluster.
pub fn is_wanted_from_cluster(_api_version: &str, kind: &str) -> bool {
    let endings = ["Template", "Class", "ControlPlane", "MachineDeployment", "MachineSet", "MachinePool"];
    matches!(kind, "Cluster" | "Node" | "NodeClaim" | "NodePool" | "ExtensionConfig")
        || endings.iter().any(|ending| kind.ends_with(ending))
}
