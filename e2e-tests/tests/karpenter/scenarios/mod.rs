//! One file for each subject. Those named `without_the_policy_…` show the harm that a denial prevents.

pub(crate) mod bounds;
pub(crate) mod dead_pools;
pub(crate) mod own_writes;
pub(crate) mod protection;
pub(crate) mod random;
pub(crate) mod required_nodes;
pub(crate) mod static_pools;
pub(crate) mod unreadable;

const ARCH: &str = "kubernetes.io/arch";
const OS: &str = "kubernetes.io/os";
const ZONE: &str = "topology.kubernetes.io/zone";
const REGION: &str = "topology.kubernetes.io/region";
const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
const CAPACITY_TYPE: &str = "karpenter.sh/capacity-type";
const INSTANCE_CPU: &str = "karpenter.kwok.sh/instance-cpu";
/// No instance type has this label.
const TEAM: &str = "example.com/team";
