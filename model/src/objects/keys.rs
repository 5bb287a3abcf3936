//! The annotations that size a node group and describe its Nodes.

pub const CLUSTER_NAME_LABEL: &str = "cluster.x-k8s.io/cluster-name";
/// Names the MachineDeployment that a MachineSet or a Machine belongs to.
pub const DEPLOYMENT_LABEL: &str = "cluster.x-k8s.io/deployment-name";
/// Names the MachinePool that a Machine belongs to.
pub const MACHINE_POOL_LABEL: &str = "cluster.x-k8s.io/pool-name";
/// Names the entry of a Cluster's topology that a MachineDeployment was made of.
pub const DEPLOYMENT_ENTRY_LABEL: &str = "topology.cluster.x-k8s.io/deployment-name";
/// The same for a MachinePool.
pub const POOL_ENTRY_LABEL: &str = "topology.cluster.x-k8s.io/pool-name";

pub const DEFAULT_API_GROUP: &str = "cluster.x-k8s.io";

const MIN_SIZE: &str = "cluster-api-autoscaler-node-group-min-size";
const MAX_SIZE: &str = "cluster-api-autoscaler-node-group-max-size";

/// The names under the API group: the limits, then the options.
pub const AUTOSCALER_NAMES: [&str; 8] = [
    MIN_SIZE,
    MAX_SIZE,
    "autoscaling-options-scaledownutilizationthreshold",
    "autoscaling-options-scaledowngpuutilizationthreshold",
    "autoscaling-options-scaledownunneededtime",
    "autoscaling-options-scaledownunreadytime",
    "autoscaling-options-maxnodeprovisiontime",
    "autoscaling-options-maxnodestartuptime",
];

pub const DEFAULT_REPLICAS_NAME: &str = "default-replicas";

pub mod capacity {
    use crate::syntax::resource::{CPU, MEMORY, PODS, STORAGE};

    /// Each resource that has an annotation of its own, with that one's name. Any other is a `gpu-type`.
    pub const RESOURCES: [(&str, &str); 4] =
        [(CPU, "cpu"), (MEMORY, "memory"), (STORAGE, "ephemeral-disk"), (PODS, "maxPods")];
    pub const DOMAIN: &str = "capacity.cluster-autoscaler.kubernetes.io";
    pub const LABELS: &str = "capacity.cluster-autoscaler.kubernetes.io/labels";
    pub const TAINTS: &str = "capacity.cluster-autoscaler.kubernetes.io/taints";
    pub const NAMES: [&str; 10] = [
        "cpu",
        "memory",
        "ephemeral-disk",
        "gpu-count",
        "gpu-type",
        "maxPods",
        "dra-driver",
        "csi-driver",
        "labels",
        "taints",
    ];

    pub fn name_for(resource: &str) -> Option<&'static str> {
        RESOURCES.iter().find(|(known, _)| *known == resource).map(|(_, name)| *name)
    }
}

/// The keys that depend on the API group.
pub struct Keys {
    pub min: String,
    pub max: String,
}

impl Keys {
    pub fn new(api_group: &str) -> Self {
        Self { min: [api_group, "/", MIN_SIZE].concat(), max: [api_group, "/", MAX_SIZE].concat() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum GroupKind {
    MachineDeployment,
    MachineSet,
    MachinePool,
}

impl GroupKind {
    pub const ALL: [Self; 3] = [Self::MachineDeployment, Self::MachineSet, Self::MachinePool];

    pub fn name(self) -> &'static str {
        match self {
            Self::MachineDeployment => "MachineDeployment",
            Self::MachineSet => "MachineSet",
            Self::MachinePool => "MachinePool",
        }
    }

    /// The audit scanner puts the kind where the plural belongs.
    pub fn of_resource(resource: &str) -> Option<Self> {
        let singular = resource.strip_suffix('s').unwrap_or(resource);
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(singular))
    }

    pub fn default_replicas_key(self) -> &'static str {
        match self {
            Self::MachineDeployment => "machinedeployment.cluster.x-k8s.io/default-replicas",
            Self::MachineSet => "machineset.cluster.x-k8s.io/default-replicas",
            Self::MachinePool => "machinepool.cluster.x-k8s.io/default-replicas",
        }
    }
}
