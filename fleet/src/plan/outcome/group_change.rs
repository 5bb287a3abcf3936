//! What becomes of each group.

use serde::Serialize;

use super::cause::Cause;
use super::effect::Effect;
use super::pace::Pace;
use crate::{Place, Sourced};

/// What a change does to a fleet's machines.
#[derive(Debug, Default)]
pub struct FleetPlan {
    /// One for each group that is affected, in the order of the input.
    pub changes: Vec<GroupChange>,
    /// How many objects that have machines were compared.
    pub compared: usize,
    /// The first of them that holds a `${VAR}`, whose value is taken not to change.
    pub with_placeholder: Option<Place>,
}

/// What happens to one node group, pool entry, control plane or NodePool.
#[derive(Debug)]
pub struct GroupChange {
    pub group: GroupName,
    /// In the order of [`Effect`], and never empty.
    pub effects: Vec<Effect>,
    /// `None` for a group that is not there yet.
    pub before: Option<ReplicaCounts>,
    /// `None` for a group that is no longer there.
    pub after: Option<ReplicaCounts>,
    pub machines: MachineCounts,
    /// Whether a rollout takes only those of a NodePool's Nodes that have drifted, where it otherwise takes all.
    pub replaces_only_some: bool,
    /// Set if machines are replaced.
    pub pace: Option<Pace>,
    /// The Nodes that drift, where a dump has them.
    pub nodes: Vec<String>,
    /// Those that take effect come first, and among them the gravest.
    pub causes: Vec<Sourced<Cause>>,
}

/// Which group it is, and where it is written.
#[derive(Clone, Debug)]
pub struct GroupName {
    /// `Cluster` for a part of a topology.
    pub kind: String,
    pub namespace: String,
    pub cluster: Option<String>,
    pub name: String,
    pub is_control_plane: bool,
    pub place: Place,
}

/// A group's count, and its autoscaler's limits. Each is `None` if it is not set, or not known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct ReplicaCounts {
    pub count: Option<i32>,
    pub min: Option<i32>,
    pub max: Option<i32>,
}

/// How many machines come and go. Each is `None` if it is not known, and no machine is in two of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct MachineCounts {
    pub added: Option<i32>,
    pub replaced: Option<i32>,
    pub deleted: Option<i32>,
}
