//! Reasons that lie in a Node, for which it stays.

use crate::ScaledKind;

#[derive(Clone)]
pub(crate) enum NodeReason<'a> {
    /// The annotation `key` forbids its removal.
    Annotated {
        node: &'a str,
        key: &'static str,
    },
    /// `share` and `threshold` are parts of 1. `threshold_key` is the group's annotation for the latter, if it has one.
    Busy {
        resource: &'a str,
        share: f64,
        threshold: f64,
        threshold_key: Option<&'a str>,
    },
    InControlPlane,
    /// The input shows the groups that are autoscaled, and none of them made it.
    InNoGroup,
    GroupUnknown(UnknownGroup<'a>),
}

/// Why it is not known what scales a Node.
#[derive(Clone, Copy)]
pub(crate) enum UnknownGroup<'a> {
    NotInInput {
        kind: ScaledKind,
        name: &'a str,
    },
    /// The Node names only a MachineSet or a Machine.
    OnlyOwnerNamed {
        owner: &'a str,
    },
    /// Nothing ties it to Cluster API or to Karpenter, and another provider's autoscaler may scale it.
    MayBeAnotherProviders,
}
