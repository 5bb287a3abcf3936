//! Why cluster-autoscaler does not grow an empty group, of whose Nodes it knows only what it is told.

use model::syntax::quantity::Quantity;

use super::Reason;
use crate::scheduling::{Expression, Taint};

#[derive(Clone)]
pub(crate) enum AtZeroReason<'a> {
    /// The Nodes will have the label, and the autoscaler is not told.
    LabelUnseen {
        key: &'a str,
        value: &'a str,
        is_on_machine_template: bool,
        /// Whether the policy would write the group's annotation.
        policy_may_help: bool,
        when: WhenEmpty,
    },
    /// Kubelet or the cloud may set the label, and the autoscaler is not told.
    LabelUnseenUntilRunning {
        asked: &'a Expression,
        when: WhenEmpty,
    },
    /// Neither the group's manifests nor its annotation have the label.
    LabelNotGiven {
        asked: &'a Expression,
        when: WhenEmpty,
    },
    /// The autoscaler is told a value that the pod does not take.
    WrongLabelExpected {
        asked: &'a Expression,
        expected: Option<&'a str>,
        when: WhenEmpty,
    },
    LabelMayBeUnseen {
        asked: &'a Expression,
        missing: MissingInput,
    },
    /// The pod asks for a label's absence, and a Node may get that label once it runs.
    LabelMayBeGained {
        asked: &'a Expression,
    },
    /// The autoscaler is told of a taint that the Nodes will not keep.
    TaintExpected {
        taint: &'a Taint,
        may_come_to_tolerate: bool,
        when: WhenEmpty,
    },
    /// `name` is the last part of the annotation's key.
    CapacityUnparsable {
        name: &'a str,
        when: WhenEmpty,
    },
    CapacityNotTold {
        resources: Vec<&'static str>,
        when: WhenEmpty,
    },
    CapacityMayNotBeTold {
        resources: Vec<&'static str>,
        missing: MissingInput,
    },
    ResourceUnseen {
        resource: &'a str,
        wanted: Quantity,
        when: WhenEmpty,
    },
    ResourceMayBeUnseen {
        resource: &'a str,
        wanted: Quantity,
        missing: MissingInput,
    },
    /// It is large enough unless DaemonSets land on it that may or may not.
    DependsOnDaemonSets {
        resource: &'a str,
        missing: MissingInput,
    },
    /// The group grows, and for this reason the pod may not land on the new Node.
    MayGrowInVain(Box<Reason<'a>>),
}

#[derive(Clone, Copy)]
pub(crate) enum WhenEmpty {
    Now,
    /// The group starts with Nodes, and may shrink to 0.
    Later,
}

/// Why it is not known what the autoscaler sees.
#[derive(Clone, Copy)]
pub(crate) enum MissingInput {
    /// An amount is a placeholder.
    Placeholder,
    /// A label or a taint is a placeholder, or may come from a class that is not in the input.
    PlaceholderOrClass,
    InfrastructureStatus,
}
