//! What a pod asks of a Node.

use model::syntax::template::is_templated;

use super::node_affinity::NodeAffinity;
use super::peers::PeerRules;
use super::ports::HostPort;
use super::resources::Resources;
use super::taints::{Taint, Toleration};

/// All but its claims. Pods with equal constraints share one value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct PodConstraints {
    pub affinity: NodeAffinity,
    pub tolerations: Vec<Toleration>,
    /// With the pod itself, as one of the Node's `pods`.
    pub requests: Resources,
    pub ports: Vec<HostPort>,
    pub peers: PeerRules,
    pub unjudged: Vec<UnjudgedPart>,
}

/// A constraint that is not judged here.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum UnjudgedPart {
    ResourceClaim,
    OwnScheduler,
    PlaceholderInSpread,
    PlaceholderInPort,
    /// A term selects namespaces by labels that the input does not give.
    NamespaceSelector,
}

impl PodConstraints {
    pub(crate) fn tolerates(&self, taint: &Taint) -> bool {
        taint.admits(&self.tolerations)
    }

    pub(crate) fn has_placeholder(&self) -> bool {
        let mut selected = self.affinity.expressions().flat_map(|it| it.values.iter().chain([&it.key]));
        self.requests.is_partial
            || selected.any(|text| is_templated(text))
            || self.tolerations.iter().any(Toleration::has_placeholder)
    }
}

impl UnjudgedPart {
    /// Where it is written, from the pod's `spec`.
    pub(crate) fn pointer(self) -> &'static str {
        match self {
            Self::ResourceClaim => "/resourceClaims",
            Self::OwnScheduler => "/schedulerName",
            Self::PlaceholderInSpread => "/topologySpreadConstraints",
            Self::PlaceholderInPort => "/containers",
            Self::NamespaceSelector => "/affinity",
        }
    }
}
