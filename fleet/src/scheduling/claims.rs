//! The volume claims of a pod.

use serde::Deserialize;

use super::resources::Resources;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct PodClaim {
    pub namespace: String,
    /// The claim's, or else that of the template from which it is made.
    pub name: String,
    /// Set where each pod gets a claim of its own, which does not exist yet.
    pub template: Option<ClaimSpec>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct ClaimSpec {
    /// Empty until it is bound.
    pub volume_name: String,
    /// `None` for the default class, and empty for no class.
    pub storage_class_name: Option<String>,
    pub access_modes: Vec<String>,
    pub resources: ClaimResources,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub(crate) struct ClaimResources {
    pub requests: Resources,
}
