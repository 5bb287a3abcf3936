//! What a filter is, and what it can say.

use model::syntax::quantity::Quantity;

use super::node_info::NodeInfo;
use super::pod_info::PodInfo;
use crate::scheduling::{Expression, Taint, UnjudgedPart};
use crate::why::reasons::Reason;
use crate::why::workload_cluster::{RunningNode, WorkloadCluster};

/// Makes a filter for one pod, as kube-scheduler's `PreFilter` does.
pub(super) type Prepare = for<'c> fn(&PodInfo<'c>, &'c WorkloadCluster<'c>) -> Box<dyn Filter + 'c>;

/// One constraint of one pod.
///
/// What `check` reads of the pod belongs in its `PodConstraints`: pods whose constraints are equal share their answers.
pub(super) trait Filter {
    /// Raises each objection to the Node. With none, the Node passes.
    fn check<'a>(&'a self, node: &NodeInfo<'a>, raise: &mut dyn FnMut(Objection<'a>));

    /// How many such pods a Node that passes takes together. `None` if they are not in each other's way.
    fn most_pods_on(&self, _: &RunningNode<'_>) -> Option<usize> {
        None
    }

    /// What it cannot judge for any Node. That is said once for the pod, and not again for each Node.
    fn unjudged(&self) -> &[UnjudgedPart] {
        &[]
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

    pub(crate) fn is_about_resources(&self) -> bool {
        matches!(self.misfit, Misfit::Resource { .. })
    }
}
