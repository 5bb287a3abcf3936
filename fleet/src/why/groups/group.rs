//! A node group or a NodePool, with what decides whether it grows and shrinks.

use std::collections::BTreeMap;

use crate::scheduling::{Labels, Resources, Taint};
use crate::{NodePoolDetails, Place, Sourced};

pub(crate) struct Group {
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// Empty for a NodePool.
    pub cluster: String,
    /// Its entry in a Cluster's topology.
    pub entry: Option<String>,
    pub place: Place,
    /// It comes from a dump, so its count is the running one.
    pub is_stored: bool,
    pub is_being_deleted: bool,
    pub count: Option<usize>,
    pub node: Shape,
    pub scaler: Scaler,
}

/// The labels and taints of a Node that does not exist yet.
#[derive(Default)]
pub(crate) struct Shape {
    pub labels: BTreeMap<String, Sourced<String>>,
    pub taints: Vec<Sourced<Taint>>,
    /// What may give it more, and is not in the input.
    pub missing: Option<String>,
}

pub(crate) enum Scaler {
    Autoscaler(Box<Scalable>),
    Karpenter(Box<NodePool>),
}

pub(crate) enum Limit {
    Unset,
    Invalid(Place),
    Unknown(Place),
    Known(Sourced<usize>),
}

pub(crate) struct Scalable {
    pub min: Limit,
    pub max: Limit,
    /// The keys of those two annotations.
    pub keys: [String; 2],
    /// The group's own, which a discovery flag may select.
    pub labels: Labels,
    pub annotations: Place,
    /// The annotation, or its Cluster's field.
    pub paused: Option<Sourced<&'static str>>,
    /// A cloud's own autoscaler sets its count.
    pub is_scaled_elsewhere: bool,
    pub threshold: Option<Sourced<f64>>,
    pub gpu_threshold: Option<Sourced<f64>>,
    pub at_zero: AtZero,
}

/// What the autoscaler takes the first Node of an empty group to have.
#[derive(Default)]
pub(crate) struct AtZero {
    pub shape: Shape,
    pub capacity: BTreeMap<String, Sourced<i64>>,
    /// A capacity annotation that it cannot parse.
    pub invalid: Option<Sourced<String>>,
    /// The architecture and the operating system in the status of the infrastructure template.
    /// `None` unless the stored template is in the input, whose status may also add to the capacity.
    pub platform: Option<[String; 2]>,
    /// Some of its labels are there only once the policy has added them.
    pub rests_on_policy: bool,
}

pub(crate) struct NodePool {
    pub details: NodePoolDetails,
    /// The API group and the name of its NodeClass.
    pub class: [String; 2],
    pub limits: BTreeMap<String, Sourced<Option<i64>>>,
    /// What its status says that its Nodes have.
    pub resources: Resources,
    pub is_static: bool,
    /// The reason in its status.
    pub not_ready: Option<String>,
}

impl Group {
    pub(crate) fn scalable(&self) -> Option<&Scalable> {
        match &self.scaler {
            Scaler::Autoscaler(scalable) => Some(scalable),
            Scaler::Karpenter(_) => None,
        }
    }

    /// A field of the object that declares it.
    pub(crate) fn field(&self, pointer: &str) -> Place {
        Place { object: self.place.object, pointer: [&self.place.pointer, pointer].concat() }
    }
}

impl Limit {
    /// The autoscaler takes a missing limit for 0.
    pub(crate) fn count(&self) -> Option<usize> {
        match self {
            Self::Unset => Some(0),
            Self::Known(count) => Some(count.value),
            Self::Invalid(_) | Self::Unknown(_) => None,
        }
    }

    pub(crate) fn place(&self) -> Option<Place> {
        match self {
            Self::Unset => None,
            Self::Invalid(place) | Self::Unknown(place) | Self::Known(Sourced { place, .. }) => Some(place.clone()),
        }
    }
}

impl AtZero {
    pub(crate) fn resources(&self) -> Resources {
        let mut resources = Resources::default();
        self.capacity.iter().for_each(|(name, amount)| resources.set(name, amount.value));
        resources
    }
}
