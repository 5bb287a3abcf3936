//! A workload of which some pods have a place, and so take room from the others.

use std::cmp::Reverse;
use std::collections::HashMap;

use model::syntax::resource::{CPU, MEMORY};

use crate::why::reasons::Rival;
use crate::why::scalers::ScaledGroup;
use crate::why::waiting::WaitingPod;
use crate::why::workload_cluster::OwnerName;

pub(in crate::why) struct Contender<'a> {
    pub waiting: &'a WaitingPod<'a>,
    pub groups: Vec<SuitedGroup<'a>>,
    /// Whether no other workload changes its verdict: it does not fit by itself, or it has been promised its Nodes.
    pub is_settled: bool,
}

/// A group that surely grows for the pods.
pub(in crate::why) struct SuitedGroup<'a> {
    /// Among the scalers' groups.
    pub position: usize,
    pub group: &'a ScaledGroup<'a>,
}

impl<'a> Contender<'a> {
    pub(super) fn name(&self) -> Rival<'a> {
        let OwnerName { kind, namespace, name } = self.waiting.owner;
        Rival { kind, namespace, name }
    }
}

/// Their positions. Those with the least choice come first, and of those the largest.
///
/// A rollout that surges comes last, as it stalls if the others take the room for its extra pod.
pub(super) fn in_order_of_placing(contenders: &[Contender<'_>]) -> Vec<usize> {
    // Environments repeat a manifest with other values, and only one of those is deployed here.
    let mut manifests = HashMap::new();
    let is_deployed = |position: &usize| {
        let WaitingPod { owner, pod, .. } = contenders[*position].waiting;
        pod.metadata.is_stored() || *manifests.entry(*owner).or_insert(pod.object) == pod.object
    };
    let mut order: Vec<_> = (0..contenders.len()).filter(is_deployed).collect();
    order.sort_by_cached_key(|position| {
        let Contender { waiting, groups, is_settled } = &contenders[*position];
        let goes_anywhere = waiting.filters.required().next().is_none() && waiting.filters.pod.volumes.is_empty();
        let size = [CPU, MEMORY].map(|resource| waiting.constraints.requests.of(resource));
        (!is_settled, waiting.surges_first(), groups.len(), goes_anywhere, Reverse(size))
    });
    order
}
