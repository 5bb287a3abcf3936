//! What a pod asks of a Node.

use model::syntax::template::is_templated;

use super::node_affinity::NodeAffinity;
use super::resources::Resources;
use super::taints::{Taint, Toleration};

/// Pods with equal constraints fit the same Nodes, so they share one value and one answer.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct PodConstraints {
    pub affinity: NodeAffinity,
    pub tolerations: Vec<Toleration>,
    /// With the pod itself, as one of the Node's `pods`.
    pub requests: Resources,
    pub unjudged: Vec<UnjudgedPart>,
}

/// A constraint that only the scheduler can judge.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum UnjudgedPart {
    PodAffinity,
    PodAntiAffinity,
    SpreadConstraint,
    VolumeClaim,
    /// A StatefulSet will give the pod a claim.
    VolumeClaimTemplate,
    ResourceClaim,
    HostPort,
    OwnScheduler,
    /// A running pod's anti-affinity selects this one.
    RepelledByAnotherPod,
}

impl PodConstraints {
    pub(crate) fn tolerates(&self, taint: &Taint) -> bool {
        !taint.repels_pods() || self.tolerations.iter().any(|toleration| toleration.tolerates(taint))
    }

    pub(crate) fn has_placeholder(&self) -> bool {
        let mut selected = self.affinity.expressions().flat_map(|it| it.values.iter().chain([&it.key]));
        self.requests.is_partial
            || selected.any(|text| is_templated(text))
            || self.tolerations.iter().any(Toleration::has_placeholder)
    }
}

impl UnjudgedPart {
    /// Where it is written, from the pod's `spec`. Empty if it is not written there.
    pub(crate) fn pointer(self) -> &'static str {
        match self {
            Self::PodAffinity => "/affinity/podAffinity",
            Self::PodAntiAffinity => "/affinity/podAntiAffinity",
            Self::SpreadConstraint => "/topologySpreadConstraints",
            Self::VolumeClaim => "/volumes",
            Self::ResourceClaim => "/resourceClaims",
            Self::HostPort => "/containers",
            Self::OwnScheduler => "/schedulerName",
            Self::VolumeClaimTemplate | Self::RepelledByAnotherPod => "",
        }
    }
}
