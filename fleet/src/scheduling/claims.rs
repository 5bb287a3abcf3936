//! The volume claims of a pod.

use serde::Deserialize;

use super::resources::Resources;
use super::selector::LabelSelector;

pub(crate) enum PodClaim {
    Named(String),
    /// Kubernetes makes it for the Pod, as `POD-VOLUME`.
    Ephemeral {
        volume: String,
        spec: ClaimSpec,
    },
    /// A StatefulSet makes it for each replica, as `TEMPLATE-POD`, and keeps it.
    OfReplica {
        template: String,
        spec: ClaimSpec,
    },
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct ClaimSpec {
    /// Empty until it is bound.
    pub volume_name: String,
    /// `None` for the default class, and empty for no class.
    pub storage_class_name: Option<String>,
    /// Empty for `Filesystem`.
    pub volume_mode: String,
    pub access_modes: Vec<String>,
    pub resources: ClaimResources,
    pub selector: Option<LabelSelector>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct ClaimResources {
    pub requests: Resources,
}

impl PodClaim {
    /// `None` for one that is made for the pod.
    pub(crate) fn name(&self) -> Option<&str> {
        if let Self::Named(name) = self { Some(name) } else { None }
    }

    /// That of the claim which the Pod of this name uses.
    pub(crate) fn name_for(&self, pod: &str) -> String {
        match self {
            Self::Named(name) => name.clone(),
            Self::Ephemeral { volume, .. } => format!("{pod}-{volume}"),
            Self::OfReplica { template, .. } => format!("{template}-{pod}"),
        }
    }
}

impl ClaimSpec {
    pub(crate) fn is_for_one_pod(&self) -> bool {
        self.access_modes.iter().any(|mode| mode == "ReadWriteOncePod")
    }
}

/// From which a claim is made for each pod.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct ClaimTemplate {
    metadata: TemplateMetadata,
    pub(super) spec: ClaimSpec,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TemplateMetadata {
    name: String,
}

impl ClaimTemplate {
    pub(crate) fn of_replica(self) -> PodClaim {
        PodClaim::OfReplica { template: self.metadata.name, spec: self.spec }
    }
}
