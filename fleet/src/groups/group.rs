//! A set of like Nodes that grows and shrinks as one.

use std::collections::BTreeMap;

use node_autoscaling_policy::Subject;

use super::prediction::Prediction;
use crate::{Fact, Place, Sourced};

/// A node group, a pool entry or a NodePool.
///
/// A plain `Group` has its count and its limits, and is cheap enough to read for thousands of Clusters. A
/// [`DetailedGroup`](super::DetailedGroup) also has all that decides whether it grows and shrinks.
#[derive(Clone, Debug)]
pub struct Group<D = ()> {
    pub id: GroupId,
    /// The object that holds it, and the pool name that overrides match.
    pub subject: Subject,
    /// The object, or the pool entry in it.
    pub place: Place,
    pub made: Made,
    /// The entry of a class that it inherits from.
    pub class_entry: Option<Place>,
    /// Whether the object that holds it was saved from a cluster.
    pub is_stored: bool,
    /// The declared count, or else the one that the policy and Cluster API give it. Unset for a NodePool that scales.
    pub count: Sourced<Fact<i32>>,
    pub declares_count: bool,
    /// What the fewest and the most running machines become if the update declares no count.
    /// Set by [`Object::groups_after`](crate::Object::groups_after), where it is known.
    pub count_after: Option<CountRange>,
    /// Whether something other than Cluster API and cluster-autoscaler sets the count.
    pub is_managed_elsewhere: bool,
    /// The autoscaler's limits. For a NodePool, max is `limits.nodes`.
    pub limits: CountLimits,
    /// Whether the autoscaler acts on these limits, or Karpenter scales the pool.
    pub is_autoscaled: bool,
    /// The own limits of the cloud's pool behind a MachinePool.
    pub pool_limits: Option<CountLimits>,
    /// A NodePool's limits, as they are written.
    pub resource_limits: BTreeMap<String, Sourced<Fact<String>>>,
    /// What cluster-autoscaler takes its Nodes to have. Set for a group that can scale from zero.
    pub prediction: Option<Prediction>,
    pub details: D,
}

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

/// How the object that is scaled comes to be.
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

impl ScaledKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::MachineDeployment => "MachineDeployment",
            Self::MachineSet => "MachineSet",
            Self::MachinePool => "MachinePool",
            Self::NodePool => "NodePool",
        }
    }
}

impl<D> Group<D> {
    pub fn is_pool_entry(&self) -> bool {
        matches!(self.made, Made::Later { .. })
    }

    /// Whether it is the very object that an autoscaler sees in a cluster, so that its count is the running one.
    pub fn is_live(&self) -> bool {
        self.is_stored && !self.is_pool_entry()
    }

    /// Empty for a NodePool.
    pub fn cluster_name(&self) -> &str {
        self.id.cluster.as_deref().unwrap_or_default()
    }

    pub(crate) fn known_count(&self) -> Option<usize> {
        self.count.value.known()?.try_into().ok()
    }

    /// A field of the object, or of the pool entry, that declares it.
    pub(crate) fn field(&self, pointer: &str) -> Place {
        Place::new(self.place.object, [&self.place.pointer, pointer].concat())
    }
}

impl Group {
    pub(super) fn with_details<D>(self, details: D) -> Group<D> {
        Group {
            id: self.id,
            subject: self.subject,
            place: self.place,
            made: self.made,
            class_entry: self.class_entry,
            is_stored: self.is_stored,
            count: self.count,
            declares_count: self.declares_count,
            count_after: self.count_after,
            is_managed_elsewhere: self.is_managed_elsewhere,
            limits: self.limits,
            is_autoscaled: self.is_autoscaled,
            pool_limits: self.pool_limits,
            resource_limits: self.resource_limits,
            prediction: self.prediction,
            details,
        }
    }
}
