//! What was not read.

use serde::Serialize;

use crate::read::Place;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum PassedOver {
    Template,
    Patch,
    /// A file with no kind that the rules read.
    NothingToJudge,
    /// A file that names no such kind before the limit on its size.
    TooLarge,
    BrokenLink,
    /// Here and in `Previous` and `Hidden`, a folder counts as one.
    Excluded,
    /// It was given as `--previous`.
    Previous,
    /// Its name ends in no way that is read.
    OtherFile,
    Hidden,
    /// A folder that one link leads to by several ways.
    ReachedAgain,
    /// A document of no kind that is read, or that is among the [`UnreadKind`]s.
    OtherDocument,
    /// What a controller stamped out of another object.
    Copy,
    BeingDeleted,
    /// A chart, a kustomization or the like that is the same on both sides.
    NotReached,
}

/// A kind of Cluster API's or Karpenter's that is not read, or a near miss of one that is.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UnreadKind {
    pub group: String,
    pub kind: String,
    pub count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near_miss_of: Option<String>,
    /// It would be read if the setting `apiGroup` were its group.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub needs_api_group: bool,
    /// The first of them.
    #[serde(flatten)]
    pub place: Place,
}

impl UnreadKind {
    /// What to ask the author of a near miss.
    pub fn question(&self) -> Option<String> {
        let setting = self.needs_api_group.then(|| format!(" If not, add the setting `apiGroup: {}`", self.group));
        Some(format!("is {} meant?{}", self.near_miss_of.as_ref()?, setting.unwrap_or_default()))
    }

    /// As kubectl writes it, such as `NodePool.karpenter.sh`.
    pub fn full_name(group: &str, kind: &str) -> String {
        if group.is_empty() { kind.to_owned() } else { format!("{kind}.{group}") }
    }
}
