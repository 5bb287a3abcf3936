//! An entry in a Cluster or a ClusterClass, of which a node group is made.

use super::keys::GroupKind;
use crate::document::Path;

#[derive(Clone, Copy)]
pub struct PoolEntry<'a> {
    pub path: Path<'a>,
    pub kind: GroupKind,
    /// In a ClusterClass, the same as `class`.
    pub name: &'a str,
    pub class: &'a str,
    pub made_by: MadeBy,
}

/// What a Cluster says of its class.
#[derive(Clone, Copy)]
pub struct ClassUse<'a> {
    /// The field that names the class.
    pub path: Path<'a>,
    pub name: &'a str,
    pub state: ClassState,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ClassState {
    /// It was not looked up, or could not be read.
    Unseen,
    Missing,
    Found,
}

/// What makes a node group of a pool entry.
#[derive(Clone, Copy, PartialEq)]
pub enum MadeBy {
    Topology,
    /// The entry is a ClusterClass's: a pattern for the entries of Clusters.
    Nobody,
    /// A provider's manager, which writes the running count back to the entry.
    Provider {
        is_control_plane: bool,
    },
}
