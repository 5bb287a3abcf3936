//! How each cloud names its groups, and how its Nodes name theirs.

use std::collections::HashMap;

use crate::ScaledKind;
use crate::cluster::Node;
use crate::why::workload_cluster::membership::{Membership, without_random_end};
use crate::why::workload_cluster::running_node::RunningNode;

pub(super) const EKS_LABEL: &str = "eks.amazonaws.com/nodegroup";
const AKS_LABEL: &str = "kubernetes.azure.com/agentpool";
/// The labels by which EKS, eksctl, kOps, GKE, AKS and Hetzner name a Node's group.
const GROUP_LABELS: [&str; 7] = [
    EKS_LABEL,
    "alpha.eksctl.io/nodegroup-name",
    "kops.k8s.io/instancegroup",
    "cloud.google.com/gke-nodepool",
    AKS_LABEL,
    "agentpool",
    "hcloud/node-group",
];
/// These two clouds run the autoscaler themselves, out of sight.
pub(super) const HOSTED_AUTOSCALER_LABELS: [&str; 2] = ["cloud.google.com/gke-nodepool", AKS_LABEL];
const CLUSTER_API_KINDS: [ScaledKind; 3] =
    [ScaledKind::MachineDeployment, ScaledKind::MachineSet, ScaledKind::MachinePool];
const UUID_LENGTH: usize = 36;
const SCALE_SET_INDEX_LENGTH: usize = 6;

/// The positions of the reported groups. `None` stands for a name that several share.
pub(super) struct ReportedNames<'c> {
    by_name: HashMap<&'c str, Option<usize>>,
    by_label: HashMap<&'c str, Option<usize>>,
}

impl<'c> ReportedNames<'c> {
    pub(super) fn of(reported: impl Iterator<Item = &'c str>) -> Self {
        let (mut by_name, mut by_label) = (HashMap::new(), HashMap::new());
        for (position, name) in reported.enumerate() {
            let name = if is_cluster_apis(name) { name } else { last_part(name) };
            by_name.entry(name).and_modify(|shared| *shared = None).or_insert(Some(position));
            let in_eksctl = || name.split_once("-nodegroup-")?.1.rsplit_once("-NodeGroup-").map(|(label, _)| label);
            let in_kops = || name.split_once('.').map(|(label, _)| label);
            let label = name_in_eks(name).or_else(in_eksctl).or_else(in_kops).unwrap_or(name);
            by_label.entry(label).and_modify(|shared| *shared = None).or_insert(Some(position));
        }
        Self { by_name, by_label }
    }

    pub(super) fn group_of(&self, running: &RunningNode<'_>) -> Option<usize> {
        let (node, named) = (running.node, |name: &str| *self.by_name.get(name)?);
        let of_cluster_api = |kind: ScaledKind, name: &str| {
            named(&format!("{}/{}/{name}", kind.name(), node.metadata.annotations.cluster_namespace))
        };
        match running.membership {
            Membership::GroupNotInInput { kind, name } => of_cluster_api(kind, name),
            Membership::OnlyOwnerNamed(set) => of_cluster_api(ScaledKind::MachineSet, set)
                .or_else(|| of_cluster_api(ScaledKind::MachineDeployment, without_random_end(set)?)),
            Membership::Foreign => {
                // GKE, Hetzner and AKS name a Node after its group.
                let start = node.name().rsplit_once('-').map_or("", |(start, _)| start);
                let in_scale_set = node.name().get(..node.name().len().saturating_sub(SCALE_SET_INDEX_LENGTH));
                let by_name = named(&format!("{start}-grp")).or_else(|| named(start)).or_else(|| named(in_scale_set?));
                group_label(node).and_then(|label| *self.by_label.get(label)?).or(by_name)
            }
            Membership::Group(_) | Membership::CloudGroup(_) | Membership::ControlPlane | Membership::Virtual => None,
        }
    }
}

pub(super) fn group_label(node: &Node) -> Option<&str> {
    GROUP_LABELS.iter().find_map(|key| node.metadata.label(key))
}

/// EKS calls the autoscaling group of a managed node group `eks-NAME-UUID`.
pub(super) fn name_in_eks(name: &str) -> Option<&str> {
    let rest = name.strip_prefix("eks-")?;
    let (label, uuid) = rest.split_at_checked(rest.len().checked_sub(UUID_LENGTH)?)?;
    label.strip_suffix('-').filter(|_| uuid.chars().all(|it| it.is_ascii_hexdigit() || it == '-'))
}

/// GCE names a group by its URL, and Cluster API as `KIND/NAMESPACE/NAME`.
pub(super) fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

pub(super) fn is_cluster_apis(name: &str) -> bool {
    name.split_once('/').is_some_and(|(kind, _)| CLUSTER_API_KINDS.iter().any(|known| known.name() == kind))
}

/// Whether GKE has made the Node's pool by itself, and so would make another for a pod that suits none.
pub(super) fn is_auto_provisioned(node: &Node) -> bool {
    node.name().starts_with("gk3-")
        || node.metadata.label("cloud.google.com/gke-nodepool").is_some_and(|pool| pool.starts_with("nap-"))
}

pub(crate) fn is_in_aks(node: &Node) -> bool {
    node.metadata.label(AKS_LABEL).is_some()
}
