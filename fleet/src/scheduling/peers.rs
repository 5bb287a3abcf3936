//! What a pod requires of its place among other pods: affinity, anti-affinity and spread.

use serde::Deserialize;
use serde_json::Value;

use super::expression::{Labels, Operator};
use super::selector::LabelSelector;

/// A controller gives each of its Pods one of these, and its template has neither.
const REVISION_LABELS: [&str; 2] = ["pod-template-hash", "controller-revision-hash"];

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct PeerRules {
    pub affinity: Vec<PeerTerm>,
    pub anti_affinity: Vec<PeerTerm>,
    pub spreads: Vec<Spread>,
}

/// Some pods, and the label by which Nodes count as one place. Each value of that label is a domain.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct PeerTerm {
    pub peers: PeerSelector,
    pub topology_key: String,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct PeerSelector {
    /// `None` selects no pod.
    pub labels: Option<LabelSelector>,
    pub namespaces: Vec<String>,
    /// It adds to the namespaces.
    pub namespace_selector: Option<LabelSelector>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Spread {
    pub term: PeerTerm,
    pub max_skew: usize,
    pub min_domains: usize,
    /// Whether only the Nodes count that the pod's node affinity allows.
    pub honors_affinity: bool,
    /// Whether only the Nodes count whose taints it tolerates.
    pub honors_taints: bool,
}

/// A term of pod affinity or a spread constraint, as it is written.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct WrittenTerm {
    label_selector: Option<LabelSelector>,
    match_label_keys: Vec<String>,
    mismatch_label_keys: Vec<String>,
    namespaces: Vec<String>,
    namespace_selector: Option<LabelSelector>,
    topology_key: String,

    when_unsatisfiable: String,
    // Either count may be a placeholder.
    max_skew: Value,
    min_domains: Value,
    node_affinity_policy: String,
    node_taints_policy: String,
}

/// What a pod's terms refer to, of the pod itself.
#[derive(Clone, Copy)]
pub(crate) struct PodIdentity<'p> {
    pub namespace: &'p str,
    pub labels: &'p Labels,
}

impl PeerRules {
    pub(crate) fn terms(&self) -> impl Iterator<Item = &PeerTerm> {
        self.affinity.iter().chain(&self.anti_affinity).chain(self.spreads.iter().map(|spread| &spread.term))
    }
}

impl WrittenTerm {
    pub(super) fn term(&self, pod: PodIdentity<'_>) -> PeerTerm {
        let mut labels = self.label_selector.clone();
        if let Some(selector) = &mut labels {
            for key in &self.match_label_keys {
                match pod.labels.get(key) {
                    Some(value) => selector.require(key, Operator::In, Some(value)),
                    // Its Pods will have a value that no older Pod has.
                    None if REVISION_LABELS.contains(&&**key) => selector.require(key, Operator::DoesNotExist, None),
                    None => {}
                }
            }
            for (key, value) in self.mismatch_label_keys.iter().filter_map(|key| pod.labels.get_key_value(key)) {
                selector.require(key, Operator::NotIn, Some(value));
            }
        }
        let is_own_namespace = self.namespaces.is_empty() && self.namespace_selector.is_none();
        let namespaces = if is_own_namespace { vec![pod.namespace.to_owned()] } else { self.namespaces.clone() };
        let peers = PeerSelector { labels, namespaces, namespace_selector: self.namespace_selector.clone() };
        PeerTerm { peers, topology_key: self.topology_key.clone() }
    }

    pub(super) fn is_hard_spread(&self) -> bool {
        self.when_unsatisfiable != "ScheduleAnyway"
    }

    /// `None` if one of its counts is no number.
    pub(super) fn spread(&self, pod: PodIdentity<'_>) -> Option<Spread> {
        let mut term = self.term(pod);
        // Here the scheduler counts no pod for an empty selector.
        term.peers.labels.take_if(|selector| selector.is_empty());
        Some(Spread {
            term,
            max_skew: self.max_skew.as_u64()? as usize,
            min_domains: if self.min_domains.is_null() { 1 } else { self.min_domains.as_u64()? as usize },
            honors_affinity: self.node_affinity_policy != "Ignore",
            honors_taints: self.node_taints_policy == "Honor",
        })
    }
}
