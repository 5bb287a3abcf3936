//! What a filter is, and what it can say.

use model::syntax::quantity::Quantity;

use super::node_info::NodeInfo;
use super::pod_info::PodInfo;
use crate::scheduling::{Expression, Taint};
use crate::why::reasons::Reason;
use crate::why::workload_cluster::WorkloadCluster;

/// Makes a filter for one pod, as kube-scheduler's `PreFilter` does. `None` if every Node would pass.
pub(super) type Prepare = for<'c> fn(&PodInfo<'c>, &'c WorkloadCluster<'c>) -> Option<Box<dyn Filter + 'c>>;

/// One constraint of one pod.
pub(super) trait Filter {
    /// Raises each objection to the Node. With none, the Node passes.
    fn check<'a>(&'a self, node: &NodeInfo<'a>, raise: &mut dyn FnMut(Objection<'a>));

    /// How many such pods a Node that passes takes together. `None` if they are not in each other's way.
    fn most_pods_on(&self, _: &NodeInfo<'_>) -> Option<usize> {
        None
    }

    /// Expressions that a Node must match to pass.
    fn required(&self) -> Vec<&Expression> {
        Vec::new()
    }
}

/// One way in which a Node fails a filter, or may.
pub(crate) struct Objection<'a> {
    pub misfit: Misfit<'a>,
    /// If not, the filter's answer is unknown.
    pub is_certain: bool,
}

/// What a filter objects to.
pub(crate) enum Misfit<'a> {
    // What to say of these three depends on where the Node's labels, taints and size come from, which the caller knows.
    Label(&'a Expression),
    Taint(&'a Taint),
    Resource {
        name: &'a str,
        shortage: Shortage,
    },
    /// A reason that is the same for every kind of Node. Callers pass it on as it is.
    Other(Reason<'a>),
}

/// How a Node falls short of one request.
#[derive(Clone, Copy)]
pub(crate) enum Shortage {
    /// Not enough is left of the amount that it `has` for pods.
    TooLittle {
        has: Quantity,
    },
    NoneAtAll,
    /// It is not known how much the Node has.
    AmountUnknown,
    /// There is enough, unless pods land on the Node that may or may not.
    UsageUnknown,
}

impl<'a> Objection<'a> {
    pub(super) fn fail(misfit: Misfit<'a>) -> Self {
        Self { misfit, is_certain: true }
    }

    pub(super) fn unknown(misfit: Misfit<'a>) -> Self {
        Self { misfit, is_certain: false }
    }

    /// The first that is certain, or else the first.
    pub(crate) fn gravest(all: impl Iterator<Item = Self>) -> Option<Self> {
        all.min_by_key(|objection| !objection.is_certain)
    }

    pub(crate) fn is_about_resources(&self) -> bool {
        matches!(self.misfit, Misfit::Resource { .. })
    }
}
