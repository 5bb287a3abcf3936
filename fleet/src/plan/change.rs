//! The plan as data, which every format reads.

use serde::{Deserialize, Serialize};

use crate::Place;

/// What a change does to a fleet's machines.
#[derive(Debug, Default)]
pub struct Plan {
    /// One for each group that is affected, in the order of the input.
    pub changes: Vec<Change>,
    /// How many objects that have machines were compared.
    pub compared: usize,
    /// The first of them that holds a `${VAR}`, whose value is taken not to change.
    pub with_placeholder: Option<Place>,
}

#[derive(Debug)]
pub struct Change {
    pub subject: Subject,
    /// In the order of [`Effect`], and never empty.
    pub effects: Vec<Effect>,
    pub before: Option<Size>,
    pub after: Option<Size>,
    pub machines: Machines,
    /// How fast a replacement goes, as in `1 at a time`.
    pub pace: Option<String>,
    /// The Nodes that drift, where a dump has them.
    pub nodes: Vec<String>,
    /// The gravest first.
    pub causes: Vec<Cause>,
}

/// A node group, a pool entry, a control plane or a NodePool.
#[derive(Clone, Debug)]
pub struct Subject {
    /// `Cluster` for a part of a topology.
    pub kind: String,
    pub namespace: String,
    pub cluster: Option<String>,
    pub name: String,
    pub is_control_plane: bool,
    pub place: Place,
}

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Effect {
    Delete,
    Create,
    Replace,
    Shrink,
    Grow,
    Unknown,
    /// Nothing happens, since something is missing, is paused or waits for a deletion.
    Stalls,
    Limits,
    /// Something changes, and the machines stay.
    InPlace,
}

/// `None` is not set, or not known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Size {
    pub count: Option<i32>,
    pub min: Option<i32>,
    pub max: Option<i32>,
}

/// `None` is not known. A machine that is replaced counts as neither added nor deleted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Machines {
    pub added: Option<i32>,
    pub replaced: Option<i32>,
    pub deleted: Option<i32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    /// What it would do, if nothing held it up.
    pub effect: Effect,
    pub place: Place,
    pub message: String,
}

impl Machines {
    pub(super) const NONE: Self = Self { added: Some(0), replaced: Some(0), deleted: Some(0) };
}
