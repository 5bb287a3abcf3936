//! What a pod only prefers. The scheduler scores Nodes by it, and Karpenter first tries it as a requirement.

use serde::Deserialize;
use serde_json::Value;

use super::constraints::PodConstraints;
use super::expression::Expression;
use super::peers::{PodIdentity, WrittenTerm};

/// An item of `preferredDuringSchedulingIgnoredDuringExecution`, in an affinity of either kind.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Preference {
    /// It may be a placeholder.
    weight: Value,
    preference: NodePreference,
    pod_affinity_term: WrittenTerm,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct NodePreference {
    match_expressions: Vec<Expression>,
}

pub(super) struct Preferences<'p> {
    pub node_affinity: &'p [Preference],
    pub pod_affinity: &'p [Preference],
    pub pod_anti_affinity: &'p [Preference],
    /// The hard ones are among them.
    pub spreads: &'p [WrittenTerm],
}

impl Preferences<'_> {
    /// The constraints with these as requirements too. `None` if there are none.
    pub(super) fn added_to(&self, required: &PodConstraints, pod: PodIdentity<'_>) -> Option<PodConstraints> {
        let mut soft_spreads = self.spreads.iter().filter(|spread| !spread.is_hard_spread()).peekable();
        let affinities = [self.node_affinity, self.pod_affinity, self.pod_anti_affinity];
        if affinities.iter().all(|list| list.is_empty()) && soft_spreads.peek().is_none() {
            return None;
        }
        let mut all = required.clone();
        // Of its wishes for a Node, Karpenter takes only the first of the heaviest.
        if let Some(heaviest) = self.node_affinity.iter().rev().max_by_key(|it| it.weight.as_i64()) {
            all.affinity.selector.extend(heaviest.preference.match_expressions.iter().cloned());
        }
        all.peers.affinity.extend(self.pod_affinity.iter().map(|it| it.pod_affinity_term.term(pod)));
        all.peers.anti_affinity.extend(self.pod_anti_affinity.iter().map(|it| it.pod_affinity_term.term(pod)));
        all.peers.spreads.extend(soft_spreads.filter_map(|spread| spread.spread(pod)));
        Some(all)
    }
}
