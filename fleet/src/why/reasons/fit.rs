//! Why a group's next Node does not suit a pod, whichever kind of group it is.

use model::syntax::quantity::Quantity;

use crate::cluster::Workload;
use crate::scheduling::{Expression, Taint};

#[derive(Clone)]
pub(crate) enum FitReason<'a> {
    /// `has` is the value that the Nodes have for the label.
    WrongLabel {
        asked: &'a Expression,
        has: Option<&'a str>,
        fix: LabelFix,
    },
    /// The label may come from a template or a class that is not in the input.
    LabelInMissingObject {
        asked: &'a Expression,
    },
    /// Kubelet, the cloud or an agent may set the label.
    LabelSetAtRunTime {
        asked: &'a Expression,
    },
    Untolerated {
        taint: &'a Taint,
        may_come_to_tolerate: bool,
    },
    TooSmall {
        resource: &'a str,
        wanted: Quantity,
        has: Quantity,
        overhead: Overhead<'a>,
    },
    SizeUnknown {
        resource: &'a str,
    },
    /// It is large enough unless DaemonSets land on it that may or may not.
    DependsOnDaemonSets {
        resource: &'a str,
    },
}

/// How a group's Nodes would come to have a label.
#[derive(Clone, Copy)]
pub(crate) enum LabelFix {
    /// Cluster API copies this label from a Machine to its Node.
    MachineTemplate,
    KubeletFlag,
    NodePoolTemplate,
    InTheCloud,
    /// The group declares it already, and its Nodes are older than that.
    ReplaceNodes,
}

/// What goes of one resource on every Node, before any other pod comes.
#[derive(Clone)]
pub(crate) struct Overhead<'a> {
    pub amount: Quantity,
    /// The DaemonSets that take some, the largest first. Empty where they are not told apart.
    pub daemon_sets: Vec<&'a Workload>,
    /// Whether some goes to the kube-proxy that cluster-autoscaler assumes for an empty group.
    pub has_assumed_kube_proxy: bool,
}
