//! A set of like Nodes that grows and shrinks as one.

use std::collections::BTreeMap;

use node_autoscaling_policy::Subject;

use super::details::Details;
use super::node_shape::{NodeShape, Prediction};
use crate::{Fact, Place, Sourced};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GroupId {
    pub environment: String,
    pub namespace: String,
    pub cluster: Option<String>,
    pub kind: ScaledKind,
    /// A pool entry goes by its own name, not its Cluster's.
    pub name: String,
}

/// The kind of the object that is scaled. For a pool entry, the kind that is made of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ScaledKind {
    MachineDeployment,
    MachineSet,
    MachinePool,
    NodePool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Made {
    /// Someone wrote the object itself.
    Directly,
    /// It is a pool entry, and a controller will make the object. `cluster_uid` is set for a stored Cluster.
    Later { cluster_uid: Option<String> },
    /// A controller made the object from a pool entry.
    FromEntry { owner_uids: Vec<String> },
}

/// The fewest and the most machines that a group may have, where its exact count is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CountRange {
    pub fewest: i32,
    pub most: i32,
}

/// The bounds within which an autoscaler keeps a group's count.
#[derive(Clone, Debug, PartialEq)]
pub struct CountLimits {
    pub min: Sourced<Fact<i32>>,
    pub max: Sourced<Fact<i32>>,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub id: GroupId,
    /// The object that holds it, and the pool name that overrides match.
    pub subject: Subject,
    /// The object, or the pool entry in it.
    pub place: Place,
    pub made: Made,
    /// The entry of a class that it inherits from.
    pub class_entry: Option<Place>,
    /// Whether it was saved from a cluster, so that its count is the running one.
    pub is_stored: bool,
    /// The declared count, or else the one that the policy and Cluster API give it. Unset for a NodePool that scales.
    pub count: Sourced<Fact<i32>>,
    pub declares_count: bool,
    /// What the fewest and the most running machines become if the update declares no count.
    /// Set by [`Object::groups_after`](crate::Object::groups_after), where it is known.
    pub count_after: Option<CountRange>,
    /// Whether something other than Cluster API and cluster-autoscaler sets the count.
    pub is_managed_elsewhere: bool,
    /// The autoscaler's. For a NodePool, max is `limits.nodes`.
    pub limits: CountLimits,
    /// Whether the autoscaler acts on these limits, or Karpenter scales the pool.
    pub is_autoscaled: bool,
    /// The own limits of the cloud's pool behind a MachinePool.
    pub pool_limits: Option<CountLimits>,
    /// A NodePool's limits, as quantities.
    pub resource_limits: BTreeMap<String, Sourced<Fact<String>>>,
    /// Set if Nodes are read.
    pub details: Option<Details>,
    /// What its Nodes will have. Set if Nodes are read.
    pub nodes: Option<NodeShape>,
    /// What cluster-autoscaler takes them to have. Set for a group that can scale from zero, and if Nodes are read.
    pub prediction: Option<Prediction>,
}

impl Group {
    pub fn is_pool_entry(&self) -> bool {
        matches!(self.made, Made::Later { .. })
    }
}
