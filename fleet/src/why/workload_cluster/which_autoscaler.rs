//! Which cluster-autoscaler serves the cluster. A management cluster may run one for each of its Clusters.

use std::borrow::Cow;
use std::ops::Deref;

use crate::autoscaler::{Autoscaler, CLUSTER_API, DiscoverableGroup};
use crate::cluster::ClusterState;
use crate::why::obstacles::Obstacle;
use crate::why::reasons::{Assumption, AutoscalerReason};
use crate::{DetailedGroup, Scaling};

/// It derefs to the autoscaler, which is an assumed one where the input has none or leaves a doubt.
pub(crate) struct ChosenAutoscaler<'c> {
    autoscaler: Cow<'c, Autoscaler>,
    /// Set if the input has autoscalers, and does not tell which is this cluster's.
    pub doubt: Option<Obstacle<'c>>,
}

impl Deref for ChosenAutoscaler<'_> {
    type Target = Autoscaler;

    fn deref(&self) -> &Autoscaler {
        &self.autoscaler
    }
}

impl<'c> ChosenAutoscaler<'c> {
    pub(super) fn choose(
        state: &'c ClusterState,
        groups_of_fleet: &[&DetailedGroup<'_>],
        groups: &[&'c DetailedGroup<'_>],
        assumptions: &mut Vec<Assumption<'c>>,
    ) -> Self {
        let example = groups.iter().find(|group| group.details.cluster_api().is_some());
        let Some(any) = state.autoscalers.first() else {
            if groups.iter().any(|group| !matches!(group.details.scaling, Scaling::Karpenter(_))) {
                assumptions.push(Assumption::DefaultAutoscaler);
            }
            return Self::assumed(None);
        };
        let mut candidates = match example {
            Some(_) => candidates(state, groups_of_fleet, groups),
            None => without_groups(state),
        };
        prefer_older_pod(&mut candidates, assumptions);
        keep_most_telling(&mut candidates);

        let Some((first, others)) = candidates.split_first() else {
            let reason = example.map(|example| AutoscalerReason::NoneWatches { cluster: example.cluster_name() });
            return Self::assumed(reason.map(|reason| Obstacle::possible(reason).at(any.container.clone())));
        };
        if let Some(other) = others.iter().find(|other| !first.has_same_flags(other)) {
            let reason = AutoscalerReason::TwoCandidates { first: first.name(), second: other.name() };
            return Self::assumed(Some(Obstacle::possible(reason).at(first.container.clone())));
        }
        assumptions.extend(first.misread_switches.iter().map(|name| Assumption::SwitchReadAsTrue { name }));
        Self { autoscaler: Cow::Borrowed(first), doubt: None }
    }

    fn assumed(doubt: Option<Obstacle<'c>>) -> Self {
        Self { autoscaler: Cow::Owned(Autoscaler::assumed()), doubt }
    }

    /// Whether a reason that rests on its flags is certain.
    pub(crate) fn has_known_flags(&self) -> bool {
        self.doubt.is_none() && self.unresolved_words.is_empty()
    }

    /// The name that a flag gives its status, if the input lacks that ConfigMap.
    pub(crate) fn unseen_status(&self, state: &ClusterState) -> Option<&'c str> {
        let Cow::Borrowed(autoscaler) = self.autoscaler else { return None };
        autoscaler.options.renamed_status().filter(|name| state.autoscaler_status().is_none_or(|it| it.name != *name))
    }

    pub(crate) fn watches(&self, group: &DetailedGroup<'_>) -> bool {
        watches(self, group)
    }
}

/// Cluster API's own counts only if it has made the Nodes, and its objects are merely out of sight.
fn without_groups(state: &ClusterState) -> Vec<&Autoscaler> {
    let (of_cluster_api, others): (Vec<_>, Vec<_>) =
        state.autoscalers.iter().partition(|it| it.options.provider.as_deref() == Some(CLUSTER_API));
    let has_made_nodes = state.nodes.values().any(|node| !node.metadata.annotations.cluster_name.is_empty());
    if others.is_empty() && has_made_nodes { of_cluster_api } else { others }
}

/// Those that watch a group of this cluster. If none does, those that are no other Cluster's either.
fn candidates<'c>(
    state: &'c ClusterState,
    groups_of_fleet: &[&DetailedGroup<'_>],
    groups: &[&DetailedGroup<'_>],
) -> Vec<&'c Autoscaler> {
    let of_cluster_api = || state.autoscalers.iter().filter(|autoscaler| !autoscaler.options.has_other_provider);
    let watching: Vec<_> = of_cluster_api().filter(|it| groups.iter().any(|group| watches(it, group))).collect();
    if !watching.is_empty() {
        return watching;
    }
    of_cluster_api().filter(|it| !groups_of_fleet.iter().any(|group| watches(it, group))).collect()
}

/// A Pod from before a bad flag was written keeps running, as the rollout cannot finish.
fn prefer_older_pod<'c>(candidates: &mut Vec<&'c Autoscaler>, assumptions: &mut Vec<Assumption<'c>>) {
    if candidates.iter().any(|it| it.is_pod() && it.is_stored() && it.faults.is_empty()) {
        let fault = candidates.iter().find_map(|it| it.faults.first());
        assumptions.extend(fault.map(|fault| Assumption::OlderPodAtWork(&fault.value)));
        candidates.retain(|it| it.faults.is_empty());
    }
}

/// A Pod only repeats its workload, and a stored object says more than its manifest of what runs.
fn keep_most_telling(candidates: &mut Vec<&Autoscaler>) {
    if candidates.iter().any(|it| !it.is_pod()) {
        candidates.retain(|it| !it.is_pod());
    }
    if candidates.iter().any(|it| it.is_stored()) {
        candidates.retain(|it| it.is_stored());
    }
}

fn watches(autoscaler: &Autoscaler, group: &DetailedGroup<'_>) -> bool {
    group.details.cluster_api().is_some_and(|details| {
        let (namespace, cluster) = (&*group.id.namespace, group.cluster_name());
        autoscaler.options.discovery.selects(&DiscoverableGroup { namespace, cluster, labels: &details.labels })
    })
}
