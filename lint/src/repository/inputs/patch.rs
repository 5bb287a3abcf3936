//! What a kustomize patch may change.

use serde_json::Value;

use crate::gitops::json::text;
use crate::repository::kinds::{Deployer, api_group, is_of_machines, kind};

pub(in crate::repository) struct Patch {
    /// The file that holds it: its own, or a kustomization.
    pub file: String,
    pub aim: Aim,
    /// Its target and its documents, to tell whether it has changed.
    pub content: Value,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::repository) enum Aim {
    Machines,
    Deployers,
    /// Its target names no one kind.
    Anything,
    Other,
}

impl Aim {
    /// A target counts before the patch's own type. `documents` is `None` if the patch does not parse.
    pub(super) fn of(target: &Value, documents: Option<&[Value]>) -> Self {
        if target.is_object() {
            return Self::of_type(text(&target["group"]), kind(target));
        }
        let Some(documents) = documents else { return Self::Anything };
        let mut aims =
            documents.iter().map(|it| Self::of_type(api_group(it), kind(it))).filter(|it| *it != Self::Other);
        let first = aims.next().unwrap_or(Self::Other);
        if aims.all(|aim| aim == first) { first } else { Self::Anything }
    }

    /// A target's kind is a regular expression.
    fn of_type(group: &str, kind: &str) -> Self {
        if kind.is_empty() || !kind.chars().all(|c| c.is_ascii_alphanumeric()) {
            Self::Anything
        } else if is_of_machines(group, kind) {
            Self::Machines
        } else if Deployer::by_kind(kind).is_some() || kind.ends_with("Repository") {
            Self::Deployers
        } else {
            Self::Other
        }
    }

    pub(in crate::repository) fn may_be(self, aim: Self) -> bool {
        self == aim || self == Self::Anything
    }
}
