//! What a change can do to a group.

use serde::{Deserialize, Serialize};

/// The gravest comes first.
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

impl Effect {
    /// Whether it adds or deletes machines, or may.
    pub(in crate::plan) fn may_change_count(self) -> bool {
        matches!(self, Self::Delete | Self::Create | Self::Shrink | Self::Grow | Self::Unknown)
    }

    /// Whether "the machines stay" can be said beside it.
    pub(in crate::plan) fn goes_with_in_place(self) -> bool {
        matches!(self, Self::Grow | Self::Limits | Self::InPlace)
    }
}
