//! The plan as `--format json` prints it: placed in its files, and worded.

use fleet::plan::{Cause, Effect, MachineCounts, ReplicaCounts};
use serde::Serialize;

use crate::read::{InputError, Place};

#[derive(Serialize)]
pub struct Plan {
    /// How many objects that have machines were compared.
    pub planned: usize,
    pub changes: Vec<ReportedChange>,
    /// The changed files that were not read, and that may lead to machines. Each is among the changes too.
    pub unread: Vec<InputError>,
    /// Whether there are groups beside those that were compared.
    #[serde(skip)]
    pub has_more_groups: bool,
    /// False if some of the input could not be read, so that changes may be missing.
    #[serde(skip)]
    pub is_whole: bool,
}

/// A [`GroupChange`](fleet::plan::GroupChange), or a file that could not be compared.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReportedChange {
    #[serde(flatten)]
    pub place: Place,
    /// `Cluster` for a part of a topology, and [`ReportedChange::FILE`] for input that could not be compared.
    pub kind: String,
    pub namespace: String,
    pub cluster: Option<String>,
    pub name: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub control_plane: bool,
    /// Set where several environments use the same names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    pub effects: Vec<Effect>,
    pub before: Option<ReplicaCounts>,
    pub after: Option<ReplicaCounts>,
    pub machines: MachineCounts,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub replaces_only_some: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pace: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<String>,
    pub causes: Vec<ReportedCause>,
}

/// A [`Cause`] in words, with its place.
#[derive(Clone, Serialize)]
pub struct ReportedCause {
    #[serde(flatten)]
    pub place: Place,
    pub path: String,
    /// What it would do, if nothing held it up.
    pub effect: Effect,
    pub message: String,
    /// Whether the place is in the base, which a pull request does not show.
    #[serde(skip)]
    pub is_in_base: bool,
}

impl Plan {
    pub fn has(&self, effect: Effect) -> bool {
        self.changes.iter().any(|change| change.has(effect))
    }
}

impl ReportedChange {
    pub const FILE: &str = "File";

    /// The change that stands for a file, or a part of one, that could not be compared.
    pub(crate) fn of_file(place: Place, message: &str, is_in_base: bool) -> Self {
        let (place, message) = (Place { excerpt: None, ..place }, message.to_owned());
        let cause = ReportedCause { place, path: String::new(), effect: Effect::Unknown, message, is_in_base };
        Self {
            kind: Self::FILE.to_owned(),
            namespace: String::new(),
            cluster: None,
            name: cause.place.file.clone(),
            control_plane: false,
            folder: None,
            effects: vec![cause.effect],
            before: None,
            after: None,
            machines: MachineCounts { added: None, replaced: None, deleted: None },
            replaces_only_some: false,
            pace: None,
            nodes: Vec::new(),
            place: cause.place.clone(),
            causes: vec![cause],
        }
    }

    pub(crate) fn has(&self, effect: Effect) -> bool {
        self.effects.contains(&effect)
    }

    pub(crate) fn is_node_pool(&self) -> bool {
        self.kind == "NodePool"
    }
}

impl ReportedCause {
    /// A cause that the linter finds itself, in the new manifests.
    pub(crate) fn new(cause: &Cause, place: Place, path: String) -> Self {
        let place = Place { excerpt: None, ..place };
        Self { place, path, effect: cause.effect(), message: cause.to_string(), is_in_base: false }
    }
}
