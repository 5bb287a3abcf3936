//! The labels that Karpenter's providers give their instance types.

use crate::syntax::{kubelet, label};

pub const CAPACITY_TYPE: &str = "karpenter.sh/capacity-type";
pub const CAPACITY_TYPES: [&str; 3] = ["on-demand", "spot", "reserved"];
pub const ARCH: &str = "kubernetes.io/arch";
pub const OS: &str = "kubernetes.io/os";
pub const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
/// Karpenter gives each Node the name of its NodePool.
pub const POOL_LABEL: &str = "karpenter.sh/nodepool";
pub const ZONE: &str = "topology.kubernetes.io/zone";
pub const REGION: &str = "topology.kubernetes.io/region";

/// The API group of the NodeClass of EKS Auto Mode, where AWS runs a Karpenter of its own.
pub const AUTO_MODE_GROUP: &str = "eks.amazonaws.com";

/// The labels that hold an amount of memory, as a number of MiB.
pub const IN_MIB: [&str; 6] = [
    "karpenter.k8s.aws/instance-memory",
    "karpenter.k8s.aws/instance-gpu-memory",
    "eks.amazonaws.com/instance-memory",
    "eks.amazonaws.com/instance-gpu-memory",
    "karpenter.azure.com/sku-memory",
    "kubernetes.azure.com/sku-memory",
];

const SIMULATED_GROUP: &str = "karpenter.kwok.sh";

const ON_EVERY_NODE: [&str; 5] = [ARCH, OS, ZONE, CAPACITY_TYPE, INSTANCE_TYPE];

/// A provider whose instance types have only labels of its own choosing. Cluster API's provider is none, as it takes
/// them from MachineDeployments.
pub struct Cloud {
    /// The API group of its NodeClass.
    group: &'static str,
    /// The other domains in which it has labels.
    other_domains: &'static [&'static str],
    /// The labels that every one of its instance types has. A bare name lies in `group`.
    on_every_node: &'static [&'static str],
    /// Its disk driver's key, which it reads as the zone.
    pub(super) zone_alias: Option<&'static str>,
}

const CLOUDS: [Cloud; 3] = [
    Cloud {
        group: "karpenter.k8s.aws",
        other_domains: &["topology.k8s.aws"],
        on_every_node: &[
            REGION,
            "topology.k8s.aws/zone-id",
            "instance-capability-flex",
            "instance-category",
            "instance-cpu",
            "instance-cpu-manufacturer",
            "instance-encryption-in-transit-supported",
            "instance-family",
            "instance-generation",
            "instance-hypervisor",
            "instance-memory",
            "instance-size",
            "instance-tenancy",
        ],
        zone_alias: Some("topology.ebs.csi.aws.com/zone"),
    },
    Cloud {
        group: "karpenter.azure.com",
        other_domains: &["kubernetes.azure.com"],
        on_every_node: &[
            REGION,
            "kubernetes.azure.com/sku-cpu",
            "kubernetes.azure.com/sku-memory",
            "sku-cpu",
            "sku-family",
            "sku-gpu-count",
            "sku-memory",
            "sku-name",
            "sku-networking-accelerated",
            "sku-series",
            "sku-storage-premium-capable",
        ],
        zone_alias: Some("topology.disk.csi.azure.com/zone"),
    },
    Cloud {
        group: SIMULATED_GROUP,
        other_domains: &[],
        on_every_node: &["instance-cpu", "instance-family", "instance-memory", "instance-size"],
        zone_alias: None,
    },
];

impl Cloud {
    pub fn of_class(group: &str) -> Option<&'static Self> {
        CLOUDS.iter().find(|cloud| cloud.group == group)
    }

    /// The simulated one takes its instance types from a file, which may hold anything.
    pub fn is_real(&self) -> bool {
        self.group != SIMULATED_GROUP
    }

    /// False for a key that none of its instance types has.
    pub fn may_offer(&self, key: &str) -> bool {
        key == CAPACITY_TYPE || label::is_reserved(key) || self.owns(key)
    }

    fn owns(&self, key: &str) -> bool {
        label::domain(key).is_some_and(|domain| domain == self.group || self.other_domains.contains(&domain))
    }
}

/// Whether Karpenter itself knows the key, under every provider.
pub(super) fn is_core_label(key: &str) -> bool {
    matches!(key, CAPACITY_TYPE | INSTANCE_TYPE | "node.kubernetes.io/windows-build") || kubelet::is_platform_label(key)
}

pub(super) fn is_providers_label(key: &str) -> bool {
    CLOUDS.iter().any(|cloud| cloud.owns(key) || cloud.zone_alias == Some(key))
}

/// Whether it is the machine or its cloud that gives a Node this label, under any autoscaler.
pub fn is_given_by_cloud(key: &str) -> bool {
    const MANAGED_SERVICES: [&str; 3] = [AUTO_MODE_GROUP, "cloud.google.com", "topology.gke.io"];
    key == kubelet::HOSTNAME_LABEL
        || is_core_label(key)
        || is_providers_label(key)
        || label::domain(key).is_some_and(|domain| MANAGED_SERVICES.contains(&domain))
}

/// Whether every instance type has the label, so that none is left where no value is allowed. Without a NodeClass, any
/// provider may be meant.
pub fn is_on_every_node(key: &str, class_group: Option<&str>) -> bool {
    let mut clouds = CLOUDS.iter().filter(|cloud| class_group.is_none_or(|group| group == cloud.group));
    ON_EVERY_NODE.contains(&key)
        || clouds.any(|cloud| {
            let name = label::name_under(key, cloud.group).or(Some(key).filter(|key| key.contains('/')));
            name.is_some_and(|name| cloud.on_every_node.contains(&name))
        })
}

/// All the values that a label has among the instance types of this provider, where they are few.
pub fn offered_values(key: &str, class_group: &str) -> Option<&'static [&'static str]> {
    match (key, class_group) {
        (OS, AUTO_MODE_GROUP) => Some(&["linux"]),
        (ARCH, "karpenter.k8s.aws" | "karpenter.azure.com" | AUTO_MODE_GROUP) => Some(&["amd64", "arm64"]),
        (CAPACITY_TYPE, "karpenter.k8s.aws" | AUTO_MODE_GROUP) => Some(&CAPACITY_TYPES),
        (CAPACITY_TYPE, "karpenter.azure.com") => Some(&["on-demand", "spot"]),
        _ => None,
    }
}

/// All the values that kubelet gives a label, for the two that it takes from Go.
pub fn real_values(key: &str) -> Option<&'static [&'static str]> {
    match key {
        ARCH => Some(&["amd64", "arm64", "386", "arm", "loong64", "mips64le", "ppc64le", "riscv64", "s390x"]),
        OS => Some(&["linux", "windows"]),
        _ => None,
    }
}
